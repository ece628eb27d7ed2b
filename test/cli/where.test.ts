import * as fs from 'node:fs';
import * as path from 'node:path';
import { cli, cliOn, folderWith } from '../support/cli';
import { declared, dedicatedTo, karpenterPool, placedOn, poolsFile } from '../support/input';
import { asking, nodeObject, workloadObject } from '../support/objects';
import { ROOT } from '../support/scratch';

const CASES = path.join(ROOT, 'test/fixtures/cases');
const ZONE = 'topology.kubernetes.io/zone';
const NODES = [
  nodeObject('w1'),
  nodeObject('w2', { unschedulable: true }),
  nodeObject('d1', dedicatedTo('db')),
];
const deployment = (name, spec = {}) => workloadObject('Deployment', name, spec);

test.each(fs.readdirSync(CASES))('%s gives the nodes that the real scheduler gave', (name) => {
  const { status, stdout } = cli(['where', '-o', 'json', '-f', path.join(CASES, name)]);
  const { eligible } = JSON.parse(fs.readFileSync(path.join(CASES, name, 'expected.json'), 'utf8'));
  expect(status).toBe(0);
  expect(
    Object.fromEntries(
      JSON.parse(stdout).workloads.map((row) => [`${row.kind}/${row.name}`, row.eligible]),
    ),
  ).toEqual(
    Object.fromEntries(
      Object.entries<string[]>(eligible).map(([key, nodes]) => [key, [...nodes].sort()]),
    ),
  );
});

test('JSON names pools, and has no other fields', () => {
  const pools = poolsFile([
    declared('db'),
    declared('open', { taints: [], allocatable: { cpu: '4' } }),
  ]);
  const { stdout } = cliOn(
    [
      pools,
      deployment('api', { ...asking({ cpu: '1' }), tolerations: placedOn('db').tolerations }),
    ],
    ['where', '-o', 'json'],
  );
  expect(JSON.parse(stdout)).toEqual({
    workloads: [
      {
        kind: 'Deployment',
        namespace: 'default',
        name: 'api',
        eligible: ['open'],
        unknown: ['db'],
        codes: ['resource'],
        pools: { db: 'allowed', open: 'allowed' },
      },
    ],
  });
});

test('the table tells required from allowed and unknown, and says why a row is empty', () => {
  const workloads = [
    deployment('held', placedOn('db')),
    deployment('linux', { nodeSelector: { 'kubernetes.io/os': 'linux' } }),
    deployment('stuck', { nodeSelector: { dedicated: 'db' } }),
    deployment('gated', { ...placedOn('db'), schedulingGates: [{ name: 'quota' }] }),
  ];
  expect(cliOn([...NODES, ...workloads], ['where']).stdout)
    .toBe(`NAMESPACE  WORKLOAD          REQUIRED  ALLOWED                 UNKNOWN
default    Deployment/held   db        -                       -
default    Deployment/linux  -         default (1 of 2 nodes)  -
default    Deployment/stuck  -         -                       -
default    Deployment/gated  -         -                       db

Nowhere to run:
  Deployment/default/stuck, nearest is db: does not tolerate dedicated=db:NoSchedule

Unknown:
  Deployment/default/gated: the scheduling gate quota holds the pod until it is removed

To settle what is unknown:
  check the pod without its gate, as its controller would release it

4 workloads on 2 pools, 1 with nowhere to run.
`);
});

test.each([
  ['kubernetes.io/arch', 'amd64', 'arm64'],
  ['beta.kubernetes.io/arch', 'amd64', 'arm64'],
  ['kubernetes.io/arch', 'arm64', 'amd64'],
  [ZONE, 'a', 'b'],
])('a pod that selects only %s=%s is merely allowed where it strays', (key, value, other) => {
  const node = (name, own, { labels = {}, taints = undefined }: any = {}) =>
    nodeObject(name, { labels: { ...labels, agentpool: name, [key]: own }, taints });
  const { tolerations } = placedOn('db');
  const objects = [
    node('db', value, dedicatedTo('db')),
    node('general', value),
    node('other', other),
    deployment('stray', { nodeSelector: { [key]: value }, tolerations }),
  ];
  expect(JSON.parse(cliOn(objects, ['where', '-o', 'json']).stdout).workloads[0].pools).toEqual({
    db: 'allowed',
    general: 'allowed',
    other: 'blocked',
  });
});

