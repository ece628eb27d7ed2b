import {
  becomesWhole,
  CERTAIN,
  errorsOf,
  isSafe,
  isWhole,
  podsAtRest,
  populate,
  runningIn,
  SAFE_TIMEOUT,
  startPlane,
  UNSAFE_TIMEOUT,
} from './drain-scene';
import { drainWorld } from './drain-world';
import { liveView, paste } from './support';
import { planChange } from '../../../src/operations/plan/plan';
import { Dice, times } from '../../support/dice';
import { changeFrom } from '../../support/plan';
import { sampleSize } from '../../support/sample';
import { Tally } from '../engine/tally';
import { startKubelets } from '../fixes/scene';
import { inParallel } from '../support/wait';

const DRAINS = sampleSize(24, 100);

const dice = new Dice(Number(process.env.PLAN_SEED ?? 14));
const worlds: any[] = times(DRAINS, (index) => drainWorld(dice, `d${index}`));
let plane, stopKubelets;

async function drain(world) {
  const timeout = isSafe(world) ? SAFE_TIMEOUT : UNSAFE_TIMEOUT;
  const lines = world.plan.commands.do.map((line) => `${line} --timeout=${timeout}`);
  world.result = await paste(plane, lines).done;
}

beforeAll(async () => {
  plane = await startPlane();
  stopKubelets = startKubelets(plane);
  await populate(plane, worlds);
  const view = await liveView(plane);
  for (const world of worlds) {
    world.plan = planChange(view, changeFrom(['drain', ...world.drained]));
  }
});
afterAll(async () => {
  await stopKubelets?.();
  await plane?.stop();
});

test('a drain that the plan calls safe ends with every workload whole', async () => {
  const safe = worlds.filter(isSafe);
  const unsafe = worlds.filter((world) => !isSafe(world));
  await inParallel(worlds, drain, 24);
  await inParallel(safe, (world) => becomesWhole(plane, world));
  const pods = await podsAtRest(plane);
  const wentWell = (world) => world.result.status === 0 && isWhole(world, pods);
  const report = (world) => ({
    ...world,
    setting: undefined,
    after: runningIn(world, pods, world.drained),
  });

  const tally = new Tally();
  for (const world of worlds) {
    tally.add(`${isSafe(world) ? 'safe' : 'not safe'} and ${wentWell(world) ? 'whole' : 'harmed'}`);
    for (const rule of errorsOf(world)) tally.add(rule);
    if (isSafe(world) && world.plan.pods.length > 0) tally.add('safe with pods to move');
  }
  tally.print(`${DRAINS} drains`);

  expect(
    safe.filter((world) => !wentWell(world)).map((world) => JSON.stringify(report(world))),
  ).toEqual([]);
  const doomed = unsafe.filter((world) => errorsOf(world).some((rule) => CERTAIN.includes(rule)));
  expect(doomed.filter(wentWell).map((world) => JSON.stringify(report(world)))).toEqual([]);
  expect(tally.scarce(['safe with pods to move', 'not safe and harmed'], DRAINS / 5)).toEqual([]);
});
