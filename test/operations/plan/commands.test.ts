import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { targetsOf } from '../../../src/operations/plan/targets';
import { nodeObject } from '../../support/objects';
import { changeFrom, planOn, viewOf } from '../../support/plan';

const NODES = [
  nodeObject('a', {
    labels: { team: 'x' },
    taints: [{ key: 'k', value: 'v', effect: 'NoSchedule' }],
  }),
  nodeObject('b', {
    labels: { team: 'y' },
    taints: [{ key: 'k', value: 'w', effect: 'NoSchedule' }],
    unschedulable: true,
  }),
  nodeObject('c'),
];

test.each([
  [
    'taint no --all k=v:NoSchedule --overwrite',
    ['taint nodes b c k=v:NoSchedule --overwrite'],
    ['taint nodes b k=w:NoSchedule --overwrite', 'taint nodes c k:NoSchedule-'],
  ],
  [
    '-l=team taint node k-',
    ['taint nodes a b k-'],
    ['taint nodes a k=v:NoSchedule --overwrite', 'taint nodes b k=w:NoSchedule --overwrite'],
  ],
  [
    'label node/a node/c team- role=db --dry-run',
    ['label nodes a c role=db team-'],
    ['label nodes a team=x role- --overwrite', 'label nodes c role-'],
  ],
  [
    'drain node/b a --force=false --grace-period -1',
    ['drain b a --grace-period=-1'],
    ['uncordon a'],
  ],
  ['uncordon a b', ['uncordon b'], ['cordon b']],
  ['cordon b', [], []],
])('%s names its nodes, and is undone for each as it was', (args, done, undone) => {
  const kubectl = (lines) => lines.map((line) => `kubectl ${line}`);
  expect(planOn(NODES, args).commands).toMatchObject({ do: kubectl(done), undo: kubectl(undone) });
});

test.each([
  ['taint nodes a k=v:NoSchedule', /node a: already has the taint k=v:NoSchedule\n.*--overwrite/],
  [
    'taint nodes --all k-',
    /node c: has no taint k to remove \(it has none\); it could still change the other 2/,
  ],
  ['taint nodes a node/a k-', /node a: is named twice/],
  ['taint nodes a k=v:noschedule', /spell it NoSchedule/],
  ['taint nodes a m:NoSchedule m-', /both added and removed/],
  ['taint node/a m:NoSchedule', /write: nodes NAME/],
  ['taint a m:NoSchedule', /"a": is not node, nodes or no/],
  ['taint nodes --all -l team m:NoSchedule', /--all: cannot be used with -l/],
  ['label nodes a team=z', /already has the label team=x/],
  ['label pods a team=z', /plan previews changes to nodes/],
  ['label NO a team=x', /"NO": is not node/],
  ['cordon -l \t', /-l: is blank/],
  ['drain a --no-force', /write --force=false/],
  ['cordon node a', /leave out "node" here/],
  ['cordon a --force', /is a flag of drain, and not of cordon/],
  ['drain a --timeout=5', /a duration with a unit/],
  ['drain a --context=x\ny', /control character/],
])('%j is refused with a cause and a fix', (args, message) => {
  expect(() => planOn(NODES, args)).toThrow(message);
});

test('a node from a file cannot put a flag into a command', () => {
  expect(() => planOn([nodeObject('--all')], 'cordon -l !x')).toThrow('"--all"');
});

test('names beside --all are called out, since kubectl taints every node', () => {
  const plan = planOn(NODES, 'taint nodes a --all m:NoSchedule');
  expect(plan.nodes).toHaveLength(3);
  expect(plan.findings).toContainEqual(
    expect.objectContaining({ rule: 'names-ignored', subjects: ['a'] }),
  );
});

test('a shell reads the context and kubeconfig back as they were given', () => {
  const text = fc.string({ unit: fc.constantFrom(...' \'"\\$`!*;&|<>()#~=-aé'), minLength: 1 });
  fc.assert(
    fc.property(text, text, (context, kubeconfig) => {
      const { commands } = planOn(NODES, [
        'cordon',
        'a',
        '--context',
        context,
        '--kubeconfig',
        kubeconfig,
      ]);
      const words = execFileSync(
        'sh',
        ['-c', `kubectl() { printf '%s\\n' "$@"; }; ${commands.do}; ${commands.undo}`],
        { encoding: 'utf8' },
      );
      const flags = [`--kubeconfig=${kubeconfig}`, `--context=${context}`];
      expect(words.split('\n')).toEqual([...flags, 'cordon', 'a', ...flags, 'uncordon', 'a', '']);
    }),
    { seed: 6, numRuns: 25 },
  );
});

test('a long drain cordons every node before it evicts from any', () => {
  const nodes = Array.from({ length: 150 }, (_, index) => nodeObject(`n${index}`));
  const { commands } = planOn(nodes, 'drain -l !x');
  expect(commands.do.map((line) => [line.split(' ')[1], line.split(' ').length - 2])).toEqual([
    ['cordon', 100],
    ['cordon', 50],
    ['drain', 100],
    ['drain', 50],
  ]);
});

test('the commands, run one after another, do the change and then undo it', () => {
  const view = viewOf(NODES);
  const run = (nodes, lines) =>
    lines.reduce(
      (state, line) =>
        new Map([
          ...state,
          ...targetsOf(changeFrom(line.split(' ').slice(1)), state).map(({ after }) => [
            after.name,
            after,
          ]),
        ]),
      nodes,
    );
  const facts = (nodes) =>
    [...nodes.values()].map(({ labels, taints }) => ({ labels, taints: new Set(taints) }));
  const specs = (verb, ...all) =>
    fc
      .shuffledSubarray(all, { minLength: 1 })
      .map((some) => [verb, 'nodes', '-l', 'team', '--overwrite', ...some]);
  const changes = fc.oneof(
    specs('taint', 'k=v:NoSchedule', 'k:NoExecute', 'm=1:PreferNoSchedule'),
    specs('taint', 'k:NoSchedule-', 'k=z:NoExecute', 'm:NoSchedule'),
    specs('label', 'team=x', 'role=', 'kubernetes.io/os-', 'absent-'),
  );
  fc.assert(
    fc.property(changes, (args) => {
      const { commands } = planOn(NODES, args);
      const done = run(view.inventory.nodes, commands.do);
      expect(facts(done)).toEqual(facts(run(view.inventory.nodes, [`kubectl ${args.join(' ')}`])));
      expect(facts(run(done, commands.undo))).toEqual(facts(view.inventory.nodes));
    }),
    { seed: 6, numRuns: 60 },
  );
});
