import { boundClaim, mounting } from '../scheduling/storage';
import { fitsByNode, inventoryOf, prepared, snapshotOf } from '../support/engine';
import { asking, nodeObject, podObject } from '../support/objects';
import { namespaceObject, REQUIRED } from '../support/random-objects';

const ZONE = 'topology.kubernetes.io/zone';
const NODES = [
  nodeObject('a1', { labels: { [ZONE]: 'a' } }),
  nodeObject('a2', { labels: { [ZONE]: 'a' } }),
  nodeObject('b1', { labels: { [ZONE]: 'b' } }),
  nodeObject('bare'),
];
const WEB = { labels: { app: 'web' } };

const term = (app, rest = {}) => ({
  labelSelector: { matchLabels: { app } },
  topologyKey: ZONE,
  ...rest,
});
const near = (...terms) => ({ affinity: { podAffinity: { [REQUIRED]: terms } } });
const apart = (...terms) => ({ affinity: { podAntiAffinity: { [REQUIRED]: terms } } });
const spreading = (rest = {}) => ({
  topologySpreadConstraints: [
    { ...term('web'), maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...rest },
  ],
});
const port = (rest = {}) => ({
  containers: [{ name: 'c', ports: [{ containerPort: 80, hostPort: 80, ...rest }] }],
});
const on = (nodeName, spec = {}, metadata = {}, phase = 'Running') => ({
  ...podObject(`on-${nodeName}`, { ...spec, nodeName }, { ...WEB, ...metadata }),
  status: { phase },
});
const ending = { deletionTimestamp: '2025-01-01T00:00:00Z' };

/** The nodes that are not a no, with a question mark for unknown. */
function where(spec, objects, nodes: object[] = NODES) {
  const inventory = inventoryOf([...nodes, ...objects]);
  const fits = fitsByNode(snapshotOf(inventory), prepared(podObject('pod', spec, WEB), inventory));
  return fits
    .filter(({ verdict }) => verdict !== 'no')
    .map(({ node, verdict }) => `${node.name}${verdict === 'yes' ? '' : '?'}`)
    .join(' ');
}

test.each([
  [
    'a terminating pod holds its resources, and a finished one does not',
    asking({ cpu: 5 }),
    [on('a1', asking({ cpu: 4 }), ending), on('a2', asking({ cpu: 4 }), {}, 'Succeeded')],
    'a2 b1 bare',
  ],
  [
    'a host port collides by protocol and address',
    port({ hostIP: '127.0.0.1' }),
    [
      on('a1', port()),
      on('a2', port({ protocol: 'UDP' })),
      on('b1', port({ hostIP: '127.0.0.2' })),
    ],
    'a2 b1 bare',
  ],
  ['affinity follows a partner', near(term('web')), [on('a1')], 'a1 a2'],
  ['the first of a group may go wherever the key is', near(term('web')), [], 'a1 a2 b1'],
  ['a stranger may not', near(term('db')), [], ''],
  [
    'one partner must meet every term',
    near(term('web'), term('db')),
    [on('a1'), on('a2', {}, { labels: { app: 'db' } })],
    '',
  ],
  ['anti-affinity spares a node without the key', apart(term('web')), [on('a1')], 'b1 bare'],
  [
    'anti-affinity stays in its namespace',
    apart(term('web')),
    [on('a1', {}, { namespace: 'other' })],
    'a1 a2 b1 bare',
  ],
  ["a running pod's anti-affinity counts too", {}, [on('b1', apart(term('web')))], 'a1 a2 bare'],
  [
    'a namespace that was not seen is a doubt',
    apart(term('web', { namespaceSelector: { matchLabels: { team: 'a' } } })),
    [on('a1')],
    'a1? a2? b1? bare?',
  ],
  ['spread fills the emptier zone', spreading(), [on('a1')], 'b1'],
  ['spread ignores a terminating pod', spreading(), [on('a1', {}, ending)], 'a1 a2 b1'],
  ['too few domains count as an empty one', spreading({ minDomains: 3 }), [on('a1'), on('b1')], ''],
  [
    'spread counts only the selected zones',
    { ...spreading(), nodeSelector: { [ZONE]: 'a' } },
    [on('a1')],
    'a1 a2',
  ],
  [
    'unless told to ignore the selector',
    { ...spreading({ nodeAffinityPolicy: 'Ignore' }), nodeSelector: { [ZONE]: 'a' } },
    [on('a1')],
    '',
  ],
  [
    "a volume's affinity binds",
    mounting('v'),
    boundClaim('v', {
      terms: [{ matchExpressions: [{ key: ZONE, operator: 'In', values: ['b'] }] }],
    }),
    'b1',
  ],
  [
    'its matchFields does not',
    mounting('v'),
    boundClaim('v', {
      terms: [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['b1'] }] }],
    }),
    'a1 a2 b1 bare',
  ],
  [
    'its zone label binds every node that has a zone',
    mounting('v'),
    boundClaim('v', { labels: { 'failure-domain.beta.kubernetes.io/zone': 'b__c' } }),
    'b1 bare',
  ],
  [
    'a claim for one pod only is a doubt',
    mounting('v'),
    boundClaim('v', { labels: { [ZONE]: 'b' }, accessModes: ['ReadWriteOncePod'] }),
    'b1? bare?',
  ],
])('%s', (_title, spec, objects, expected) => {
  expect(where(spec, objects)).toBe(expected);
});

test.each([
  ['v1.33.4-eks-1', 'a1 a2 b1 bare'],
  ['v1.34.3', 'b1 bare'],
])('on %s a negative namespaceSelector leaves %s', (kubeletVersion, expected) => {
  const nodes = NODES.map((node) => ({
    ...node,
    status: { ...node.status, nodeInfo: { kubeletVersion } },
  }));
  const namespaceSelector = {
    matchExpressions: [{ key: 'team', operator: 'NotIn', values: ['a'] }],
  };
  expect(
    where(
      apart(term('web', { namespaceSelector })),
      [namespaceObject('default', { team: 'a' }), on('a1')],
      nodes,
    ),
  ).toBe(expected);
});

describe('a fork', () => {
  const candidate = prepared(
    podObject('pod', { ...asking({ cpu: 5 }), ...apart(term('web')) }, WEB),
  );
  const kindsIn = (snapshot) => fitsByNode(snapshot, candidate)[0].reasons.map(({ kind }) => kind);
  const TAKEN = ['resource', 'pod-anti-affinity', 'pod-anti-affinity'];

  test('gets back by an eviction all that a binding took', () => {
    const fork = snapshotOf(inventoryOf(NODES)).fork();
    const node = fork.node(NODES[0].metadata.name);
    fork.bind(candidate, 'first', node);
    expect(kindsIn(fork)).toEqual(TAKEN);
    fork.evict(node, ({ name }) => name === 'first');
    expect(kindsIn(fork)).toEqual([]);
  });

  test("and its parent see nothing of each other's changes", () => {
    const parent = snapshotOf(inventoryOf(NODES));
    const node = parent.node(NODES[0].metadata.name);
    const before = parent.fork();
    parent.bind(candidate, 'first', node);
    const after = parent.fork();
    after.evict(node, () => true);
    expect([before, parent, after].map(kindsIn)).toEqual([[], TAKEN, []]);
  });
});
