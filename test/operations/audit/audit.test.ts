import { parseLabelSelector } from '../../../src/model/label-selector-syntax';
import { audit } from '../../../src/operations/audit/audit';
import { auditText } from '../../../src/report/audit-text';
import { NO_PAINT } from '../../../src/report/plain-text';
import { times } from '../../support/dice';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { karpenterPool, member, NOW, poolsFile, running, taint, viewOf } from '../support';

const report = (objects, options = {}, request = {}) =>
  audit(viewOf(objects, request), { taints: [], now: NOW, ...options });
const found = (objects) =>
  report(objects).findings.map(({ severity, rule }) => `${severity} ${rule}`);

const guard = taint('dedicated', 'billing');
const general = member('general-1', 'general');
const billing = (name, options = {}) =>
  member(name, 'billing', { labels: { team: 'pay' }, taints: [guard], ...options });
const declared = (more = {}, ...others) =>
  poolsFile([{ name: 'billing', labels: { team: 'pay' }, taints: [guard], ...more }, ...others]);
const master = (taints) =>
  nodeObject('cp', { labels: { 'node-role.kubernetes.io/control-plane': '' }, taints });
const startup = [taint('node.cilium.io/agent-not-ready', 'true', 'NoExecute')];
const passing = [
  'node.kubernetes.io/unreachable',
  'node.kubernetes.io/unschedulable',
  'ToBeDeletedByClusterAutoscaler',
  'karpenter.sh/disrupted',
].map((key) => taint(key));
const debugged = billing('b2', { labels: { team: 'pay', debug: 'on' } });

test.each([
  ['a pool as declared', [declared(), billing('b1'), billing('b2')], []],
  ['passing taints', [declared(), billing('b1', { taints: [guard, ...passing] })], []],
  [
    'labels of single nodes',
    [
      declared(),
      ...['r1', 'r2'].map((rack) =>
        billing(`b-${rack}`, { labels: { team: 'pay', rack, 'topology.kubernetes.io/zone': 'a' } }),
      ),
    ],
    [],
  ],
  [
    'a lost taint',
    [declared(), billing('b1'), billing('b2', { taints: [] })],
    ['error drift-taint-missing'],
  ],
  [
    'a taint with another value',
    [declared(), billing('b1', { taints: [taint('dedicated', 'ml')] })],
    ['error drift-taint-missing'],
  ],
  [
    'a taint added by hand',
    [declared(), billing('b1', { taints: [guard, taint('hold')] })],
    ['error drift-taint-undeclared'],
  ],
  [
    'a taint added to a Karpenter node',
    [
      karpenterPool('k'),
      nodeObject('n', { labels: { 'karpenter.sh/nodepool': 'k' }, taints: [taint('hold')] }),
    ],
    ['error drift-taint-undeclared'],
  ],
  ['a lost label', [declared(), billing('b1', { labels: {} })], ['error drift-label-missing']],
  [
    'a lost selector',
    [declared({ selector: { team: 'pay' } }), billing('b1', { labels: {} })],
    ['error drift-label-missing'],
  ],
  [
    'a zone that is not declared',
    [
      declared({
        requirements: [{ key: 'topology.kubernetes.io/zone', operator: 'In', values: ['a'] }],
      }),
      billing('b1', { labels: { team: 'pay', 'topology.kubernetes.io/zone': 'b' } }),
    ],
    ['error drift-label-missing'],
  ],
  ['a label on all nodes', [declared(), debugged], ['warning drift-label-undeclared']],
  ['a label on some nodes', [declared(), billing('b1'), debugged], ['info uneven-label']],
  [
    'such a label that pods select',
    [
      declared(),
      billing('b1'),
      debugged,
      workloadObject('Deployment', 'd', { nodeSelector: { debug: 'on' } }),
    ],
    ['warning uneven-label'],
  ],
  [
    'a pool without nodes',
    [declared({}, { name: 'gpu' }), billing('b1')],
    ['warning pool-without-nodes'],
  ],
  [
    'a pool that may be empty',
    [declared({}, { name: 'gpu', minNodes: 0 }), billing('b1')],
    ['info pool-without-nodes'],
  ],
  ['nodes without a pool', [declared(), billing('b1'), general], ['warning nodes-without-pool']],
  [
    'an uneven pool that is not declared',
    [billing('b1'), billing('b2', { taints: [] })],
    ['warning uneven-taint'],
  ],
  [
    'a guarded control plane',
    [master([taint('node-role.kubernetes.io/control-plane')]), general],
    [],
  ],
  ['an open control plane', [master(passing), general], ['warning control-plane-untainted']],
  ['a cluster of one node', [master([])], ['info control-plane-untainted']],
  [
    'an untainted GPU node',
    [member('g', 'gpu', { allocatable: { 'nvidia.com/gpu': '1' } })],
    ['warning gpu-pool-untainted'],
  ],
  [
    'a starting node',
    [declared(), billing('b1', { taints: [guard, ...startup], minutesOld: 3 })],
    [],
  ],
  [
    'a leftover startup taint',
    [declared(), billing('b1', { taints: [guard, ...startup] })],
    ['warning leftover-startup-taint'],
  ],
  [
    'a leftover one that is declared',
    [
      declared({ startupTaints: [taint('warm')] }),
      billing('b1', { taints: [guard, taint('warm')] }),
    ],
    ['warning leftover-startup-taint'],
  ],
  [
    'a pod that does not tolerate its pool',
    [billing('b1'), running('p', 'b1')],
    ['warning pod-in-untolerated-pool'],
  ],
  [
    'a static pod, and a pod on a cordoned node',
    [
      billing('b1'),
      running('p', 'b1', {}, { annotations: { 'kubernetes.io/config.mirror': 'x' } }),
      member('n', 'general', { taints: passing }),
      running('q', 'n'),
    ],
    [],
  ],
  [
    'an agent that misses a pool',
    [general, billing('b1'), workloadObject('DaemonSet', 'logs')],
    ['warning daemonset-misses-pool'],
  ],
])('%s', (_, objects, expected) => {
  expect(found(objects)).toEqual(expected);
});

