import { ClusterFlags } from '../model/cluster-flags';
import { ClusterPod } from '../model/cluster-pod';
import { groupBy, memoized } from '../model/collections';
import { Host } from '../model/host';
import { Json } from '../model/json';
import { MissingPods } from '../model/missing-pods';
import { View } from '../model/view';
import { Workload } from '../model/workload';
import { AdmittedPod } from '../scheduling/admission/admit';
import { Snapshot } from '../simulation/snapshot';

/** A change that has passed its trial. */
export interface CommandFix {
  readonly summary: string;
  /** For a POSIX shell, in order. Empty where kubectl cannot make the change. */
  readonly commands: readonly string[];
  /** What else it does, and what it leaves undone. */
  readonly cautions: readonly string[];
}

/** A change after which the engine finds room for the pod. */
export interface Fix extends CommandFix {
  /** The node that it was checked on, one that a new node would be like, or `POOL (new node)`. */
  readonly node: string;
  /** A strategic merge patch of the pod spec. */
  readonly podSpecPatch?: Json;
}

/** `uncordon a (ask first why it was cordoned)`. */
export function describeFix({ summary, cautions }: CommandFix): string {
  return cautions.length > 0 ? `${summary} (${cautions.join('; ')})` : summary;
}

/** A pod to advise on: one that exists, or the one that a workload would make. */
export interface Subject {
  readonly admitted: AdmittedPod;
  readonly workload?: Workload;
  readonly actual?: ClusterPod;
  /** In place of `actual`, for pods that the workload wants and has not got. */
  readonly missing?: MissingPods;
}

export interface FixRequest {
  readonly subject: Subject;
  /** All the pods that get the same answer, the subject first. */
  readonly alike: readonly Subject[];
  /** All the pods of its workload that are being explained. */
  readonly siblings: readonly Subject[];
  readonly view: View;
  /** The cluster as the subject meets it. */
  readonly snapshot: Snapshot;
  readonly flags: ClusterFlags;
}

/** The pods that a fix is for. Empty for a workload that has none. */
export function waitingPods({ alike }: FixRequest): ClusterPod[] {
  return alike.flatMap(({ actual }) => actual ?? []);
}

const podsByWorkload = memoized(({ inventory, ownership }: View) =>
  groupBy(inventory.pods.values(), (pod) => ownership.workloadOf.get(pod)),
);

export function podsOf(workload: Workload, view: View): readonly ClusterPod[] {
  return podsByWorkload(view).get(workload) ?? [];
}

export const NOT_ALL_SEEN = 'the pods that run on the nodes were not all seen';

/** Why the nodes may have less room than they seem to, if they may. */
export function unseenPods({ live, missing, inventory }: View): string | undefined {
  if (missing.some(({ resource }) => /^pods\b/.test(resource))) return NOT_ALL_SEEN;
  return !live && inventory.pods.size === 0 ? 'the input holds no pods' : undefined;
}

/** The name of the one node that a DaemonSet's pod is for. */
export function pinnedNodeName({ actual }: Subject): string | undefined {
  if (actual?.owner?.kind !== 'DaemonSet') return undefined;
  const fields = actual.pod.requiredTerms?.[0]?.matchFields;
  return fields?.find(({ operator }) => operator === 'In')?.values?.[0];
}

/** A DaemonSet's pod that waits for its node. */
export interface PinnedSubject {
  readonly subject: Subject;
  readonly node: Host;
}

export function pinnedAmong(subjects: readonly Subject[], { inventory }: View): PinnedSubject[] {
  return subjects.flatMap((subject) => {
    const node = inventory.nodes.get(pinnedNodeName(subject) ?? '');
    return node && subject.actual?.node === undefined ? [{ subject, node }] : [];
  });
}
