import { CommandFix } from '../../advice/fix';
import { ClusterPod } from '../../model/cluster-pod';
import { groupBy, unique } from '../../model/collections';
import { Node } from '../../model/host';
import { Severity } from '../../model/settings';
import { Gap } from '../../model/view';
import { objectId } from '../../model/workload';
import { Verdict } from '../../scheduling/reason';

export const VERBS = ['taint', 'label', 'cordon', 'uncordon', 'drain'] as const;
export type Verb = (typeof VERBS)[number];

/**
 * One node that a command names, as it is and as it would be. They are the same object when nothing
 * changes.
 */
export interface Target {
  readonly before: Node;
  readonly after: Node;
}

export type Fate =
  | 'evicted'
  /** A budget may stall the drain first, or a label changes under a DaemonSet that was not seen. */
  | 'maybe-evicted'
  /**
   * A drain wants the pod gone, and cannot evict it. Without `--timeout`, kubectl waits for ever,
   * and never reaches the later nodes.
   */
  | 'blocked'
  /** It was leaving already, so its room counts as free. */
  | 'terminating'
  | 'stays';

/** What becomes of one pod on a target. */
export interface Impact {
  readonly pod: ClusterPod;
  readonly fate: Fate;
  readonly reason: string;
  /** What deletes it. Only `eviction`, the API that a drain calls, honours budgets. */
  readonly by?: 'taint' | 'daemon-set' | 'eviction' | 'delete';
  readonly afterSeconds?: number;
  /** Its timer started earlier, so `afterSeconds` is the most that can be left. */
  readonly timerRunning?: boolean;
  /** It was on a timer, and now stays. */
  readonly timerCancelled?: boolean;
  /** It stays on a node with a NoExecute taint. */
  readonly toleratesEviction?: boolean;
  /** It is Terminating already, and the drain waits until it has gone. */
  readonly isAwaited?: boolean;
}

export function isLeaving({ fate }: Pick<Impact, 'fate'>): boolean {
  return fate === 'evicted' || fate === 'maybe-evicted';
}

/**
 * Where a new pod ends up. `fits` and `pending` hold whatever the scheduler chooses. Among the alike
 * replacements of one controller the counts hold, and not which pod gets which outcome.
 */
export type Outcome =
  | 'fits'
  /** It may land on a node that is being cleared. */
  | 'may-return'
  /** It will land on such a node. */
  | 'returns'
  /** It may have to wait for a pool to add a node. */
  | 'new-node'
  /** Its fit depends on something that we cannot judge. */
  | 'unknown'
  /** It may evict pods of lower priority to make room. */
  | 'may-preempt'
  /**
   * Nothing else could be proved. A pool that may reach its limit first is no proof of `pending`,
   * since an autoscaler can remove an emptied node and add another.
   */
  | 'may-stay-pending'
  | 'pending'
  /** A quota admits it only if it asks before other pods do. */
  | 'may-be-refused'
  /** The API server does not let it be made. */
  | 'refused';

/** What becomes of a pod that the scheduler has to place. */
export interface Landing {
  readonly outcome: Outcome;
  readonly reason?: string;
  /** For `new-node`: what is not known of that node, and could still keep the pod off it. */
  readonly doubts?: readonly string[];
  /** One for each kind of doubt, where the outcome rests on what cannot be judged. */
  readonly codes?: readonly string[];
  /** What ends the wait, where that is not more room. */
  readonly fix?: string;
}

/** Whose a pod is, in the words of `explain`. */
export interface Owned {
  readonly namespace: string;
  readonly workload: { readonly kind: string; readonly name: string };
}

/** The part of an impact that a plan reports. */
type ReportedImpact = Omit<Impact, 'pod' | 'by' | 'isAwaited'>;

/** A pod on a target. */
export interface PlannedPod extends Owned, ReportedImpact {
  readonly name: string;
  readonly node: string;
  /** It has succeeded or failed, and holds no room. */
  readonly finished?: boolean;
  /**
   * For a pod that leaves: whether a controller makes another. It is unknown for a Job's pod, an
   * operator's, and a StatefulSet's on an unreachable node.
   */
  readonly comesBack?: Verdict;
  /** Why, when that is not a plain yes. */
  readonly comesBackReason?: string;
  readonly replacement?: Landing;
}

