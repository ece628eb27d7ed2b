/** Whether a pod would fit once the pods that are being deleted have gone. */
import { Snapshot } from './snapshot';
import { groupBy, memoized } from '../model/collections';
import { Host } from '../model/host';
import { AdmittedPod } from '../scheduling/admission/admit';
import { BoundPod } from '../scheduling/neighbours';
import { isReachable, reasonsOfKind } from '../scheduling/reason';

/** A node that would take a pod, but for some Terminating ones. */
export interface HeldRoom {
  readonly node: Host;
  readonly holders: readonly BoundPod[];
  /** The cluster once every Terminating pod has gone. */
  readonly afterwards: Snapshot;
}

/** A cluster without its Terminating pods. Undefined when it has none. */
const afterDeletions = memoized((snapshot: Snapshot) => {
  const leaving = snapshot.base.pods.all.filter(({ terminating }) => terminating);
  return leaving.length > 0 ? { leaving, fork: without(leaving, snapshot) } : undefined;
});

/** @param admitted fits no node now */
export function roomHeldByTerminating(
  admitted: AdmittedPod,
  snapshot: Snapshot,
): HeldRoom | undefined {
  const after = afterDeletions(snapshot);
  const node = after?.fork.fits(admitted).find(isReachable)?.on.sample;
  if (!after || !node) return undefined;
  return {
    node,
    holders: holdersOf(node, admitted, after.leaving, snapshot),
    afterwards: after.fork,
  };
}

function holdersOf(
  node: Host,
  admitted: AdmittedPod,
  leaving: readonly BoundPod[],
  snapshot: Snapshot,
): BoundPod[] {
  const onNode = leaving.filter(({ nodeName }) => nodeName === node.name);
  const isEnough = (pods: readonly BoundPod[]): boolean =>
    isReachable(without(pods, snapshot).fit(admitted, node));
  const one = onNode.find((pod) => isEnough([pod]));
  if (one) return [one];
  if (isEnough(onNode)) return onNode;

  // An anti-affinity reaches beyond the node, and a reason names one pod at a time.
  const holders = [...onNode];
  const nextInTheWay = (): BoundPod[] => {
    const { reasons } = without(holders, snapshot).fit(admitted, node);
    const names = reasonsOfKind(reasons, 'pod-anti-affinity').map(({ other }) => other);
    return leaving.filter((pod) => names.includes(pod.name) && !holders.includes(pod));
  };
  for (let more = nextInTheWay(); more.length > 0; more = nextInTheWay()) holders.push(...more);
  const elsewhere = holders.slice(onNode.length);
  return isEnough(elsewhere) ? elsewhere : holders;
}

function without(pods: readonly BoundPod[], snapshot: Snapshot): Snapshot {
  const fork = snapshot.fork();
  for (const [name, onNode] of groupBy(pods, ({ nodeName }) => nodeName)) {
    fork.evict(fork.node(name), (bound) => onNode.includes(bound));
  }
  return fork;
}
