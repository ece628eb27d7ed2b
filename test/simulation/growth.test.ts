import * as fc from 'fast-check';
import { asAdmitted } from '../../src/scheduling/admission/admit';
import { canAddNode, growthFor } from '../../src/simulation/growth';
import { Packing } from '../../src/simulation/packing';
import { Scenario } from '../../src/simulation/scenario';
import { Snapshot } from '../../src/simulation/snapshot';
import { member, pending, poolsFile, running, taint, viewOf } from '../operations/support';
import { asking, workloadObject } from '../support/objects';
import { REQUIRED } from '../support/random-objects';

const ZONE = 'topology.kubernetes.io/zone';
const APART = {
  podAntiAffinity: {
    [REQUIRED]: [{ topologyKey: ZONE, labelSelector: { matchLabels: { app: 'db' } } }],
  },
};

const pool = fc.record({
  cpu: fc.integer({ min: 2, max: 6 }),
  zones: fc.subarray(['a', 'b'], { minLength: 1 }),
  isTainted: fc.boolean(),
  hasNode: fc.boolean(),
  maxNodes: fc.constantFrom(1, 2, undefined),
});
const cluster = fc.record({
  pools: fc.array(pool, { minLength: 1, maxLength: 3 }),
  agentCpu: fc.integer({ min: 0, max: 2 }),
  podCpu: fc.integer({ min: 1, max: 4 }),
  tolerates: fc.boolean(),
  keepsApart: fc.boolean(),
});

function objectsOf({ pools, agentCpu, podCpu, tolerates, keepsApart }) {
  const taintsOf = ({ isTainted }) => (isTainted ? [taint('dedicated')] : []);
  const declared = pools.map((each, index) => ({
    name: `pool-${index}`,
    allocatable: { cpu: `${each.cpu}` },
    requirements: [{ key: ZONE, operator: 'In', values: each.zones }],
    taints: taintsOf(each),
    maxNodes: each.maxNodes,
  }));
  const nodes = pools.map((each, index) =>
    member(`node-${index}`, `pool-${index}`, {
      labels: { [ZONE]: each.zones[0] },
      taints: taintsOf(each),
      allocatable: { cpu: `${each.cpu}` },
    }),
  );
  const everywhere = [{ operator: 'Exists' }];
  return [
    poolsFile(declared),
    ...nodes.filter((_, index) => pools[index].hasNode),
    member('other', 'other', { labels: { [ZONE]: 'a' } }),
    running('db-0', 'other', {}, { labels: { app: 'db' } }),
    workloadObject('DaemonSet', 'agent', { ...asking({ cpu: agentCpu }), tolerations: everywhere }),
    pending('p', {
      ...asking({ cpu: podCpu }),
      tolerations: tolerates ? everywhere : [],
      affinity: keepsApart ? APART : {},
    }),
  ];
}

test('a pool can add a node exactly when arithmetic says so, and a packing would add it', () => {
  const seen = { grows: 0, atLimit: 0, noHelp: 0 };
  const property = fc.property(cluster, (drawn) => {
    const view = viewOf(objectsOf(drawn));
    const snapshot = Snapshot.of(view);
    const { pod } = [...view.inventory.pods.values()].find(({ name }) => name === 'p');
    const group = { ...asAdmitted(pod, view.inventory), name: 'p', count: 1 };
    const growths = growthFor(group, snapshot);

    const expected = drawn.pools.map(({ cpu, zones, isTainted, hasNode, maxNodes }) => ({
      helps:
        drawn.agentCpu + drawn.podCpu <= cpu &&
        (drawn.tolerates || !isTainted) &&
        (!drawn.keepsApart || zones.includes('b')),
      isAtLimit: hasNode && maxNodes === 1,
    }));
    expect(growths).toMatchObject(expected);

    const scenario = Scenario.of(snapshot, [group]);
    const packing = new Packing(scenario);
    const added = scenario.templates(group).filter((each) => packing.nextNode(each, group));
    expect(new Set(growths.filter(canAddNode).map((growth) => growth.pool.name))).toEqual(
      new Set(added.map(({ headroom }) => headroom.pool.name)),
    );

    for (const { helps, isAtLimit, reasons } of growths) {
      expect(reasons.length === 0).toBe(helps);
      if (!helps) seen.noHelp++;
      else if (isAtLimit) seen.atLimit++;
      else seen.grows++;
    }
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
});
