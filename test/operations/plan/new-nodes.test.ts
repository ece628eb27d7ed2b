import { asking, nodeObject, workloadObject } from '../../support/objects';
import { apart, evenly, planOn, running, runningPod } from '../../support/plan';

const ZONE = 'topology.kubernetes.io/zone';

const cpu = (cores) => asking({ cpu: String(cores) });
const node = (name, zone, cores = 16) =>
  nodeObject(name, { allocatable: { cpu: String(cores) }, labels: { [ZONE]: zone } });
const app = (name, nodes, spec) => running('ReplicaSet', name, nodes, spec);
const inZones = (...values) => ({ requirements: [{ key: ZONE, operator: 'In', values }] });

/** Drains node a, beside an empty pool of 4-CPU nodes. */
function drain(objects, pool = {}) {
  const spare = { name: 'spare', selector: { pool: 'spare' }, allocatable: { cpu: '4' }, ...pool };
  const plan = planOn([node('a', 'x'), ...objects], 'drain a --ignore-daemonsets', [spare]);
  const landings = plan.pods.flatMap(({ replacement }) => replacement ?? []);
  return { ...plan, landings, outcomes: landings.map(({ outcome }) => outcome) };
}

describe('a new node starts with its DaemonSets', () => {
  const agent = (spec) => workloadObject('DaemonSet', 'agent', spec);

  test('which can leave too little', () => {
    expect(drain([agent(cpu(2)), app('api', ['a'], cpu(3))]).landings).toEqual([
      {
        outcome: 'pending',
        reason:
          'a: is cordoned; a new node of spare: asks for 3 cpu, a node has 4, ' +
          'of which other pods leave 2 (it starts with the DaemonSet default/agent)',
      },
    ]);
  });

  test('but not with those that do not run in its pool', () => {
    const elsewhere = agent({ ...cpu(2), nodeSelector: { pool: 'other' } });
    expect(drain([elsewhere, app('api', ['a'], cpu(3))]).landings).toEqual([
      { outcome: 'new-node', reason: 'the pool spare has to grow' },
    ]);
  });

  test('so that it takes fewer replicas', () => {
    const api = app('api', ['a', 'a'], cpu(2));
    expect(drain([api], { maxNodes: 1 }).outcomes).toEqual(['new-node', 'new-node']);
    expect(drain([agent(cpu(1)), api], { maxNodes: 1 }).landings).toEqual([
      { outcome: 'new-node', reason: 'the pool spare has to grow' },
      {
        outcome: 'may-stay-pending',
        reason: 'the pools that suit it may reach their maximum size first',
      },
    ]);
  });

  test('whose host ports are taken', () => {
    const ports = [{ containerPort: 80, hostPort: 80 }];
    const spec = { containers: [{ name: 'main', image: 'app', ports }] };
    expect(drain([agent(spec), app('api', ['a'], spec)]).outcomes).toEqual(['pending']);
  });
});

describe('a new node lies in one zone', () => {
  test('which anti-affinity can forbid', () => {
    const db = [node('b', 'y'), app('db', ['a', 'b'], apart('db', ZONE))];
    expect(drain(db.flat(), inZones('y')).landings).toEqual([
      {
        outcome: 'pending',
        reason: expect.stringMatching(/a new node of spare: its anti-affinity .* runs db-1$/),
      },
    ]);
    expect(drain(db.flat(), inZones('y', 'z')).outcomes).toEqual(['new-node']);
  });

  test('which a spread can forbid', () => {
    const web = [node('b', 'y'), ...app('web', ['a', 'b'], evenly('web', ZONE))];
    expect(drain(web, inZones('y')).outcomes).toEqual(['pending']);
    expect(drain(web, inZones('x', 'y')).outcomes).toEqual(['new-node']);
  });

  test("which a replacement on one of today's nodes can take first", () => {
    const db = [node('b', 'y'), ...app('db', ['a', 'a'], apart('db', ZONE))];
    const reason = 'the nodes that are left, and all that pools can add, take at most 1 of these 2';
    expect(drain(db, inZones('y')).landings).toEqual([
      { outcome: 'fits' },
      { outcome: 'pending', reason },
    ]);
  });

  test('so that pods of two zones need two', () => {
    const apps = ['y', 'z'].map((zone) => app(zone, ['a'], { nodeSelector: { [ZONE]: zone } }));
    const outcomesWith = (maxNodes) => drain(apps, { ...inZones('y', 'z'), maxNodes }).outcomes;
    expect(outcomesWith(1)).toEqual(['new-node', 'may-stay-pending']);
    expect(outcomesWith(2)).toEqual(['new-node', 'new-node']);
  });
});

describe("a new node counts against its pool's limit", () => {
  const api = app('api', ['a'], cpu(3));

  test('which pods that are Pending already may use up', () => {
    const waiting = runningPod('waiting', undefined, cpu(3), { status: { phase: 'Pending' } });
    expect(drain([api, waiting], { maxNodes: 1 }).outcomes).toEqual(['may-stay-pending']);
    expect(drain([api, waiting], { maxNodes: 2 }).outcomes).toEqual(['new-node']);
  });

  test('which it may have reached', () => {
    const member = nodeObject('b', { allocatable: { cpu: '4' }, labels: { pool: 'spare' } });
    expect(drain([api, member, app('filler', ['b'], cpu(2))], { maxNodes: 1 }).landings).toEqual([
      { outcome: 'pending', reason: expect.stringMatching(/spare is at its maximum size$/) },
    ]);
  });
});

test.each([
  ['its size', cpu(3), { allocatable: {} }, 'the pool does not declare its cpu', 'resource'],
  ['its zone', apart('api', ZONE), {}, `the pool does not declare the label ${ZONE}`, 'label'],
])('the pod and the finding both say when %s is not known', (_, spec, pool, doubt, code) => {
  const { landings, findings } = drain([node('b', 'y', 4), app('api', ['a', 'b'], spec)], pool);
  expect(landings).toEqual([
    { outcome: 'new-node', reason: expect.stringContaining(doubt), doubts: [doubt], codes: [code] },
  ]);
  expect(findings).toMatchObject([
    { rule: 'needs-new-node', message: expect.stringContaining(doubt), codes: [code] },
  ]);
});

test('a pool that only fails to rule out a label neither promises a node nor proves Pending', () => {
  const nodeSelector = { 'node.kubernetes.io/instance-type': 'large' };
  expect(drain([app('api', ['a'], { nodeSelector })]).landings).toEqual([
    { outcome: 'may-stay-pending', reason: expect.stringContaining('does not declare the label') },
  ]);
});
