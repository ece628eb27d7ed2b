/** How far a fix goes: how many of the pods that wait it frees, and what becomes of the others. */
import { FixRequest, pinnedNodeName, waitingPods } from './fix';
import { Turnover } from './turnover';
import { covers, healthyPodsWanted } from '../model/budget';
import { ClusterPod } from '../model/cluster-pod';
import { groupBy } from '../model/collections';
import { Host } from '../model/host';
import { count } from '../model/text';
import { AdmittedPod } from '../scheduling/admission/admit';
import { packFrom } from '../simulation/pack';
import { Packing } from '../simulation/packing';
import { Scenario } from '../simulation/scenario';
import { Snapshot } from '../simulation/snapshot';

/** A cluster once a fix is made, in which one pod is known to fit. */
export interface Fixed {
  readonly fork: Snapshot;
  /** The pod that then asks for a node. */
  readonly next: AdmittedPod;
  /** The node that it fits. Absent when it waits for a new one. */
  readonly node?: Host;
  /** Absent when the pods that wait stay as they are. */
  readonly turnover?: Turnover;
  /** How many such pods the quotas admit, once those that wait have gone. */
  readonly mostAdmitted?: number;
}

/** What a fix does besides freeing a pod, and what it leaves undone. */
export function sideEffects(fixed: Fixed, request: FixRequest): string[] {
  const { restarted = [], newPodsFirst = 0, mostDown = 0 } = fixed.turnover ?? {};
  const running = count(restarted.length, 'running pod');
  const restart =
    restarted.length > 0
      ? [`this also restarts ${running}`, ...budgetsIgnored(mostDown, request)]
      : [];
  // Each pod of a DaemonSet has its own node, where the trial has judged it.
  if (pinnedNodeName(request.subject) !== undefined) return restart;

  const waiting = waitingPods(request).length;
  const wanted = Math.min(Math.max(waiting, newPodsFirst), fixed.mostAdmitted ?? Infinity);
  const beside = podsPlaced(wanted, fixed);
  if (restarted.length === 0) return freesOnly(beside, waiting);
  if (beside < newPodsFirst) {
    const stalls = `the rollout then has no room to go on, and leaves ${running} on the old template`;
    return [...freesOnly(beside, waiting), stalls];
  }
  if (beside >= waiting) return restart;

  const emptied = { ...fixed, fork: without(restarted, fixed.fork) };
  const inTheEnd = podsPlaced(waiting + restarted.length, emptied) - restarted.length;
  return [...freesOnly(Math.max(beside, inTheEnd), waiting), ...restart];
}

/** A caution for each budget that allows fewer pods to be down than a rollout takes down. */
export function budgetsIgnored(mostDown: number, { subject, view }: FixRequest): string[] {
  const budgets = view.inventory.budgets.filter((budget) => covers(budget, subject.admitted.pod));
  const broken = budgets.filter((budget) => {
    const pods = budget.expectedPods ?? subject.workload!.replicas;
    return pods - mostDown < healthyPodsWanted(budget, pods);
  });
  return broken.map(
    ({ namespace, name }) => `that breaks the budget ${namespace}/${name}, which a rollout ignores`,
  );
}

export function freesOnly(freed: number, waiting: number): string[] {
  return freed < waiting ? [`this frees only ${freed} of the ${waiting} pods`] : [];
}

/** A fork in which these pods have gone. */
export function without(pods: readonly ClusterPod[], snapshot: Snapshot): Snapshot {
  const fork = snapshot.fork();
  for (const [name, onNode] of groupBy(pods, ({ node }) => node)) {
    if (name === undefined || !fork.base.nodesByName.has(name)) continue;
    fork.evict(fork.node(name), (bound) =>
      onNode.some((pod) => pod.name === bound.name && pod.namespace === bound.pod.namespace),
    );
  }
  return fork;
}

/** How many of so many pods find a node. */
export function podsPlaced(wanted: number, { fork, next, node }: Fixed): number {
  if (wanted <= 1) return wanted;
  const group = { ...next, name: 'the fixed pod', count: wanted };
  const scenario = Scenario.of(fork, [group]);
  let packing = new Packing(node ? scenario.withoutGrowth() : scenario);
  for (let before = -1; before < packing.bindings.length;) {
    before = packing.bindings.length;
    // A scenario picks among the nodes as they were, so it passes over one that the fix has edited.
    const onNode = node ? Math.min(packing.roomOn(group, node), packing.pendingOf(group)) : 0;
    if (node && onNode > 0) packing.bind(group, node, onNode);
    packing = packFrom(packing);
  }
  // The trial has placed one, if only by preemption, which a packing never counts on.
  return Math.max(wanted - packing.pendingCount, 1);
}
