import { readWorkloads } from '../../src/model/read/workload';
import { describeProblem } from '../../src/scheduling/wording';
import { podObject, workloadObject } from '../support/objects';

const problems = (object) =>
  readWorkloads(object)
    .flatMap((workload) => workload.problems)
    .map((problem) => `${describeProblem(problem)}; ${problem.fix}`);
const container = (fields) => [{ name: 'main', image: 'a', ...fields }];
const MISPLACED = 'is not a field at this level; indent it so that it is under';

test.each([
  [
    { containers: container({ requests: { cpu: 9 } }) },
    `spec.containers[0].requests: ${MISPLACED} resources`,
  ],
  [
    { initContainers: container({ limits: { cpu: 9 } }) },
    `spec.initContainers[0].limits: ${MISPLACED} resources`,
  ],
  [
    { containers: container({ resources: { cpu: 9 } }) },
    `spec.containers[0].resources.cpu: ${MISPLACED} resources.requests or resources.limits`,
  ],
  [
    { containers: container({ resources: { limits: null, 'nvidia.com/gpu': 1 } }) },
    `[nvidia.com/gpu]: ${MISPLACED} resources.requests`,
  ],
])('an amount at the wrong level is refused: %j', (spec, expected) => {
  expect(problems(podObject('a', spec))).toEqual([expect.stringContaining(expected)]);
});

test('claims beside requests are in their place', () => {
  const resources = { claims: [{ name: 'a' }], requests: { cpu: 1 } };
  expect(problems(podObject('a', { containers: container({ resources }) }))).toEqual([]);
});

test('a negative count of replicas is refused', () => {
  expect(problems(workloadObject('Deployment', 'a', {}, { replicas: -1 }))).toEqual([
    'spec.replicas: is negative (-1); ask for zero or more',
  ]);
});

test("a misspelt kind is refused in Kubernetes' own groups only", () => {
  const object = workloadObject('Deploymnet', 'a');
  expect(problems(object)).toEqual(['kind: "Deploymnet" is not served; use Deployment']);
  expect(problems({ ...object, apiVersion: 'example.com/v1' })).toEqual([]);
});
