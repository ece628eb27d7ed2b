/**
 * Whether a pod could get a node by evicting others.
 *
 * The scheduler tries one node at a time: it removes every pod of lower priority from that node,
 * and runs its filters again. It may then spare some of them, but only if the pod still fits, so
 * this first trial decides whether it preempts at all.
 */
import { totalLoad } from './base-cluster';
import { PodGroup } from './pod-group';
import { Scenario } from './scenario';
import { Snapshot } from './snapshot';
import { getOrCreate } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { CRITICAL_PRIORITY, priorityOf } from '../scheduling/admission/priority';
import { Load, roomFor } from '../scheduling/load';
import { BoundPod } from '../scheduling/neighbours';
import { isLiftable, Reason } from '../scheduling/reason';

export class Preemption {
  /** By priority: the nodes with a pod below it, and the load of the pods that would stay. */
  private readonly loadsKept = new Map<number, Map<Host, Load>>();

  constructor(private readonly scenario: Scenario) {}

  public isPossibleFor(group: PodGroup): boolean {
    const { scenario } = this;
    const { snapshot } = scenario;
    const { nodes } = scenario.feasibleNodes(group);
    if (nodes.length === 0 || !mayPreempt(group.pod)) return false;
    const priority = priorityOf(group);
    const loadsKept = getOrCreate(this.loadsKept, priority, () => loadsFrom(priority, snapshot));
    if (loadsKept.size === 0) return false;

    const isVictim = (bound: BoundPod): boolean => priorityOf(bound) < priority;
    const victimsInTheWay = neighboursOf(group.pod, snapshot).filter(isVictim);
    const nodesOfThose = new Set(victimsInTheWay.map(({ nodeName }) => nodeName));
    const mayBeLifted = scenario.mayBeLifted(group);
    const mayGo = (reason: Reason): boolean => mayBeLifted && isLiftable(reason);

    return nodes.some((node) => {
      const load = loadsKept.get(node);
      if (!load || roomFor(group.footprint, node, load).pods === 0) return false;
      // A fork must count the pod's neighbours anew, so it is made only where they change.
      const after = nodesOfThose.has(node.name) ? without(isVictim, node, snapshot) : snapshot;
      return after.neighbourReasons(group, node).every(mayGo);
    });
  }
}

export function mayPreempt(pod: Pod): boolean {
  if (pod.nodeName !== undefined) return priorityOf({ pod }) >= CRITICAL_PRIORITY;
  return !pod.neverPreempts;
}

/** For each node with a pod below this priority, the load of those that would stay. */
export function loadsFrom(priority: number, snapshot: Snapshot): Map<Host, Load> {
  const loads = new Map<Host, Load>();
  for (const node of snapshot.nodes) {
    const pods = snapshot.podsOn(node);
    const kept = pods.filter((bound) => priorityOf(bound) >= priority);
    if (kept.length < pods.length) loads.set(node, totalLoad(kept));
  }
  return loads;
}

/** At least every pod that the affinity and spread filters count for this one. */
export function neighboursOf(pod: Pod, snapshot: Snapshot): BoundPod[] {
  const terms = [...pod.affinity, ...pod.antiAffinity, ...pod.spread];
  const selected = terms.flatMap(({ selector }) => snapshot.podsMatching(selector));
  return [...selected, ...snapshot.podsAvoiding(pod.labels)];
}

export function without(
  isVictim: (bound: BoundPod) => boolean,
  node: Host,
  snapshot: Snapshot,
): Snapshot {
  const fork = snapshot.fork();
  fork.evict(node, isVictim);
  return fork;
}
