import { randomObjects, scenarioOf } from './scenarios';
import { inAnyOrder, pendingBounds } from '../../../src/simulation/any-order/any-order';
import { Scenario } from '../../../src/simulation/scenario';
import { leastPending } from '../../../src/simulation/shortages';
import { Dice } from '../../support/dice';
import { sampleSize } from '../../support/sample';

const ROUNDS = sampleSize(200, 600);

/** How many of each group are left, in every state in which the filters let no more be bound. */
function everyEnding({ snapshot: start, groups }: Scenario) {
  const seen = new Set();
  const endingsFrom = (snapshot, left, bound) => {
    const key = [...bound].sort().join();
    if (seen.has(key)) return [];
    seen.add(key);
    const moves = groups.flatMap((group, index) =>
      snapshot.nodes
        .filter((node) => left[index] > 0 && snapshot.fit(group, node).verdict === 'yes')
        .map((node) => ({ group, index, node })),
    );
    if (moves.length === 0) return [left];
    return moves.flatMap(({ group, index, node }) => {
      const fork = snapshot.fork();
      fork.bind(group, group.name, node);
      const fewer = left.map((n, i) => n - Number(i === index));
      return endingsFrom(fork, fewer, [...bound, `${index}${node.name}`]);
    });
  };
  const counts = groups.map(({ count }) => count);
  return endingsFrom(start, counts, []);
}

test('the bounds hold for every choice that a scheduler could make, and the search finds the exact ones', () => {
  const dice = new Dice(6);
  const settledByBounds = { fits: 0, pending: 0, neither: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const scenario = scenarioOf(randomObjects(dice));
    const endings = everyEnding(scenario);
    const bounds = pendingBounds(scenario);
    const answer = inAnyOrder(scenario);
    scenario.groups.forEach((group, index) => {
      const exact = {
        least: Math.min(...endings.map((left) => left[index])),
        most: Math.max(...endings.map((left) => left[index])),
      };
      const { least, most } = bounds.get(group);
      const holds = least <= exact.least && most >= exact.most;
      expect({ round, holds, ...answer.pending.get(group) }).toEqual({
        round,
        holds: true,
        ...exact,
      });
      if (most === 0) settledByBounds.fits++;
      else settledByBounds[least > 0 ? 'pending' : 'neither']++;
    });
    const fewest = Math.min(...endings.map((left) => left.reduce((a, b) => a + b)));
    expect({ round, least: answer.leastPending }).toEqual({ round, least: fewest });
    expect(leastPending(scenario)).toBeLessThanOrEqual(fewest);
  }
  expect(Math.min(...Object.values(settledByBounds))).toBeGreaterThan(ROUNDS / 10);
});
