import { setTimeout as sleep } from 'node:timers/promises';
import { drainWorld } from './drain-world';
import { isSettled, liveView, paste } from './support';
import { planChange } from '../../../src/operations/plan/plan';
import { Dice, times } from '../../support/dice';
import { changeFrom } from '../../support/plan';
import { sampleSize } from '../../support/sample';
import { Tally } from '../engine/tally';
import { isRunning, startKubelets } from '../fixes/scene';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const DRAINS = sampleSize(24, 100);
const CONTROLLERS = 'deployment,replicaset,statefulset,disruption,resourcequota,nodelifecycle';
/** The node lifecycle controller mirrors a cordon as a taint. It must not miss the kubelets. */
const NO_KUBELETS = ['--node-monitor-grace-period=1000h', '--node-startup-grace-period=1000h'];
/** kubectl asks again every five seconds when a budget refuses. */
const SAFE_TIMEOUT = '180s';
const UNSAFE_TIMEOUT = '7s';
/** The errors that say that harm will come, and not that it may. */
const CERTAIN = ['stays-pending', 'drain-blocked'];

const dice = new Dice(Number(process.env.PLAN_SEED ?? 14));
const worlds: any[] = times(DRAINS, (index) => drainWorld(dice, `d${index}`));
let plane, stopKubelets;

const errorsOf = ({ plan }) =>
  plan.findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
const isSafe = (world) => errorsOf(world).length === 0;
const podsOf = (pods, { metadata: { namespace, name } }) =>
  pods.filter(({ metadata }) => metadata.namespace === namespace && metadata.labels.app === name);

/** The pods, once all have been judged, the budgets agree, and nothing has changed for a while. */
async function podsAtRest() {
  let last;
  const probe = async () => {
    await sleep(1500);
    const pods = await plane.api.list('/api/v1/pods');
    const budgets = await plane.api.list('/apis/policy/v1/poddisruptionbudgets');
    const quotas = await plane.api.list('/api/v1/resourcequotas');
    const state = String([...pods, ...quotas].map(({ metadata }) => metadata.resourceVersion));
    const isUnchanged = state === last;
    last = state;
    const isCounted = (budget) =>
      budget.status.currentHealthy === podsOf(pods, budget).filter(isRunning).length;
    const areCounted = budgets.every(isCounted) && quotas.every(({ status }) => status.used);
    return isUnchanged && pods.every(isSettled) && areCounted && pods;
  };
  return until('the pods to come to rest', probe, 300);
}

/** How many pods of each workload run on the nodes that stay. */
function runningIn({ workloads }, pods, without = []) {
  const kept = pods.filter((pod) => isRunning(pod) && !without.includes(pod.spec.nodeName));
  return workloads.map((workload) => podsOf(kept, workload).length);
}

/** A workload that lacked a pod before the drain has to get back only those that it had. */
function isWhole(world, pods) {
  return runningIn(world, pods, world.drained).every((count, i) => count >= world.before[i]);
}

async function drain(world) {
  const timeout = isSafe(world) ? SAFE_TIMEOUT : UNSAFE_TIMEOUT;
  const lines = world.plan.commands.do.map((line) => `${line} --timeout=${timeout}`);
  world.result = await paste(plane, lines).done;
}

beforeAll(async () => {
  plane = await ControlPlane.start({ controllers: CONTROLLERS, controllerFlags: NO_KUBELETS });
  stopKubelets = startKubelets(plane);
  await inParallel(worlds, async ({ setting }) => {
    for (const object of setting) await plane.api.create(object);
  });
  const workloads = worlds.flatMap((world) => world.workloads);
  await inParallel(workloads, (workload) => plane.api.create(workload));
  await until('every controller to start', async () => {
    const pods = await plane.api.list('/api/v1/pods');
    return workloads.every((workload) => podsOf(pods, workload).length > 0);
  });
  await podsAtRest();
  await inParallel(worlds, async ({ quota, deletedClass }) => {
    if (quota) await plane.api.create(quota);
    if (!deletedClass) return;
    await plane.api.request('DELETE', `/apis/scheduling.k8s.io/v1/priorityclasses/${deletedClass}`);
  });
  const pods = await podsAtRest();
  const view = await liveView(plane);
  for (const world of worlds) {
    world.before = runningIn(world, pods);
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
  // A controller that a quota has refused once tries again only after a while.
  const areSafeOnesWhole = async () => {
    const now = await plane.api.list('/api/v1/pods');
    return safe.every((world) => isWhole(world, now));
  };
  await until('the replacements', areSafeOnesWhole, 90, 1000).catch(() => undefined);
  const pods = await podsAtRest();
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