test('an unusual architecture that leaves one pool holds the pod there', () => {
  const objects = ['amd64', 'arm64'].flatMap((arch) => [
    nodeObject(arch, { labels: { agentpool: arch, 'kubernetes.io/arch': arch } }),
    deployment(arch, { nodeSelector: { 'kubernetes.io/arch': arch } }),
  ]);
  expect(cliOn(objects, ['where']).stdout).toMatch(/amd64 +- +amd64 +-\n.*arm64 +arm64 +- +-\n/);
});

test('pools are in the order in which people count', () => {
  const pools = ['pool-10', 'pool-2', 'pool-1'].map((name) => declared(name, { taints: [] }));
  const objects = [poolsFile(pools), deployment('api')];
  expect(cliOn(objects, ['where']).stdout).toContain('pool-1, pool-2, pool-10');
  expect(cliOn(objects, ['where', '-o', 'json']).stdout).toMatch(/"pool-2": [^]*"pool-10": /);
  expect(cliOn(objects, ['capacity', '-o', 'json']).stdout).toMatch(/^(?:(?!pool-10)[^])*"pool-2"/);
});

test('a pool that leaves only its size open stands as required or allowed, and is marked', () => {
  const size = asking({ cpu: '1', memory: '1Gi' });
  const objects = [
    poolsFile([
      declared('db'),
      declared('open', { taints: [] }),
      declared('sized', { taints: [], allocatable: { cpu: '4', memory: '8Gi' } }),
    ]),
    deployment('held', { ...size, ...placedOn('db') }),
    deployment('free', size),
    deployment('gated', { ...size, ...placedOn('db'), schedulingGates: [{ name: 'quota' }] }),
  ];
  expect(cliOn(objects, ['where']).stdout)
    .toContain(`NAMESPACE  WORKLOAD          REQUIRED  ALLOWED       UNKNOWN
default    Deployment/held   db*       -             -
default    Deployment/free   -         open*, sized  -
default    Deployment/gated  -         -             db

* Size not judged:
  no allocatable cpu or memory is declared for db and open
`);
  expect(cliOn(objects, ['where', '-o', 'markdown']).stdout).toMatch(
    /^\*\*\\\* Size not judged\*\*$[^]*\| db\\\* \|/m,
  );
});

test('a device that a Karpenter pool may not have at all stays unknown', () => {
  const { stdout } = cliOn(
    [karpenterPool('any'), deployment('train', asking({ 'nvidia.com/gpu': '1' }))],
    ['where', '-o', 'json'],
  );
  expect(JSON.parse(stdout).workloads[0].pools).toEqual({ any: 'unknown' });
});

test('Markdown keeps a name as text, and fits a pull request comment', () => {
  const many = Array.from({ length: 1500 }, (_, i) => deployment(`application-number-${i}`));
  const odd = { ...deployment('x'), metadata: { name: 'a|b <img> [c](d) @e' } };
  const { stdout } = cliOn([...NODES, odd, ...many], ['where', '-o', 'markdown']);
  expect(stdout).toContain('| default | Deployment/a\\|b \\<img\\> \\[c\\](d) @\u200be |');
  expect(stdout).toMatch(/\d+ more did not fit in a comment/);
  expect(stdout.length).toBeLessThan(65_536);
});

