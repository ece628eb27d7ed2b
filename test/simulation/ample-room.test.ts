import { Dice, times } from '../support/dice';
import { contextOf, judge, randomApp } from '../support/random-apps';

test('leaving out the pods that have a node to spare changes no verdict', () => {
  const verdicts = times(500, (seed) => {
    const dice = new Dice(seed);
    const app = randomApp(dice, 'app');
    dice.pick(app.pools).maxNodes = dice.between(2, 9);
    for (const workload of app.workloads) {
      Object.assign(workload, { spread: undefined, near: undefined });
    }
    const { shortages, packing } = contextOf(app).app();
    return {
      isShortened: packing.scenario.groups.length < app.workloads.length,
      quick: shortages.length > 0,
      full: ((judge(app) as any).shortages ?? []).length > 0,
    };
  });
  expect(verdicts.filter(({ quick, full }) => quick !== full)).toEqual([]);
  expect(verdicts.filter(({ isShortened }) => isShortened).length).toBeGreaterThan(100);
  expect(verdicts.filter(({ isShortened, full }) => isShortened && full).length).toBeGreaterThan(
    10,
  );
});
