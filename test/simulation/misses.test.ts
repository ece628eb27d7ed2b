import * as fc from 'fast-check';
import { asAdmitted } from '../../src/scheduling/admission/admit';
import { isReachable } from '../../src/scheduling/reason';
import { firstNames, groupMisses, nodeCount, reasonsKey } from '../../src/simulation/misses';
import { Snapshot } from '../../src/simulation/snapshot';
import { usableRoom } from '../../src/simulation/usable-room';
import { member, pending, running, viewOf } from '../operations/support';
import { asking, requiring } from '../support/objects';

const HOSTNAME = 'kubernetes.io/hostname';
const GIBIBYTE = 2n ** 30n * 1000n;

const amount = (min) => fc.integer({ min, max: 6 });
const node = fc.record({ size: amount(1), cpu: amount(0), memory: amount(0) });
const pod = fc.record({ cpu: amount(1), memory: amount(1), avoids: fc.nat(20) });
const cluster = fc.record({
  nodes: fc.array(node, { minLength: 2, maxLength: 14, size: 'max' }),
  pods: fc.array(pod, { minLength: 1, maxLength: 5 }),
});

const requests = ({ cpu, memory }) => asking({ cpu, memory: `${memory}Gi` });

/** Runs `check` on each pod of many clusters. The pods of one cluster share its indexes. */
function forEachPod(check) {
  const property = fc.property(cluster, ({ nodes, pods }) => {
    const view = viewOf([
      ...nodes.flatMap((each, index) => [
        member(`n${index}`, 'general', {
          labels: { [HOSTNAME]: `n${index}` },
          allocatable: { cpu: `${each.size}`, memory: '6Gi' },
        }),
        running(`r${index}`, `n${index}`, requests(each)),
      ]),
      ...pods.map((each, index) =>
        pending(`p${index}`, {
          ...requests(each),
          ...requiring([{ key: HOSTNAME, operator: 'NotIn', values: [`n${each.avoids}`] }]),
        }),
      ),
    ]);
    const snapshot = Snapshot.of(view);
    for (const [index, drawn] of pods.entries()) {
      const actual = [...view.inventory.pods.values()].find(({ name }) => name === `p${index}`);
      const usable = nodes.filter((_, position) => position !== drawn.avoids);
      check(asAdmitted(actual.pod, view.inventory), snapshot, usable);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 100 });
}

test('the groups hold each node that refuses a pod, under the reasons that it gives alone', () => {
  forEachPod((admitted, snapshot) => {
    const refusing = snapshot.nodes.filter((host) => !isReachable(snapshot.fit(admitted, host)));
    const misses = groupMisses(snapshot.fits(admitted).filter((fit) => !isReachable(fit)));
    const names = misses.flatMap(({ classes }) => firstNames(classes, nodeCount(classes)));
    expect(names.sort()).toEqual(refusing.map(({ name }) => name).sort());
    for (const { classes, reasons } of misses) {
      for (const host of classes.flatMap(({ hosts }) => hosts)) {
        expect(reasonsKey(snapshot.fit(admitted, host).reasons)).toBe(reasonsKey(reasons));
      }
    }
  });
});

test('a group that lacks one resource is led by the node with most of it', () => {
  let groups = 0;
  forEachPod((admitted, snapshot) => {
    const freeOn = (host) => Number(snapshot.fit(admitted, host).reasons[0].free);
    for (const { host, classes, reasons } of groupMisses(snapshot.fits(admitted))) {
      if (reasons.length !== 1 || reasons[0].kind !== 'resource') continue;
      expect(freeOn(host)).toBe(Math.max(...classes.flatMap(({ hosts }) => hosts).map(freeOn)));
      groups++;
    }
  });
  expect(groups).toBeGreaterThan(200);
});

test('the usable room is that of the nodes which the pod does not avoid', () => {
  forEachPod((admitted, snapshot, usable) => {
    const free = usable.map(({ memory }) => 6 - memory);
    expect(usableRoom(admitted, 'memory', snapshot)).toEqual({
      nodes: usable.length,
      totalFree: BigInt(free.reduce((a, b) => a + b)) * GIBIBYTE,
      mostFree: BigInt(Math.max(...free)) * GIBIBYTE,
      mostAllocatable: 6n * GIBIBYTE,
    });
  });
});
