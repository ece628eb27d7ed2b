import { DedicatedNodePool, NodePool } from '../../src';
import { member, pending, taint } from '../operations/support';
import { newApp, raw } from '../support/app';
import { cliOn } from '../support/cli';
import { times } from '../support/dice';
import { declared, placedOn, poolsFile } from '../support/input';
import { asking, workloadObject } from '../support/objects';
import { sampleSize } from '../support/sample';
import { boundClaim, claimObject, mounting } from '../support/storage';

const TO_DB = { nodeSelector: { team: 'db' } };
const NODES = [
  member('a', 'general'),
  member('b', 'batch'),
  member('d', 'db', { labels: { team: 'db' }, taints: [taint('team', 'db')] }),
];
const lines = (objects, ...args) =>
  cliOn([...NODES, ...objects], args)
    .stdout.trimEnd()
    .split('\n');
const json = (objects, ...args) => JSON.parse(lines(objects, ...args, '-o', 'json').join(''));

describe('workloads with one mistake', () => {
  const count = sampleSize(50, 3000);
  const apps = times(count, (i) => workloadObject('Deployment', `app-${i}`, TO_DB));

  test('get one answer from check: cause, fix, evidence', () => {
    expect(lines(apps, 'check')).toEqual([
      'error unschedulable: Deployment/default/app-0 would stay Pending: none of 3 pools fits',
      '  db  does not tolerate team=db:NoSchedule',
      expect.stringMatching(/^ {2}fix: add the toleration/),
      '  it does not select batch and general',
      '  in <stdin>:1',
      expect.stringContaining(`the same for ${count - 1} others: Deployment/default/app-1`),
      '',
      `Checked ${count} workloads on 3 pools: ${count} errors, 0 warnings.`,
    ]);
  });

  test('are all kept by -o wide, JSON and SARIF', () => {
    const wide = lines(apps, 'check', '-o', 'wide');
    expect(wide.filter((line) => line === '  batch    lacks the label team=db')).toHaveLength(
      count,
    );
    expect(json(apps, 'check').findings).toHaveLength(count);
    const sarif = JSON.parse(lines(apps, 'check', '-o', 'sarif').join(''));
    expect(sarif.runs[0].results).toHaveLength(count);
  });

  test('get one answer from Markdown, and one note from where', () => {
    expect(lines(apps, 'check', '-o', 'markdown').join().match(/Fix:/g)).toHaveLength(1);
    expect(
      lines(apps, 'where')
        .join()
        .match(/nearest is db/g),
    ).toHaveLength(1);
  });

  test('get one answer at synth', () => {
    const { app, chart, cluster } = newApp();
    new NodePool(chart, 'general', { cluster });
    new DedicatedNodePool(chart, 'db', { cluster });
    times(count, (i) =>
      raw(chart, 'Deployment', `app-${i}`, { nodeSelector: { dedicated: 'db' } }),
    );
    const answer = `failed\n\n(.+\n){4}  the same for ${count - 1} others.*\n\nChecked ${count} `;
    expect(() => app.synthYaml()).toThrow(new RegExp(answer));
    expect(cluster.check().findings).toHaveLength(count);
  });
});

test('a rule with many causes shows ten, and counts the rest', () => {
  const apps = times(14, (i) => workloadObject('Deployment', `app-${i}`, asking({ cpu: 100 + i })));
  const shown = lines(apps, 'check').filter((line) => line.startsWith('error'));
  expect(shown).toHaveLength(11);
  expect(shown[10]).toMatch(/4 more findings, on Deployment\/default\/app-10.*see -o wide$/);
});