describe('--base', () => {
  const now = [
    ...NODES,
    deployment('same'),
    deployment('moved', placedOn('db')),
    deployment('new'),
  ];
  const changes = (objects, base, format = 'json') =>
    cliOn(objects, ['where', '-o', format, '--base', folderWith({ 'old.json': base })]).stdout;

  test('shows only what changed, on the nodes of the input', () => {
    const base = [
      deployment('same', asking({ cpu: '1' })),
      deployment('moved'),
      deployment('gone'),
    ];
    expect(
      JSON.parse(changes(now, base)).workloads.map(({ name, change, before, eligible }) => [
        name,
        change,
        before?.eligible,
        eligible,
      ]),
    ).toEqual([
      ['moved', 'changed', ['w1'], ['d1']],
      ['new', 'added', undefined, ['w1']],
      ['gone', 'removed', ['w1'], []],
    ]);
    expect(changes(now, base, 'markdown')).toContain(
      '| Deployment/moved | allowed: default (1 of 2 nodes) | required: db |',
    );
  });

  test('of pools alone shows whom a change of pools moves', () => {
    const objects = [
      poolsFile([declared('db'), declared('ci'), declared('idle')]),
      deployment('db', placedOn('db')),
      deployment('free'),
    ];
    expect(
      changes(objects, poolsFile([declared('db'), declared('ci', { taints: [] })]), 'text'),
    ).toMatch(/^.*\ndefault +Deployment\/free +allowed: ci +nowhere\n\n[^]*1 placement changed/);
  });

  test('shows in JSON a change from allowed to required on the same nodes', () => {
    const nodes = [nodeObject('w1', { labels: { disk: 'ssd' } }), NODES[2]];
    expect(
      JSON.parse(
        changes(
          [...nodes, deployment('api', { nodeSelector: { disk: 'ssd' } })],
          [deployment('api')],
        ),
      ).workloads,
    ).toMatchObject([
      {
        change: 'changed',
        eligible: ['w1'],
        pools: { db: 'blocked', default: 'required' },
        before: { eligible: ['w1'], pools: { db: 'blocked', default: 'allowed' } },
      },
    ]);
  });

  test('names a lost tenth pool', () => {
    const pools = Array.from({ length: 10 }, (_, i) => declared(`p${i + 1}`, { taints: [] }));
    const objects = [poolsFile(pools.slice(0, 9)), deployment('api')];
    expect(changes(objects, poolsFile(pools), 'text')).toMatch(
      /allowed: p10, 9 unchanged pools +allowed: 9 unchanged pools/,
    );
  });

  const offering = [{ key: ZONE, operator: 'In', values: ['a', 'b'] }];
  test.each([
    ['nodes', ['a', 'b'].map((zone) => nodeObject(zone, { labels: { [ZONE]: zone } }))],
    ['a pool', [poolsFile([declared('default', { taints: [], requirements: offering })])]],
    ['a pool that lists no zones', [poolsFile([declared('default', { taints: [] })])]],
  ])('shows a move between zones, on %s', (_, hosts) => {
    const [before, after] = ['a', 'b'].map((zone) => [
      ...hosts,
      deployment('moved', { nodeSelector: { [ZONE]: zone } }),
      deployment('same', { nodeSelector: { [ZONE]: 'a' } }),
    ]);
    expect(changes(after, before, 'text')).toMatch(
      /moved .* in a .* in b\n[^]*1 placement changed/,
    );
    expect(JSON.parse(changes(after, before)).workloads[0].changedPools).toMatchObject([
      { pool: 'default', before: { zones: ['a'] }, after: { zones: ['b'] } },
    ]);
  });

  test('names the nodes of a move within a zone', () => {
    const on = (name) => [
      ...['x', 'y'].map((each) => nodeObject(each)),
      deployment('api', { nodeName: name }),
    ];
    expect(changes(on('y'), on('x'), 'text')).toMatch(/nodes\) on x .*nodes\) on y\n/);
  });

  test('says so when nothing changed', () => {
    expect(changes(now, now, 'text')).toBe('No placement changed. 3 workloads on 2 pools.\n');
  });
});
