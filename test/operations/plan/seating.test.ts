import { Inventory } from '../../../src/model/inventory';
import { boundsOf } from '../../../src/operations/plan/bounds';
import { Floor } from '../../../src/operations/plan/floor';
import { Rivals } from '../../../src/operations/plan/rivals';
import { seat } from '../../../src/operations/plan/seating';
import { asAdmitted } from '../../../src/scheduling/admission/admit';
import { Snapshot } from '../../../src/simulation/snapshot';
import { Dice, times } from '../../support/dice';
import { nodeObject, workloadObject } from '../../support/objects';
import { apart, evenly, runningPod } from '../../support/plan';

const ROUNDS = Number(process.env.PLAN_ROUNDS ?? 600);

function randomFloor(dice) {
  const inventory = new Inventory();
  const apps = times(dice.between(1, 3), (index) => `app${index}`);
  const nodes = dice.list(2, 4, (index) =>
    nodeObject(`n${index}`, {
      labels: { ...dice.record({ zone: ['x', 'y'] }, 0.9), ...dice.record({ disk: ['ssd'] }, 0.6) },
      allocatable: {
        cpu: String(dice.between(1, 7)),
        memory: `${dice.between(1, 7)}Gi`,
        pods: dice.pick(['2', '110', '110']),
      },
    }),
  );
  const key = () => dice.pick(['zone', 'kubernetes.io/hostname']);
  const near = (app) => ({ affinity: { podAffinity: apart(app, key()).affinity.podAntiAffinity } });
  const spec = (app) => ({
    containers: [
      {
        name: 'main',
        image: 'app',
        resources: {
          requests: dice.record({ cpu: ['1', '2', '3'], memory: ['1Gi', '2Gi', '3Gi'] }, 0.7),
        },
        ports: dice.maybe(0.15, () => [{ containerPort: 80, hostPort: 80 }]),
      },
    ],
    nodeSelector: dice.record({ disk: ['ssd'] }, 0.25),
    ...dice.pick([
      {},
      {},
      {},
      apart(dice.pick(apps), key()),
      evenly(app, key()),
      evenly(dice.pick(apps), key()),
      near(dice.pick(apps)),
    ]),
  });
  const residents = dice.list(0, 2, (index) =>
    runningPod(
      `p${index}`,
      dice.pick(nodes).metadata.name,
      {},
      { labels: { app: dice.pick(apps) } },
    ),
  );
  [
    ...nodes,
    ...residents,
    ...apps.map((app) => workloadObject('ReplicaSet', app, spec(app))),
  ].forEach((object) => inventory.add(object));
  const state = Snapshot.of(inventory);
  return new Floor(
    state,
    inventory.workloads.map(({ pod }) => ({
      candidate: asAdmitted(pod, inventory),
      count: dice.between(1, 2),
    })),
    [],
  );
}

/** How many of each batch are left, in every state in which the engine can bind no more. */
function everyEnding(
  { state, batches }: any,
  left = batches.map(({ count }) => count),
  seated = [],
  seen = new Set(),
) {
  const key = [...seated].sort().join();
  if (seen.has(key)) return [];
  seen.add(key);
  const moves = batches.flatMap(({ candidate }, index) =>
    left[index] === 0
      ? []
      : state
          .fits(candidate)
          .filter(({ verdict }) => verdict === 'yes')
          .map(({ node }) => ({ index, node })),
  );
  return moves.length === 0
    ? [left]
    : moves.flatMap(({ index, node }) => {
        const resident = state.bind(batches[index].candidate.pod, node);
        const endings = everyEnding(
          { state, batches },
          left.map((n, i) => n - Number(i === index)),
          [...seated, `${index}${node.name}`],
          seen,
        );
        state.unbind(resident);
        return endings;
      });
}

test('the bounds hold for every choice that a scheduler could make, and the search finds the exact ones', () => {
  const dice = new Dice(6);
  const settledByBounds = { fits: 0, pending: 0, neither: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const floor = randomFloor(dice);
    const endings = everyEnding(floor);
    const seating = seat(floor, () => true);
    floor.batches.forEach((batch, index) => {
      const exact = {
        least: Math.min(...endings.map((left) => left[index])),
        most: Math.max(...endings.map((left) => left[index])),
      };
      const { least, most } = boundsOf(batch, floor, new Rivals(floor));
      expect({
        round,
        holds: least <= exact.least && most >= exact.most,
        ...seating.stranded.get(batch),
      }).toEqual({ round, holds: true, ...exact });
      settledByBounds[most === 0 ? 'fits' : least > 0 ? 'pending' : 'neither']++;
    });
    expect({ round, least: seating.least }).toEqual({
      round,
      least: Math.min(...endings.map((left) => left.reduce((a, b) => a + b))),
    });
  }
  expect(Math.min(...Object.values(settledByBounds))).toBeGreaterThan(ROUNDS / 10);
});
