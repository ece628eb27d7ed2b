/** Many worlds of `drainWorld` on one control plane, and how to tell whether each is whole. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isSettled } from './support';
import { isRunning } from '../fixes/scene';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const CONTROLLERS = 'deployment,replicaset,statefulset,disruption,resourcequota,nodelifecycle';
/** The node lifecycle controller mirrors a cordon as a taint. It must not miss the kubelets. */
const NO_KUBELETS = ['--node-monitor-grace-period=1000h', '--node-startup-grace-period=1000h'];
/** A quota that has miscounted in a race is otherwise corrected only after five minutes. */
const RECOUNT_QUOTAS = '--resource-quota-sync-period=5s';
/** kubectl asks again every five seconds when a budget refuses. */
export const SAFE_TIMEOUT = '180s';
export const UNSAFE_TIMEOUT = '7s';
/** The errors that say that harm will come, and not that it may. */
export const CERTAIN = ['stays-pending', 'drain-blocked'];

export const errorsOf = ({ plan }) =>
  plan.findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
export const isSafe = (world) => errorsOf(world).length === 0;
const podsOf = (pods, { metadata: { namespace, name } }) =>
  pods.filter(({ metadata }) => metadata.namespace === namespace && metadata.labels.app === name);

/** The pods, once all have been judged, the budgets agree, and nothing has changed for a while. */
export async function podsAtRest(plane) {
  let last;
  const probe = async () => {
    await sleep(1500);
    const pods = await plane.api.list('/api/v1/pods');
    const budgets = await plane.api.list('/apis/policy/v1/poddisruptionbudgets');
    const quotas = await plane.api.list('/api/v1/resourcequotas');
    const state = String([...pods, ...quotas].map(({ metadata }) => metadata.resourceVersion));
    const isUnchanged = state === last;
    last = state;
    // A budget can take a StatefulSet's new pod for the evicted one, for two minutes.
    const isCounted = (budget) =>
      budget.status.disruptedPods !== undefined ||
      budget.status.currentHealthy === podsOf(pods, budget).filter(isRunning).length;
    const areCounted = budgets.every(isCounted) && quotas.every(({ status }) => status.used);
    return isUnchanged && pods.every(isSettled) && areCounted && pods;
  };
  return until('the pods to come to rest', probe, 300);
}

/** How many pods of each workload run on the nodes that stay. */
export function runningIn({ workloads }, pods, without: string[] = []) {
  const kept = pods.filter((pod) => isRunning(pod) && !without.includes(pod.spec.nodeName));
  return workloads.map((workload) => podsOf(kept, workload).length);
}

/** A workload that lacked a pod before the drain has to get back only those that it had. */
export function isWhole(world, pods) {
  return runningIn(world, pods, world.drained).every((count, i) => count >= world.before[i]);
}

/** Whether a world gets its pods back. */
export function becomesWhole(plane, world) {
  const probe = async () => {
    if (isWhole(world, await plane.api.list(`/api/v1/namespaces/${world.name}/pods`))) return true;
    if (world.quota) await endBackOff(plane, world.name);
    return false;
  };
  return until('the replacements', probe, 90, 2000).catch(() => false);
}

/** A controller that a quota has refused waits ever longer to try again, unless its object changes. */
async function endBackOff(plane, namespace) {
  const touch = { metadata: { annotations: { at: String(Date.now()) } } };
  for (const plural of ['replicasets', 'statefulsets']) {
    const collection = `/apis/apps/v1/namespaces/${namespace}/${plural}`;
    for (const { metadata } of await plane.api.list(collection)) {
      await plane.api.request('PATCH', `${collection}/${metadata.name}`, touch);
    }
  }
}

export function startPlane() {
  return ControlPlane.start({
    controllers: CONTROLLERS,
    controllerFlags: [...NO_KUBELETS, RECOUNT_QUOTAS],
  });
}

/** Gives each world `before`: how many pods of each workload then run. */
export async function populate(plane, worlds) {
  await inParallel(worlds, async ({ setting }) => {
    for (const object of setting) await plane.api.create(object);
  });
  const workloads = worlds.flatMap((world) => world.workloads);
  await inParallel(workloads, (workload) => plane.api.create(workload));
  await until('every controller to start', async () => {
    const pods = await plane.api.list('/api/v1/pods');
    return workloads.every((workload) => podsOf(pods, workload).length > 0);
  });
  await podsAtRest(plane);
  await inParallel(worlds, async ({ quota, deletedClass }) => {
    if (quota) await plane.api.create(quota);
    if (!deletedClass) return;
    await plane.api.request('DELETE', `/apis/scheduling.k8s.io/v1/priorityclasses/${deletedClass}`);
  });
  const pods = await podsAtRest(plane);
  for (const world of worlds) world.before = runningIn(world, pods);
}
