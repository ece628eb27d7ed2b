import { Severity } from '../model/settings';

/** Something that a rule found. */
export interface Finding {
  /** The rule's id, which `acknowledge` takes. */
  readonly rule: string;

  /** Its severity, after the cluster's overrides. */
  readonly severity: Severity;

  /**
   * The workload or pool: a construct path, or `Kind/namespace/name` for an object read from a file
   * or a cluster.
   */
  readonly path: string;

  /**
   * What is wrong. It reads as a sentence after `path`. Further lines, if any, give one pool each.
   */
  readonly message: string;

  /** What to change. */
  readonly fix: string;

  /**
   * The pool that it is about.
   * @default - no one pool
   */
  readonly pool?: string;

  /**
   * The pools in `message` that the pod's selector or affinity rules out. Text folds their lines.
   * @default - there are none
   */
  readonly unselectedPools?: string[];

  /**
   * The file that holds the object.
   * @default - it was not read from a file
   */
  readonly file?: string;

  /**
   * The line of `file` at which the object starts.
   * @default - not known
   */
  readonly line?: number;
}

/** A finding that its owner has accepted. */
export interface AcknowledgedFinding extends Finding {
  /**
   * Why it was accepted.
   * @default - not known, as the annotation does not hold it
   */
  readonly reason?: string;
}

/** A workload that is not known to fit anywhere, and not known not to. */
export interface UnjudgedWorkload {
  /** As in a finding. */
  readonly path: string;

  /** What could not be judged. */
  readonly reasons: string[];

  /**
   * The kinds of those reasons, as listed under `PoolVerdict.codes`. Unlike the sentences, a code
   * never changes.
   * @default - the check always gives them
   */
  readonly codes?: string[];

  /**
   * The pools that those reasons mean by "the pool".
   * @default - no reason is about what a pool declares
   */
  readonly pools?: string[];
}

/** The result of a check. */
export interface CheckReport {
  /** Errors first, then warnings, then information. */
  readonly findings: Finding[];

  /** Findings that were acknowledged, and so fail nothing. */
  readonly acknowledged: AcknowledgedFinding[];

  /** What the check could not decide. */
  readonly unjudged: UnjudgedWorkload[];

  /** How many pod templates were checked. */
  readonly workloadCount: number;

  /** How many pools they were checked against. */
  readonly poolCount: number;
}
