/** How each controller replaces its pods once their template has changed. */
import { FixRequest, podsOf, waitingPods } from './fix';
import { ClusterPod, isFinished, ordinalOf } from '../model/cluster-pod';
import { minBy, sortBy } from '../model/collections';
import { Json } from '../model/json';
import { mayBeUnavailable } from '../model/rollout';
import { UpdateStrategy, Workload } from '../model/workload';

export interface Turnover {
  /** What has to change in the workload's spec, besides the template. */
  readonly spec: Json;
  /** The controller leaves the Pending pods as they are, until someone deletes them. */
  readonly needsDelete: boolean;
  /** The pods that go before the first new one is made, and so give back their share of a quota. */
  readonly leaving: readonly ClusterPod[];
  /** The running pods that are replaced too. */
  readonly restarted: readonly ClusterPod[];
  /** How many new pods must run before the first of those may go. */
  readonly newPodsFirst: number;
  /** How many of the workload's replicas may be down at once while they are replaced. */
  readonly mostDown: number;
  readonly cautions: readonly string[];
}

const NOTHING_ELSE = {
  spec: {},
  needsDelete: false,
  restarted: [],
  newPodsFirst: 0,
  mostDown: 1,
  cautions: [],
};

const UNSEEN = 'the StatefulSet was not seen, and a partition or an operator would defeat this';

/** For a workload of which only the pods were seen. */
const DEFAULT_ROLLOUT = { maxSurge: '25%', maxUnavailable: '25%' };
const DEFAULT_STRATEGY = { onDelete: false, partition: 0, firstOrdinal: 0, isOrdered: false };

/** Undefined for a workload whose template is immutable, or lies where we do not know. */
export function turnoverOf(workload: Workload, request: FixRequest): Turnover | undefined {
  const { kind, updateStrategy = DEFAULT_STRATEGY } = workload;
  const waiting = waitingPods(request);
  const pods = activePodsOf(workload, request);
  const byHand = { ...NOTHING_ELSE, needsDelete: true, leaving: waiting };
  switch (kind) {
    case 'Deployment':
      return ofDeployment(workload, pods);
    case 'DaemonSet':
      if (updateStrategy.onDelete) return byHand;
      return { ...byHand, needsDelete: false, restarted: pods.filter(isRunning) };
    case 'StatefulSet': {
      const turnover = ofStatefulSet(updateStrategy, waiting, pods);
      return workload.admitted ? { ...turnover, cautions: [UNSEEN] } : turnover;
    }
    case 'ReplicaSet':
    case 'ReplicationController':
      return byHand;
    default:
      return undefined;
  }
}

/**
 * The same Deployment, made to end a Pending pod before it makes a new one.
 * @param why it cannot make the new one first
 */
export function withoutSurge(workload: Workload, why: string, request: FixRequest): Turnover {
  const pods = activePodsOf(workload, request);
  // Replicas that were never made count as unavailable, and are the first to be given up.
  const maxUnavailable = Math.max(workload.replicas - pods.length, 0) + 1;
  const rollout = { maxSurge: 0, maxUnavailable };
  return {
    ...ofDeployment({ ...workload, rollout }, pods),
    spec: { strategy: { rollingUpdate: rollout } },
    cautions: [`${why}, so the patch also sets maxSurge 0 and maxUnavailable ${maxUnavailable}`],
  };
}

export function isRunning(pod: ClusterPod): boolean {
  return pod.node !== undefined && !pod.terminating && !isFinished(pod);
}

function ofDeployment(workload: Workload, pods: readonly ClusterPod[]): Turnover {
  const restarted = pods.filter(isRunning);
  if (!workload.rollout && !workload.admitted) {
    const cautions = restarted.length > 0 ? ['its Recreate strategy stops them all first'] : [];
    return { ...NOTHING_ELSE, leaving: pods, restarted, mostDown: workload.replicas, cautions };
  }
  const replicas = workload.admitted ? pods.length : workload.replicas;
  const mustStay = replicas - mayBeUnavailable(workload.rollout ?? DEFAULT_ROLLOUT, replicas);
  const pendingFirst = sortBy(pods, (pod) => Number(isRunning(pod)));
  return {
    ...NOTHING_ELSE,
    leaving: pendingFirst.slice(0, Math.max(pods.length - mustStay, 0)),
    restarted,
    mostDown: replicas - mustStay,
    newPodsFirst: Math.max(mustStay - restarted.length + 1, 0),
  };
}

function ofStatefulSet(
  strategy: UpdateStrategy,
  waiting: readonly ClusterPod[],
  pods: readonly ClusterPod[],
): Turnover {
  const { onDelete, partition, firstOrdinal, isOrdered } = strategy;
  const indexOf = (pod: ClusterPod): number => ordinalOf(pod) - firstOrdinal;
  const first = minBy(waiting, indexOf)!;
  const holdsItUp = pods.find((pod) => indexOf(pod) < indexOf(first) && !pod.ready);
  const cautions =
    isOrdered && holdsItUp
      ? [`${first.name} is made again only once ${holdsItUp.name} is ready`]
      : [];
  const turnover = { ...NOTHING_ELSE, needsDelete: true, leaving: waiting, cautions };
  if (onDelete) return turnover;

  const lowered = Math.min(partition ?? 0, indexOf(first));
  const restarted = pods.filter((pod) => isRunning(pod) && indexOf(pod) >= lowered);
  if (lowered === partition) return { ...turnover, restarted };
  const heldBack =
    partition === undefined
      ? `with no partition ${first.name} keeps the old template, so the patch sets one of 0`
      : `its partition of ${partition} keeps ${first.name} on the old template, so the patch ` +
        `lowers it to ${lowered}, which also lets out any change that it held back`;
  return {
    ...turnover,
    spec: { updateStrategy: { rollingUpdate: { partition: lowered } } },
    restarted,
    cautions: [heldBack, ...cautions],
  };
}

function activePodsOf(workload: Workload, { view }: FixRequest): ClusterPod[] {
  return podsOf(workload, view).filter((pod) => !pod.terminating && !isFinished(pod));
}
