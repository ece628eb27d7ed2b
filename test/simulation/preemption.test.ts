import { scenarioOf } from './any-order/scenarios';
import { Preemption } from '../../src/simulation/preemption';
import { asking, nodeObject, workloadObject } from '../support/objects';
import { apart, evenly, near, runningPod } from '../support/plan';

const cpu = (cores) => asking({ cpu: String(cores) });
const port = {
  containers: [{ name: 'main', image: 'app', ports: [{ containerPort: 80, hostPort: 80 }] }],
};
const low = (node, spec = {}, app = 'low') =>
  runningPod(`low-${node}`, node, spec, { labels: { app } });
const peer = (node, spec = {}) =>
  runningPod(`peer-${node}`, node, { priority: 10, ...spec }, { labels: { app: 'peer' } });

// Only node a takes the pod. Node b shares its zone.
const taints = [{ key: 'closed', effect: 'NoSchedule' }];
const nodes = [
  nodeObject('a', { labels: { zone: 'x' }, allocatable: { cpu: '4' } }),
  nodeObject('b', { labels: { zone: 'x' }, taints }),
  nodeObject('c', { labels: { zone: 'y' }, taints }),
];

function preempts(spec, running) {
  const web = workloadObject('ReplicaSet', 'web', { priority: 10, ...spec });
  const scenario = scenarioOf([...nodes, ...running, web]);
  return new Preemption(scenario).isPossibleFor(scenario.groups[0]);
}

test.each([
  ['holds its room', cpu(3), [low('a', cpu(2))]],
  ['holds its host port', port, [low('a', port)]],
  ['is one that it avoids', apart('low'), [low('a')]],
  ['avoids it', {}, [low('a', apart('web'))]],
  ['skews its spread', evenly('web', 'zone'), [low('a', {}, 'web')]],
])('a pod preempts one of lower priority that %s', (_, spec, running) => {
  expect(preempts(spec, running)).toBe(true);
  expect(preempts({ ...spec, preemptionPolicy: 'Never' }, running)).toBe(false);
  expect(preempts({ ...spec, priority: 0 }, running)).toBe(false);
});

test.each([
  ['its equals hold too much', cpu(3), [low('a', cpu(2)), peer('a', cpu(2))]],
  ['an equal keeps it away', { ...cpu(3), ...apart('peer') }, [low('a', cpu(2)), peer('a')]],
  ['the pod in its way is on another node', apart('low', 'zone'), [low('a'), low('b')]],
  ['the victim is its only partner', { ...cpu(3), ...near('low', 'zone') }, [low('a', cpu(2))]],
  [
    'it names its node, and so skips the scheduler',
    { ...cpu(3), nodeName: 'a' },
    [low('a', cpu(2))],
  ],
])('a pod does not preempt when %s', (_, spec, running) => {
  expect(preempts(spec, running)).toBe(false);
});

test('the kubelet makes room for a critical pod that names its node', () => {
  const critical = { ...cpu(3), nodeName: 'a', priority: 2_000_000_000 };
  expect(preempts(critical, [low('a', cpu(2))])).toBe(true);
});
