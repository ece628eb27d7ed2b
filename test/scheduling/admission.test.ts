import { formatResource } from '../../src/model/resources';
import { formatToleration } from '../../src/model/toleration';
import { inventoryOf, prepared } from '../support/engine';
import { asking, podObject } from '../support/objects';
import { limitRangeObject } from '../support/random-objects';

const container = (cpu, restartPolicy = undefined) => ({
  name: 'c',
  restartPolicy,
  resources: { requests: { cpu } },
});
const runtimeClass = (fields) => ({
  apiVersion: 'node.k8s.io/v1',
  kind: 'RuntimeClass',
  metadata: { name: 'x' },
  ...fields,
});
const range = (limits) => limitRangeObject('default', { type: 'Container', ...limits });
const admitted = (spec, ...objects) => prepared(podObject('pod', spec), inventoryOf(objects), true);
const tolerationsOf = ({ pod }) => pod.tolerations.map(formatToleration);

test.each([
  ['a limit stands in for a request', asking({ cpu: 2 }), [], '2 cpu'],
  [
    'a request of zero stays',
    { containers: [{ name: 'c', resources: { requests: { cpu: 0 }, limits: { cpu: 2 } } }] },
    [],
    '0 cpu',
  ],
  [
    'each container is rounded before the sum',
    { containers: [container('1.9995'), container('2.0005')] },
    [],
    '4001m cpu',
  ],
  [
    'an init container runs alone',
    { containers: [container(1), container(1)], initContainers: [container(3), container(2)] },
    [],
    '3 cpu',
  ],
  [
    'an earlier sidecar runs beside it',
    { containers: [container(1)], initContainers: [container(1, 'Always'), container(3)] },
    [],
    '4 cpu',
  ],
  [
    'a later sidecar does not',
    { containers: [container(1)], initContainers: [container(3), container(1, 'Always')] },
    [],
    '3 cpu',
  ],
  [
    'a pod-level request replaces the sum',
    { containers: [container(1)], resources: { requests: { cpu: 3 } } },
    [],
    '3 cpu',
  ],
  [
    'a pod-level limit yields to the containers',
    { containers: [container(1)], resources: { limits: { cpu: 3 } } },
    [],
    '1 cpu',
  ],
  [
    'but not to a LimitRange',
    { resources: { limits: { cpu: 3 } } },
    [range({ defaultRequest: { cpu: 1 } })],
    '3 cpu',
  ],
  ["a LimitRange's maximum is its default", {}, [range({ max: { cpu: 2 } })], '2 cpu'],
  [
    'an own limit comes before a default request',
    asking({ cpu: 2 }),
    [range({ defaultRequest: { cpu: 1 } })],
    '2 cpu',
  ],
  [
    'overhead is added',
    { ...asking({ cpu: 1 }), runtimeClassName: 'x' },
    [runtimeClass({ overhead: { podFixed: { cpu: '250m' } } })],
    '1250m cpu',
  ],
])('requests: %s', (_title, spec, objects, expected) => {
  const { requests, refusals } = admitted(spec, ...objects);
  expect([[...requests].map(([name, amount]) => formatResource(name, amount)), refusals]).toEqual([
    [expected],
    [],
  ]);
});

test.each([
  [
    { containers: [container(3)] },
    [range({ default: { cpu: 2 } })],
    "with the defaults of the namespace's LimitRange",
  ],
  [asking({ cpu: 3 }), [range({ max: { cpu: 2 } })], 'at most 2 cpu'],
  [{ overhead: { cpu: 1 } }, [], 'overhead'],
  [
    { runtimeClassName: 'x', nodeSelector: { k: 'a' } },
    [runtimeClass({ scheduling: { nodeSelector: { k: 'b' } } })],
    'its RuntimeClass selects k=b',
  ],
  [
    { containers: [container(2)], resources: { requests: { cpu: 1 } } },
    [],
    'below what its containers ask for',
  ],
  [{ containers: [container(2)], resources: { limits: { cpu: 1 } } }, [], 'above its limit'],
])('%j is refused', (spec, objects, message) => {
  expect(admitted(spec, ...objects).refusals.map((refusal) => refusal.message)).toEqual([
    expect.stringContaining(message),
  ]);
});

test('a missing RuntimeClass is a refusal only when we have seen them all', () => {
  const [pod, inventory] = [podObject('pod', { runtimeClassName: 'x' }), inventoryOf([])];
  expect(prepared(pod, inventory)).toMatchObject({
    refusals: [],
    doubts: [{ kind: 'runtime-class' }],
  });
  inventory.completeKinds.add('RuntimeClass');
  expect(prepared(pod, inventory)).toMatchObject({
    refusals: [{ message: 'the RuntimeClass "x" does not exist' }],
    doubts: [],
  });
});

test('a toleration that matches nothing still suppresses a default, and a device gets one last', () => {
  expect(
    tolerationsOf(
      admitted({
        ...asking({ 'example.com/gpu': 0 }),
        tolerations: [{ key: 'node.kubernetes.io/not-ready', value: 'nope' }],
      }),
    ),
  ).toEqual([
    'node.kubernetes.io/not-ready=nope',
    'node.kubernetes.io/unreachable:NoExecute op=Exists for 300s',
    'example.com/gpu:NoSchedule op=Exists',
  ]);
});

test("a RuntimeClass can lengthen the pod's own timer", () => {
  const timer = (tolerationSeconds) => [
    { operator: 'Exists', effect: 'NoExecute', tolerationSeconds },
  ];
  const candidate = admitted(
    { runtimeClassName: 'x', tolerations: timer(5) },
    runtimeClass({ scheduling: { tolerations: timer(60) } }),
  );
  expect(tolerationsOf(candidate)).toEqual([':NoExecute op=Exists for 60s']);
});
