import * as fc from 'fast-check';
import { sortBy } from '../../src/model/collections';
import { Inventory } from '../../src/model/inventory';
import { poolOf } from '../../src/model/pool';
import { missRank } from '../../src/scheduling/distance';
import { nearestPools } from '../../src/simulation/nearest-pools';
import { fittedAlone } from '../support/engine';
import { asking, nodeObject, requiring, workloadObject } from '../support/objects';
import { sampleSize } from '../support/sample';

const key = fc.constantFrom('a', 'b', 'topology.kubernetes.io/zone');
const value = fc.constantFrom('1', '2', 'x');
const labels = fc.array(fc.tuple(key, value), { maxLength: 2 }).map(Object.fromEntries);
const taint = fc.record({
  key: fc.constantFrom('t', 'u'),
  effect: fc.constantFrom('NoSchedule', 'NoExecute', 'PreferNoSchedule'),
});
const place = fc.record({
  labels,
  taints: fc.uniqueArray(taint, { maxLength: 2, selector: (t) => t.key }),
  real: fc.boolean(),
});
const expression = fc.record({
  key,
  operator: fc.constantFrom('In', 'NotIn', 'Gt'),
  values: fc.tuple(value),
});
const spec = fc
  .tuple(
    fc.record({ nodeSelector: labels, tolerations: fc.array(taint, { maxLength: 2 }) }),
    fc
      .array(fc.array(expression, { maxLength: 2 }), { maxLength: 2 })
      .map((terms) => (terms.length > 0 ? requiring(...terms) : {})),
    fc.constantFrom<object>(
      {},
      {},
      asking({ cpu: 9 }),
      { schedulerName: 'other' },
      { runtimeClassName: 'unseen' },
      { nodeName: 'p0' },
    ),
  )
  .map((parts) => Object.assign({}, ...parts));

test('skipping the pools that are plainly out changes neither the possible pools nor the nearest', () => {
  fc.assert(
    fc.property(
      fc.array(place, { minLength: 1, maxLength: 8 }),
      spec,
      fc.constantFrom('Deployment', 'DaemonSet'),
      (places, pod, kind) => {
        const inventory = new Inventory();
        inventory.add(workloadObject(kind, 'x', pod));
        const pools = places.map(({ real, ...facts }, i) => {
          const name = `p${i}`;
          inventory.add(nodeObject(name, facts));
          const declared = poolOf({
            name,
            selector: {},
            requirements: [],
            allocatable: {},
            ...facts,
          } as any);
          return real ? { ...declared, hosts: [inventory.nodes.get(name)] } : declared;
        });
        const [fitted] = fittedAlone(inventory, pools);
        const { possible, fits } = fitted;
        if (possible.length === 0 && !fitted.daemon && fitted.refusals.length === 0) {
          const ranked = sortBy<any>(fits(), (fit) => missRank(fit, fit.host));
          expect(nearestPools(fitted, pools, 3)).toEqual(ranked.slice(0, 3));
        }
        expect(possible).toEqual(fits().filter(({ verdict }) => verdict !== 'no'));
      },
    ),
    { seed: 12, numRuns: sampleSize(500, 1500) },
  );
});
