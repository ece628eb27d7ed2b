import * as fc from 'fast-check';
import { Inventory } from '../../src/model/inventory';
import { resolveOwnership } from '../../src/model/ownership';
import { asking, requiring } from '../support/objects';
import { apart, evenly, runningPod } from '../support/plan';

function resolve(objects) {
  const inventory = new Inventory();
  for (const object of objects) inventory.add(object);
  const { workloads, workloadOf } = resolveOwnership(inventory);
  const pathOf = Object.fromEntries([...workloadOf].map(([pod, { path }]) => [pod.name, path]));
  return { paths: workloads.map(({ path }) => path), pathOf };
}

const podsOf = (kind, specs) =>
  specs.map((spec, i) =>
    runningPod(`db-${i}`, 'a', spec, { owner: `${kind}/db`, labels: { index: `${i}` } }),
  );
const DEMANDS = [
  {},
  asking({ cpu: 1 }),
  asking({ cpu: 2 }),
  { tolerations: [{ operator: 'Exists' }] },
  { nodeSelector: { a: 'b' } },
  { priority: 1 },
  requiring([{ key: 'a', operator: 'Exists' }]),
  apart('db'),
  evenly('db', 'zone'),
  { runtimeClassName: 'a' },
  { schedulerName: 'other' },
  { overhead: { cpu: 1 } },
  { containers: [{ name: 'main', image: 'a', ports: [{ containerPort: 80, hostPort: 80 }] }] },
];

describe('the pods of a controller that was not seen', () => {
  test('are one workload if only labels, images, claims and spellings of amounts differ', () => {
    const spec = (i, cpu) => ({
      containers: [{ name: 'main', image: `db:${i}`, resources: { requests: { cpu } } }],
      volumes: [{ name: 'data', persistentVolumeClaim: { claimName: `data-${i}` } }],
    });
    expect(resolve(podsOf('StatefulSet', [spec(0, '1'), spec(1, '1000m')])).paths).toEqual([
      'StatefulSet/default/db',
    ]);
  });

  test('are one workload for each set of demands, in whatever order they come', () => {
    const picks = fc
      .array(fc.nat(DEMANDS.length - 1), { minLength: 2, maxLength: 12 })
      .filter((all) => new Set(all).size > 1);
    fc.assert(
      fc.property(picks, (chosen) => {
        const specs = chosen.map((index) => DEMANDS[index]);
        const pods = podsOf('StrimziPodSet', specs);
        const { paths, pathOf } = resolve(pods);
        expect(paths).toHaveLength(new Set(chosen).size);
        for (const [i, demand] of chosen.entries()) {
          const firstAlike = chosen.indexOf(demand);
          expect(pathOf[`db-${i}`]).toBe(pathOf[`db-${firstAlike}`]);
        }
        expect(resolve([...pods].reverse())).toEqual({ paths, pathOf });
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  test('name the pod that stands in, when there are several', () => {
    expect(resolve(podsOf('StatefulSet', [{}, asking({ cpu: 6 })])).paths).toEqual([
      'StatefulSet/default/db (pod db-0)',
      'StatefulSet/default/db (pod db-1)',
    ]);
  });

  test("stay one agent if they are a DaemonSet's", () => {
    expect(resolve(podsOf('DaemonSet', [{}, asking({ cpu: 6 })])).paths).toEqual([
      'DaemonSet/default/db',
    ]);
  });
});
