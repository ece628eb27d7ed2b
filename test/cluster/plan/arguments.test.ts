import { CommanderError } from 'commander';
import { nodeStates, pasteAndWait, stateOf } from './support';
import { UserError } from '../../../src/model/problem';
import { planChange } from '../../../src/operations/plan/plan';
import { targetsOf } from '../../../src/operations/plan/targets';
import { Dice, times } from '../../support/dice';
import { nodeObject } from '../../support/objects';
import { changeFrom, viewOf } from '../../support/plan';
import { sampleSize } from '../../support/sample';
import { ControlPlane } from '../support/control-plane';

const CASES = sampleSize(50, 160);
const NODES = [
  nodeObject('a', {
    labels: { team: 'x', n: '1' },
    taints: [
      { key: 'k', value: 'v', effect: 'NoSchedule' },
      { key: 'k', effect: 'NoExecute' },
    ],
  }),
  nodeObject('b', {
    labels: { team: 'y', n: '5' },
    taints: [{ key: 'k', value: 'w', effect: 'NoSchedule' }],
    unschedulable: true,
  }),
  nodeObject('c.example.com', { labels: { team: '' } }),
];

/** For each part of a command: spellings that kubectl takes, then those that it may not. */
const PARTS = {
  type: [
    ['node', 'nodes', 'no'],
    ['Node', 'NODES', 'NO', 'nodes.v1.', 'node.', 'no.', 'nod', 'node/a', 'no/b', 'nodes/', 'a'],
  ],
  name: [
    ['a', 'b', 'c.example.com'],
    ['node/a', 'nodes/b', 'no/a', 'Node/b', 'pod/a', 'd', 'A', 'node', '', 'node/a/b', 'a,b'],
  ],
  taint: [
    [
      'k=v:NoSchedule',
      'k=z:NoSchedule',
      'k:NoExecute',
      'm=:PreferNoSchedule',
      'example.com/m=1:NoExecute',
      'm:NoSchedule',
      'k-',
      'k:NoSchedule-',
      'k=q:NoSchedule-',
    ],
    [
      'k',
      'k=v',
      'k=v-',
      'k:-',
      'm-',
      ':NoSchedule',
      'k:noschedule',
      'k=a=b:NoSchedule',
      'k:NoSchedule:x',
      'k=-1:NoSchedule',
      'k=a b:NoSchedule-',
      'a/b/c-',
      '-',
      'k:',
    ],
  ],
  label: [
    ['team=x', 'team=z', 'team=', 'role=db', 'example.com/r=1', 'team-', 'n-', 'role-'],
    ['team', '=x', 'a=b=c', 'a b=c', 'r=a/b', 'r=x-', 'a b-', '-', 'r:x', '=x-'],
  ],
  selector: [
    [
      'team=x',
      'team',
      '!role',
      'team in (x,y)',
      'team notin (x)',
      'team!=x,n>2',
      'n<9',
      'team==',
      ' team = y ',
      'team=none',
    ],
    [
      '',
      ' ',
      'team In (x)',
      'n>=1',
      'n>a',
      'team,',
      'team in ()',
      'team in (x,)',
      '!team=x',
      'team=(x)',
    ],
  ],
  editFlag: [
    [
      '--overwrite',
      '--overwrite',
      '--overwrite=true',
      '--overwrite=false',
      '--field-manager=me',
      '-n=other',
    ],
    ['--overwrite=yes', '--force', '--all', '--all=0', '--nope', '--no-overwrite'],
  ],
  drainFlag: [
    [
      '--force',
      '--ignore-daemonsets=true',
      '--delete-emptydir-data',
      '--disable-eviction=F',
      '--grace-period=-1',
      '--timeout=1m30s',
      '--pod-selector=a in (b)',
      '--chunk-size=10',
    ],
    [
      '--all',
      '--overwrite',
      '--timeout=5',
      '--grace-period=1s',
      '--pod-selector=a b',
      '--delete-local-data',
      '--dry-run=maybe',
      '--request-timeout=x',
    ],
  ],
};

