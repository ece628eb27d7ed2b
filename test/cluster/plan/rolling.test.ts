import {
  becomesWhole,
  CERTAIN,
  errorsOf,
  isWhole,
  podsAtRest,
  populate,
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

const UPGRADES = sampleSize(6, 40);
const PACES = ['--surge=1', '--max-unavailable=1', '--surge=1 --max-unavailable=1'];

const dice = new Dice(Number(process.env.PLAN_SEED ?? 15));
const worlds: any[] = times(UPGRADES, (index) => drainWorld(dice, `r${index}`));
let plane, stopKubelets;

/** Adds a node like this one, with its CSINode. */
async function addTwin({ setting }, node) {
  for (const object of setting.filter(({ metadata }) => metadata.name === node)) {
    await plane.api.create(JSON.parse(JSON.stringify(object).replaceAll(node, `${node}-new`)));
  }
}

async function drain(world, { nodes, commands }, timeout) {
  for (const node of nodes.slice(0, world.plan.rolling.surge)) await addTwin(world, node);
  world.drained = nodes;
  const lines = commands.map((line) => `${line} --timeout=${timeout}`);
  world.isDrained = (await paste(plane, lines).done).status === 0;
}

/** Does what a cloud would, up to the first step that does not pass. It starts that one if doomed. */
async function upgrade(world) {
  const { steps, surge } = world.plan.rolling;
  for (const step of steps) {
    world.isDoomed =
      step.outcome === 'fails' && errorsOf(world).some((rule) => CERTAIN.includes(rule));
    if (world.isDoomed) await drain(world, step, UNSAFE_TIMEOUT);
    if (step.outcome !== 'passes') return;

    await drain(world, step, SAFE_TIMEOUT);
    const isWell = world.isDrained && (await becomesWhole(plane, world));
    world.passed.push(isWell);
    if (!isWell) return;
    for (const node of step.nodes) await plane.api.request('DELETE', `/api/v1/nodes/${node}`);
    for (const node of step.nodes.slice(surge)) await addTwin(world, node);
  }
}

beforeAll(async () => {
  plane = await startPlane();
  stopKubelets = startKubelets(plane);
  await populate(plane, worlds);
  const view = await liveView(plane);
  for (const [index, world] of worlds.entries()) {
    const pace = PACES[index % PACES.length];
    world.plan = planChange(view, changeFrom(`drain -l cluster=${world.name} ${pace}`));
    world.passed = [];
  }
});
afterAll(async () => {
  await stopKubelets?.();
  await plane?.stop();
});

test('each step that passes leaves every workload whole, and one that fails does not', async () => {
  await inParallel(worlds, upgrade, 20);
  const pods = await podsAtRest(plane);
  const report = (world) => JSON.stringify({ ...world, setting: undefined });

  const tally = new Tally();
  for (const { plan, passed, isDoomed } of worlds) {
    for (const isWell of passed) tally.add(isWell ? 'steps that passed' : 'steps that did harm');
    if (passed.length === plan.rolling.steps.length) tally.add('whole upgrades');
    else tally.add(isDoomed ? 'doomed upgrades' : 'other upgrades');
  }
  tally.print(`${UPGRADES} upgrades`);

  expect(worlds.filter(({ passed }) => passed.includes(false)).map(report)).toEqual([]);
  const spared = worlds.filter(
    (world) => world.isDoomed && world.isDrained && isWhole(world, pods),
  );
  expect(spared.map(report)).toEqual([]);
  expect(tally.scarce(['whole upgrades', 'doomed upgrades'], UPGRADES / 6)).toEqual([]);
});