test('a finding names the nodes and the command, and honours severities and acknowledgements', () => {
  const nodes = [billing('b1'), billing('b2', { taints: [guard, taint('hold')] })];
  expect(report([declared(), ...nodes], { context: 'prod' }).findings).toMatchObject([
    {
      path: 'shop/billing',
      pool: 'billing',
      message:
        'does not declare hold:NoSchedule, which is on 1 of 2 nodes (b2): the next node will lack it',
      fix: "add it to the pool's taints, or run kubectl --context=prod taint node b2 hold:NoSchedule-",
    },
  ]);
  expect(
    found([
      { ...declared(), settings: { severities: { 'drift-taint-undeclared': 'info' } } },
      ...nodes,
    ]),
  ).toEqual(['info drift-taint-undeclared']);
  expect(
    report([declared({ acknowledgements: [{ rule: 'drift-taint-undeclared' }] }), ...nodes]),
  ).toMatchObject({ findings: [], acknowledged: [{ pool: 'billing' }] });
});

describe('who gets past a taint', () => {
  const gpuTaint = taint('nvidia.com/gpu', 'present');
  const cluster = [
    general,
    billing('b1'),
    member('g', 'gpu', {
      taints: [gpuTaint, taint('node.kubernetes.io/not-ready', undefined, 'NoExecute')],
    }),
    workloadObject('Deployment', 'exact', { tolerations: [guard] }),
    workloadObject('Deployment', 'wrong', { tolerations: [taint('dedicated', 'ml')] }),
    workloadObject('Deployment', 'trainer', asking({ 'nvidia.com/gpu': 1 }), { namespace: 'ml' }),
    workloadObject('StatefulSet', 'mutated'),
    running('mutated-0', 'b1', { tolerations: [guard] }, { owner: 'StatefulSet/mutated' }),
    workloadObject('DaemonSet', 'any', { tolerations: [{ operator: 'Exists' }] }),
  ];
  const passers = ({ toleratedBy }) =>
    toleratedBy.map(({ path, wildcard }) => `${path.split('/').pop()}${wildcard ? '*' : ''}`);

  test('counts wildcards, webhooks and admission', () => {
    const { taints } = report(cluster, {}, { extendedResourceToleration: true });
    expect(taints.slice(0, 2).map(passers)).toEqual([
      ['exact', 'mutated', 'any*'],
      ['trainer', 'any*'],
    ]);
    expect(taints[2]).toMatchObject({
      passing: true,
      setBy: expect.stringContaining('lifecycle'),
      toleratedBy: expect.arrayContaining([expect.objectContaining({ seconds: 300 })]),
    });
  });

  test('is answered for a taint that no node has', () => {
    const { taints, pools, workloadCount } = report(cluster, {
      tolerating: taint('dedicated', 'ml'),
    });
    expect([taints.map(passers), pools, workloadCount]).toEqual([[['wrong', 'any*']], [], 2]);
  });

  test('is narrowed by a taint, by labels and by namespace', () => {
    expect(
      report(cluster, { taints: [{ key: 'nvidia.com/gpu', operator: 'Exists' }] }),
    ).toMatchObject({
      pools: [{ name: 'gpu' }],
      taints: [{ taint: 'nvidia.com/gpu=present:NoSchedule' }],
    });
    expect(report(cluster, {}, { selector: parseLabelSelector('team') })).toMatchObject({
      pools: [{ name: 'billing' }],
      workloadCount: 5,
    });
    expect(
      audit(
        { ...viewOf(cluster), scope: { namespace: 'ml', selector: [] } },
        { taints: [], now: NOW },
      ).workloadCount,
    ).toBe(1);
  });
});

test("an agent's misses tell taints from its own selector", () => {
  const agent = workloadObject('DaemonSet', 'logs', { nodeSelector: { team: 'pay' } });
  expect(report([general, billing('b1'), billing('b2', { taints: [] }), agent]).agents).toEqual([
    {
      path: 'DaemonSet/default/logs',
      nodeCount: 1,
      misses: [
        {
          pool: 'billing',
          bySelector: false,
          nodes: ['b1'],
          reasons: ['does not tolerate dedicated=billing:NoSchedule'],
        },
        {
          pool: 'general',
          bySelector: true,
          nodes: ['general-1'],
          reasons: ['lacks the label team=pay'],
        },
      ],
    },
  ]);
});

test('the text for 5,000 nodes that all drift is a few screens', () => {
  const nodes = times(5000, (i) =>
    billing(`b${i}`, {
      taints: [taint('slot', `s${i}`), taint('ToBeDeletedByClusterAutoscaler', `${1e9 + i}`)],
    }),
  );
  const lines = auditText(report([declared(), ...nodes, workloadObject('DaemonSet', 'logs')]), {
    listAll: false,
    paint: NO_PAINT,
    wide: false,
    wholeIn: '-o wide',
  });
  expect(lines.length).toBeLessThan(120);
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(200);
  expect(lines.join('\n')).toContain('missing on all 5000 nodes (b0, b1, b10 and 4997 more)');
});
