import fc from 'fast-check';
import { overloads } from '../../../src/simulation/bounds/overload';

const SUPPLIES = [0, 1, 2, 3];
const amount = fc.bigInt({ min: 0n, max: 6n });
const demand = fc.record({ amount, supplies: fc.subarray(SUPPLIES) });
const total = (amounts) => amounts.reduce((sum, each) => sum + each, 0n);

test('the overloads add up to the largest excess of any set of demands', () => {
  fc.assert(
    fc.property(
      fc.array(demand, { maxLength: 6 }),
      fc.tuple(...SUPPLIES.map(() => amount)),
      (demands, capacities) => {
        const excessOf = (some) => {
          const supplies = [...new Set<number>(some.flatMap((each) => each.supplies))];
          return (
            total(some.map((each) => each.amount)) -
            total(supplies.map((index) => capacities[index]))
          );
        };
        const subsets = demands.reduce(
          (sets, next) => [...sets, ...sets.map((set) => [...set, next])],
          [[]],
        );
        const largest = subsets.map(excessOf).reduce((a, b) => (a > b ? a : b));

        const found = overloads(demands, (index: number) => capacities[index]);
        expect(total(found.map(({ asked, offered }) => asked - offered))).toBe(largest);
        for (const overload of found) expect(excessOf(overload.demands)).toBeGreaterThan(0n);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
