import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Taint } from '../model/taint';
import { Workload } from '../model/workload';
import { AdmittedPod } from '../scheduling/admission/admit';

/** A pod, and a host that refuses it. */
export interface Situation {
  readonly admitted: AdmittedPod;
  readonly workload?: Workload;
  readonly pool: Pool;
  readonly host: Host;
  /** All the groups of nodes, against which a selector shows that this pool is meant. */
  readonly nodePools?: readonly Pool[];
}

/** One way past one reason, for each reader who can take it. */
export interface Step {
  /** For the author of the app, in the words of constructs or YAML. */
  readonly inSource?: string;
  /** In place of `inSource`, since one sentence adds all of a pod's tolerations. */
  readonly tolerates?: Taint;
  /** For someone with kubectl. Absent where it cannot be tried, or should never be advised. */
  readonly edit?: Edit;
}

/** A change to a pod, or to one node, that can be tried on a fork. */
export interface Edit {
  readonly summary: string;
  /** How far it strays from what the pod's author and the node's owner meant. See `COST`. */
  readonly cost: number;
  readonly caution?: string;
  readonly pod?: (pod: Pod) => Pod;
  readonly node?: NodeEdit;
  /** For an edit that helps only in some clusters: the dearer one to try too. */
  readonly fallback?: Edit;
  /** The pod then gets its room by evicting others. */
  readonly preempts?: boolean;
}

export interface NodeEdit {
  readonly apply: (node: Host) => Host;
  /** The kubectl command is `verb`, the node's name, and then `operands`. */
  readonly verb: readonly string[];
  readonly operands: readonly string[];
}

export function editedPod(pod: Pod, edits: readonly Edit[]): Pod {
  return edits.reduce((result, edit) => edit.pod?.(result) ?? result, pod);
}

export const COST = {
  /** Adds what the author plainly meant. */
  oversight: 1,
  tweak: 2,
  /** Keeps the intent, in a weaker or corrected form. */
  relax: 4,
  newNode: 5,
  othersPool: 7,
  labelByHand: 8,
  /** Drops something that the pod asks for. */
  giveUp: 9,
  controlPlane: 20,
} as const;