describe("a StatefulSet's pods, each with a claim of its own,", () => {
  const count = sampleSize(50, 2000);
  const set = workloadObject('StatefulSet', 'pg', TO_DB, { replicas: count });
  const pod = (i) =>
    pending(
      `pg-${i}`,
      { ...TO_DB, ...mounting(`data-pg-${i}`) },
      { owner: 'StatefulSet/pg', labels: { app: 'pg', 'apps.kubernetes.io/pod-index': `${i}` } },
    );
  const pods = times(count, pod);
  const bound = times(count, (i) => boundClaim(`data-pg-${i}`)).flat();

  test('get one answer, and a short command', () => {
    expect(
      lines([set, ...pods, ...bound], 'explain').filter((line) => !/partial|^$/.test(line)),
    ).toEqual([
      'unschedulable: StatefulSet/default/pg fits none of 3 nodes',
      expect.stringContaining(`${count} pods alike`),
      '  db  d  does not tolerate team=db:NoSchedule',
      expect.stringContaining('are not the nodes that it selects'),
      '  fix: tolerate team=db:NoSchedule',
      expect.stringContaining('patch statefulset/pg'),
      '    kubectl -n default delete pods -l app=pg --field-selector spec.nodeName=',
      '  it does not select 2 nodes of batch and general: see -o wide',
      `${count} pods Pending, ${count} stuck.`,
    ]);
  });

  test('are named where their labels would pick another pod too', () => {
    const other = pending('other', {}, { labels: { app: 'pg' } });
    const [{ fixes }] = json([set, ...pods, ...bound, other], 'explain', 'sts/pg').explanations;
    expect(fixes[0].commands[1]).toContain('delete pod/pg-0 ');
  });

  test('get one answer for the claims that are not bound, and one for the rest', () => {
    const unbound = times(count - 2, (i) => claimObject(`data-pg-${i + 2}`));
    const { explanations } = json([set, ...pods, ...bound.slice(0, 4), ...unbound], 'explain');
    expect(explanations.map((each) => [each.state, each.pods.length])).toEqual([
      ['unschedulable', 2],
      ['claim', count - 2],
    ]);
  });
});

test('bare pods with one cause get one answer, and -o wide gives each its command', () => {
  const pods = times(30, (i) => pending(`p-${i}`, TO_DB));
  const patches = (...args) =>
    lines(pods, 'explain', ...args).filter((line) => line.includes(' patch '));
  expect([patches().length, patches('-o', 'wide').length]).toEqual([1, 30]);
});

describe('where, under a quota,', () => {
  const quota = (used = undefined) => ({
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: 'team', namespace: 'default' },
    spec: { hard: { pods: '3' } },
    status: used && { hard: { pods: '3' }, used: { pods: used } },
  });
  const wanting = (replicas) => workloadObject('StatefulSet', 'db', {}, { replicas });
  const stored = (replicas) => {
    const set = wanting(replicas);
    const metadata = { ...set.metadata, uid: 'db', generation: 1 };
    return { ...set, metadata, status: { replicas: 3, observedGeneration: 1 } };
  };

  test.each([
    ['a manifest that wants too many', [quota(), wanting(5)], 2],
    ['a manifest that fits', [quota(), wanting(3)], undefined],
    ['a stored workload that lacks pods', [quota('3'), stored(4)], 1],
    ['a stored workload that has them all', [quota('3'), stored(3)], undefined],
  ])('counts the refused pods of %s', (_, objects, refused) => {
    expect(json(objects, 'where').workloads[0].quota?.refusedPods).toBe(refused);
  });

  test('says so in its text', () => {
    expect(lines([quota(), wanting(5)], 'where').join('\n')).toMatch(
      /Refused by a quota:\n {2}StatefulSet\/default\/db, 2 pods: the ResourceQuota team allows 3 pods[^]*1 over a quota/,
    );
  });
});

test('of many pools, those that are left out are counted after those that are named', () => {
  const more = times(6, (i) => member(`n${i}`, `other-${i}`));
  const answer = lines([...more, workloadObject('Deployment', 'app', TO_DB)], 'check');
  expect(answer.slice(3, 5)).toEqual([
    '  it does not select batch and general',
    '  the other 6 pools are no nearer',
  ]);
});

test('what is not judged names the pools that could settle it', () => {
  const pools = [declared('bare'), declared('sized', { allocatable: { cpu: '4' } })];
  const objects = [
    poolsFile(pools),
    ...pools.map(({ name }) =>
      workloadObject('Deployment', name, { ...placedOn(name), ...asking({ cpu: '1' }) }),
    ),
  ];
  const as = (format) => cliOn(objects, ['check', '-o', format]).stdout;
  expect(as('text')).toContain('\n  pools in question: bare\n');
  expect(as('markdown')).toContain('`Deployment/default/bare` on bare: the pool does not');
  expect(JSON.parse(as('json')).unjudged).toMatchObject([{ pools: ['bare'] }]);
});
