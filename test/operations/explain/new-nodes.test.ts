import { explain } from '../../../src/operations/explain/explain';
import { asking, workloadObject } from '../../support/objects';
import { REQUIRED } from '../../support/random-objects';
import { karpenterPool, member, NOW, pending, poolsFile, running, taint, viewOf } from '../support';

const ZONE = 'topology.kubernetes.io/zone';

const one = (...objects) => explain(viewOf(objects), { now: NOW })[0];
const summaries = ({ fixes }) => fixes.map(({ summary }) => summary);
const agent = (name, spec) => workloadObject('DaemonSet', name, spec);
const spare = (more = {}) => poolsFile([{ name: 'spare', allocatable: { cpu: '4' }, ...more }]);
const wanting = (cpu) => pending('p', asking({ cpu }));
const full = [
  member('general-1', 'general', { labels: { [ZONE]: 'a' } }),
  running('db-0', 'general-1', asking({ cpu: 8 }), { labels: { app: 'db' } }),
];

describe('a new node starts with its DaemonSets', () => {
  test('so an empty pool may not help, and the largest of them are named first', () => {
    const agents = [agent('logs', asking({ cpu: '500m' })), agent('mesh', asking({ cpu: 1 }))];
    const answer = one(...full, spare(), ...agents, wanting(3));
    expect(answer.state).toBe('unschedulable');
    expect(answer.notes).toContain(
      'spare has no node, and a new one would not help: asks for 3 cpu, a node has 4, ' +
        'of which other pods leave 2500m. Each new node starts with the DaemonSets ' +
        'default/mesh (1 cpu) and default/logs (500m cpu).',
    );
  });

  test('nor may a pool that has nodes, or one more node added by hand', () => {
    const pools = poolsFile([{ name: 'general', maxNodes: 5 }]);
    const answer = one(...full, pools, agent('mesh', asking({ cpu: 2 })), wanting(7));
    expect(answer.state).toBe('unschedulable');
    expect(answer.notes.join()).toMatch(/A new node of general would not help.*default\/mesh/);
    expect(summaries(answer)).toEqual(['ask for 6 cpu instead of 7']);
    expect(answer.fixes[0]).toMatchObject({
      node: 'general (new node)',
      cautions: expect.arrayContaining(['it then waits for a new node of general']),
    });
  });

  test("which hold their host ports, even on Karpenter's nodes", () => {
    const port = (spec) => ({
      containers: [{ ...spec.containers[0], ports: [{ containerPort: 80, hostPort: 80 }] }],
    });
    const proxy = agent('proxy', port(asking({})));
    const answer = one(
      ...full,
      karpenterPool('any'),
      proxy,
      pending('p', port(asking({ cpu: 1 }))),
    );
    expect(answer.state).toBe('unschedulable');
    expect(answer.notes.join()).toMatch(/host port 80\/TCP is taken.*DaemonSet default\/proxy\./);
  });

  test('but not with one that does not tolerate its pool', () => {
    const tolerating = { ...asking({ cpu: 3 }), tolerations: [{ key: 'a', operator: 'Exists' }] };
    const objects = [spare({ taints: [taint('a')] }), agent('mesh', asking({ cpu: 2 }))];
    expect(one(...full, ...objects, pending('p', tolerating)).state).toBe('needs-node');
  });
});

test('a declared pool with nodes and no maxNodes can grow, and an undeclared one cannot', () => {
  expect(one(...full, poolsFile([{ name: 'general' }]), wanting(1))).toMatchObject({
    state: 'needs-node',
    summary: 'fits none of 1 node, but general could add one',
  });
  expect(one(...full, wanting(1)).state).toBe('unschedulable');
});

test('a pool at its limit gets no node until the limit is raised', () => {
  const { fixes } = one(...full, poolsFile([{ name: 'general', maxNodes: 1 }]), wanting(1));
  expect(fixes).toMatchObject([{ cautions: [expect.stringContaining('raise the limit')] }]);
});

test.each([
  [['a'], 'unschedulable', 'which runs db-0'],
  [['a', 'b'], 'needs-node', 'may grow.'],
  [undefined, 'needs-node', `though the pool does not declare the label ${ZONE}`],
])('a pod that must leave zone a, and a pool in the zones %j: %s', (values, state, words) => {
  const terms = [{ topologyKey: ZONE, labelSelector: { matchLabels: { app: 'db' } } }];
  const apart = { affinity: { podAntiAffinity: { [REQUIRED]: terms } } };
  const requirements = values ? [{ key: ZONE, operator: 'In', values }] : [];
  const answer = one(...full, spare({ requirements }), pending('p', apart));
  expect(answer.state).toBe(state);
  expect(answer.notes.join()).toContain(words);
});

test('a static pool gets no node until its replicas are raised', () => {
  const pool: any = karpenterPool('fixed');
  const { fixes } = one(
    { ...pool, spec: { ...pool.spec, replicas: 1 } },
    member('n', 'fixed', { labels: { 'karpenter.sh/nodepool': 'fixed' } }),
    running('db-0', 'n', asking({ cpu: 8 })),
    wanting(1),
  );
  expect(fixes).toMatchObject([{ cautions: ['first raise replicas on NodePool/fixed'] }]);
});