/** A pod that the change lets start: a DaemonSet's new one, or one that is Pending now. */
export interface StartingPod extends Owned, Landing {
  /** For a pod that is Pending now. */
  readonly name?: string;
  /** For a DaemonSet's new pod. */
  readonly node?: string;
}

/** One reason, and all the workloads that it holds for. */
export interface Cause {
  readonly reason: string;
  readonly subjects: readonly string[];
}

export interface PlanFinding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  /** The pods, workloads or nodes that it is about. */
  readonly subjects: readonly string[];
  /** Where the message does not say why. */
  readonly causes?: readonly Cause[];
  /** Those of its pods' landings. */
  readonly codes?: readonly string[];
  readonly fix?: string;
  /** The same with commands, where kubectl can make the change. Any one is enough. */
  readonly fixes?: readonly CommandFix[];
}

export interface PlanCommands {
  readonly do: readonly string[];
  readonly undo: readonly string[];
  /** A drain, when the change itself would break a budget. */
  readonly instead?: readonly string[];
  /** What the undo cannot bring back. */
  readonly notUndone: readonly string[];
}

/** How many nodes a rolling upgrade replaces in one step: the sum of these. */
export interface Pace {
  /** Those whose replacement joins only after they are drained. */
  readonly maxUnavailable: number;
  /** Those whose replacement joins first. */
  readonly surge: number;
}

/** A pod is not evicted, or its replacement does not run. */
export type Setback = 'fails' | 'may-fail';

export type StepOutcome =
  | 'passes'
  /** Nothing is known against it, but a warning tells of a pod that is not sure to fit. */
  | 'unproved'
  /** It ends, but a pod or its data is lost, or a budget is broken. */
  | 'loses'
  | Setback
  /** It comes after a setback. */
  | 'not-planned';

export interface PlannedStep {
  readonly nodes: readonly string[];
  readonly outcome: StepOutcome;
  readonly commands: readonly string[];
}

export interface Rolling extends Pace {
  /** The first that loses something, fails or may fail, counted from 1. */
  readonly failedStep?: number;
  readonly steps: readonly PlannedStep[];
  readonly assumptions: readonly string[];
}

/** What a kubectl command would do. This is also the JSON output. */
export interface Plan {
  readonly command: Verb;
  readonly nodes: readonly { readonly name: string; readonly changed: boolean }[];
  /** For a drain in steps. Its commands are those of the steps. */
  readonly rolling?: Rolling;
  /** Every pod on those nodes, as far as their steps were planned. */
  readonly pods: readonly PlannedPod[];
  readonly starting: readonly StartingPod[];
  /**
   * How many new pods find no room on today's nodes even if the scheduler makes the best choices.
   */
  readonly leastPending: number;
  readonly findings: readonly PlanFinding[];
  readonly commands: PlanCommands;
  readonly partial?: readonly Gap[];
}

/** One finding about all its subjects, or none when there is no subject. */
export function about(
  subjects: readonly string[],
  describe: (subjectCount: number) => Omit<PlanFinding, 'subjects'>,
): PlanFinding[] {
  if (subjects.length === 0) return [];
  return [{ ...describe(subjects.length), subjects }];
}

/** Undefined when no pod has a reason. */
export function causesOf(pods: readonly (Owned & { reason?: string })[]): Cause[] | undefined {
  const causes = [...groupBy(pods, ({ reason }) => reason)].flatMap(([reason, alike]) =>
    reason === undefined ? [] : { reason, subjects: unique(alike.map(workloadId)) },
  );
  return causes.length > 0 ? causes : undefined;
}

interface Namespaced {
  readonly namespace: string;
  readonly name: string;
}

/** `namespace/name`, of a pod or any other namespaced object. */
export function podId({ namespace, name }: Namespaced): string {
  return `${namespace}/${name}`;
}

/** `Kind/namespace/name`. */
export function workloadId({ namespace, workload }: Owned): string {
  return objectId(workload.kind, namespace, workload.name);
}
