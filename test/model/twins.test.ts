import * as fc from 'fast-check';
import { Inventory } from '../../src/model/inventory';
import { readWorkloads } from '../../src/model/read-workload';
import { originalOf } from '../../src/model/twins';
import { asking, requiring, workloadObject } from '../support/objects';

function readTogether(...objects) {
  const inventory = new Inventory();
  objects.forEach((object) => inventory.add(object));
  return inventory.workloads;
}

const container = (fields) => ({ containers: [{ name: 'main', image: 'app', ...fields }] });
const APART = { topologyKey: 'zone', labelSelector: {}, matchLabelKeys: ['app'] };

test('workloads that differ only in name, labels, image, variables and count are judged once', () => {
  const [a, b] = readTogether(
    workloadObject('Deployment', 'a', container({ image: 'a', env: [{ name: 'A', value: '1' }] })),
    workloadObject('Deployment', 'b', container({ image: 'b', env: [] }), { replicas: 3 }),
  );
  expect(originalOf(b.pod)).toBe(a.pod);
});

test('an object reads the same after any others as it does alone, and shares a pod only with its equal', () => {
  const specs = fc.constantFrom<object>(
    {},
    container({ image: 'other' }),
    container({ image: 7 }),
    container({ env: [{ name: 'A', value: true }] }),
    container({ env: 'x' }),
    container({ tolerations: [] }),
    container({ ports: [{ containerPort: 80, hostPort: 80 }] }),
    asking({}),
    asking({ 'nvidia.com/gpu': undefined }),
    asking({ 'nvidia.com/gpu': 1 }),
    { initContainers: asking({}).containers },
    { initContainers: asking({ 'nvidia.com/gpu': undefined }).containers },
    { nodeSelector: { image: 'a' } },
    { nodeSelector: { image: 'b' } },
    { nodeSelector: { a: undefined } },
    { nodeSelector: {} },
    { priority: 1 },
    { priority: '1' },
    { hostNetwork: true },
    { volumes: [] },
    { volumes: {} },
    { overhead: { cpu: undefined } },
    { overhead: { cpu: 1 } },
    { containers: [...container({}).containers, ...asking({ cpu: 1 }).containers] },
    requiring([{ key: 'a', operator: 'Exists' }]),
    { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [APART] } } },
  );
  const rests = fc.constantFrom<object>(
    {},
    { namespace: 'other' },
    { replicas: 2 },
    { replicas: 'two' },
    { strategy: { type: 'Recreate' } },
  );
  const objects = fc
    .tuple(
      fc.constantFrom('Deployment', 'StatefulSet'),
      fc.constantFrom('a', 'b', ''),
      specs,
      rests,
    )
    .map(([kind, name, spec, rest]) => workloadObject(kind, name, spec, rest));
  const essence = ({ labels, containers, ...pod }) => ({
    ...pod,
    containers: containers.map(({ image, ...rest }) => rest),
  });

  fc.assert(
    fc.property(fc.array(objects, { minLength: 30, maxLength: 60 }), (all) => {
      const together = readTogether(...all);
      expect(together).toEqual(all.flatMap((object) => readWorkloads(object)));
      for (const { pod } of together) expect(essence(originalOf(pod))).toEqual(essence(pod));
    }),
    { seed: 11, numRuns: 60 },
  );
});