function randomArguments(dice) {
  const part = (name) => dice.pick(PARTS[name][Number(dice.chance(0.15))]);
  const verb = dice.pick([
    'taint',
    'taint',
    'taint',
    'label',
    'label',
    'cordon',
    'uncordon',
    'drain',
  ]);
  const edits = verb === 'taint' || verb === 'label';
  const by = dice.pick([
    'names',
    'names',
    'names',
    'selector',
    'selector',
    edits ? 'all' : 'names',
    dice.pick(['nothing', 'both', 'pairs']),
  ]);
  const names = by === 'names' || by === 'both' ? dice.list(1, 2, () => part('name')) : [];
  const words =
    by === 'pairs' ? [verb, 'node/a', 'no/b'] : [verb, ...(edits ? [part('type')] : []), ...names];
  if (edits) words.push(...dice.list(1, 2, () => part(verb)), ...(dice.chance(0.03) ? ['b'] : []));

  const selector = part('selector');
  const flags = dice.list(0, verb.endsWith('cordon') ? Number(dice.chance(0.2)) : 2, () => [
    part(edits ? 'editFlag' : 'drainFlag'),
  ]);
  if (by === 'selector' || by === 'both') {
    flags.push(
      dice.pick([
        ['-l', selector],
        ['--selector', selector],
        [`--selector=${selector}`],
        [`-l=${selector || 'n'}`],
      ]),
    );
  }
  if (by === 'all') flags.push(['--all']);
  const groups = words.map((word) => [word]);
  // Before the verb, kubectl takes the word after a bare flag for its value.
  for (const flag of flags) {
    groups.splice(
      dice.between(
        flag.length > 1 || flag[0].includes('=')
          ? 0
          : groups.findIndex(([word]) => word === verb) + 1,
        groups.length,
      ),
      0,
      flag,
    );
  }
  return groups.flat();
}

/** Each doubtful spelling once, in a command that is otherwise sound. */
function sweep() {
  const each = (name, make) => PARTS[name][1].flatMap(make);
  return [
    ...each('type', (type) => [
      ['taint', type, 'a', 'm:NoSchedule'],
      ['label', type, 'a', 'r=1'],
    ]),
    ...each('name', (name) => [
      ['taint', 'no', name, 'm:NoSchedule'],
      ['label', 'no', name, 'r=1'],
      ['cordon', name],
    ]),
    ...each('taint', (spec) => [['taint', 'no', 'a', spec]]),
    ...each('label', (spec) => [['label', 'no', 'a', spec]]),
    ...each('selector', (selector) => [
      ['cordon', '-l', selector],
      ['taint', 'no', 'a', 'm:NoSchedule', '-l', selector],
      ['label', 'no', 'a', 'r=1', '-l', selector],
    ]),
    ...each('editFlag', (flag) => [
      ['taint', 'no', 'a', 'm:NoSchedule', flag],
      ['label', 'no', 'a', 'r=1', flag],
    ]),
    ...each('drainFlag', (flag) => [['drain', 'a', flag]]),
  ];
}

let plane;
beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
  for (const node of NODES) await plane.api.create(node);
});
afterAll(() => plane?.stop());

async function reset() {
  for (const { metadata, spec } of NODES) {
    const node = await plane.api.request('GET', `/api/v1/nodes/${metadata.name}`);
    await plane.api.request('PUT', `/api/v1/nodes/${metadata.name}`, {
      ...node,
      metadata: { ...node.metadata, labels: metadata.labels },
      spec,
    });
  }
}

test('plan refuses what kubectl refuses, foresees what it does to each node, and its undo restores them', async () => {
  const dice = new Dice(6);
  const view = viewOf(NODES);
  const original = await nodeStates(plane);
  const tally = { refused: 0, undone: 0 };
  const disagreements = [];

  for (const args of [...sweep(), ...times(CASES, () => randomArguments(dice))]) {
    const { status, stderr } = plane.tryKubectl(args);
    const actual = await nodeStates(plane);
    let change, plan, refusal;
    try {
      change = changeFrom(args);
      plan = planChange(view, change);
    } catch (error) {
      if (!UserError.is(error) && !(error instanceof CommanderError)) throw error;
      refusal = error.message;
    }
    if ((status === 0) !== (plan !== undefined)) {
      disagreements.push({
        args: JSON.stringify(args),
        kubectl: stderr.split('\n')[0],
        plan: refusal,
      });
    } else if (plan) {
      const foreseen = targetsOf(change, view.inventory.nodes).map(({ after }) => [
        after.name,
        stateOf(after.taints, Object.fromEntries(after.labels), after.unschedulable),
      ]);
      expect({ args, nodes: actual }).toEqual({
        args,
        nodes: { ...original, ...Object.fromEntries(foreseen) },
      });
      await pasteAndWait(plane, plan.commands.undo);
      expect({ args, nodes: await nodeStates(plane) }).toEqual({ args, nodes: original });
      if (plan.commands.undo.length > 0) tally.undone++;
    } else {
      tally.refused++;
    }
    if (JSON.stringify(actual) !== JSON.stringify(original)) await reset();
  }
  expect(disagreements).toEqual([]);
  expect(Math.min(tally.refused, tally.undone)).toBeGreaterThan(CASES / 5);
});
