import { Load } from './load';
import { unique } from '../model/collections';
import { HostPort, PodTerm, Spread } from '../model/pod';
import { Guess } from '../model/pool';
import { Problem } from '../model/problem';
import { Quantity } from '../model/quantity';
import { Requirement } from '../model/selector';
import { Taint } from '../model/taint';
import { TAINT_KEY } from '../model/well-known';

export type Verdict = 'yes' | 'no' | 'unknown';

/** Why a pod cannot run on a host. Listed in the order of the scheduler's filters. */
export type Reason =
  /** The API server would refuse the pod. */
  | { readonly kind: 'invalid'; readonly problem: Problem }
  /** The pool can add no node at all. */
  | { readonly kind: 'halt'; readonly why: string }
  | { readonly kind: 'cordon' }
  /** `spec.nodeName` names another node. */
  | { readonly kind: 'node-name'; readonly nodeName: string }
  | { readonly kind: 'taint'; readonly taint: Taint }
  /**
   * `actual` is the host's value, or the values that a pool offers. `field` marks a `matchFields`
   * requirement.
   */
  | {
      readonly kind: 'label';
      readonly requirement: Requirement;
      readonly actual: readonly string[];
      readonly field?: boolean;
      readonly unknownToKarpenter?: boolean;
    }
  /** A term that is empty, or that holds a `requirement` which the scheduler cannot parse. */
  | { readonly kind: 'dead-term'; readonly requirement?: Requirement }
  | { readonly kind: 'host-port'; readonly port: HostPort }
  /** `free` is what other pods leave of the host's `allocatable`. */
  | {
      readonly kind: 'resource';
      readonly resource: string;
      readonly requested: Quantity;
      readonly allocatable: Quantity;
      readonly free: Quantity;
      /** Present when the amounts are the upper bounds of a machine. */
      readonly machine?: LackingMachine;
      readonly unknownToKarpenter?: boolean;
      /** As much as Karpenter does know of, if any. */
      readonly atLaunch?: Quantity;
      /** The amounts are devices that DRA serves. */
      readonly byDeviceClass?: boolean;
    }
  /** The host lacks this CSI driver, which keeps its pods off such nodes. */
  | { readonly kind: 'volume-driver'; readonly driver: string }
  /** The pod has `needed` volumes beside those that are `attached` to the host. */
  | {
      readonly kind: 'volume-limit';
      readonly driver: string;
      readonly needed: number;
      readonly attached: number;
      readonly limit: number;
    }
  /**
   * The volume bound to this claim cannot be reached from the host. `byZoneLabel`: its zone or
   * region label says so, not its affinity.
   */
  | { readonly kind: 'volume'; readonly claim: string; readonly byZoneLabel?: boolean }
  /** `missingLabel`: the host has no label for the topology key. */
  | { readonly kind: 'spread'; readonly constraint: Spread; readonly missingLabel: boolean }
  | { readonly kind: 'pod-affinity'; readonly term: PodTerm }
  /** `other` is the pod in the way. `existing`: the term is that pod's, and not this one's. */
  | {
      readonly kind: 'pod-anti-affinity';
      readonly term: PodTerm;
      readonly existing: boolean;
      readonly other: string;
    }
  /** It needs a DeviceClass that the cluster lacks. */
  | { readonly kind: 'device-class'; readonly name: string }
  /** The node does not declare a feature that the pod needs. */
  | { readonly kind: 'feature'; readonly name: string }
  /** It would be bound, and then evicted at once. */
  | { readonly kind: 'evicted'; readonly taint: Taint };

/** The machine of a pool that comes nearest to holding a pod. */
export interface LackingMachine {
  readonly name: string;
  readonly family?: string;
  readonly advertised?: Quantity;
  /** Among how many the pod has the choice. */
  readonly among: number;
  /** There are several, and all offer the same of the resource. */
  readonly isAsAll: boolean;
  /** What is free at the lower bound. */
  readonly surelyFree: Quantity;
  readonly load: Load;
}

/** A request that lies between the bounds of a node's size. */
export interface SizeRange {
  /** The machine of the lower bound, and that of the upper if it is another. */
  readonly machines: readonly string[];
  readonly requested: Quantity;
  /** What other pods hold there. */
  readonly held: Quantity;
  readonly least: Quantity;
  readonly most: Quantity;
}

/** A point on which we cannot judge. Users see its `kind` as a code, so that never changes. */
export type Doubt =
  /**
   * `unreadable`: a preference that the scheduler cannot parse, which leaves the pod Pending
   * whenever it has two nodes to rank.
   */
  | {
      readonly kind: 'label';
      readonly key: string;
      readonly unreadable?: Requirement;
      readonly unknownToKarpenter?: boolean;
    }
  | {
      readonly kind: 'resource';
      readonly resource: string;
      readonly range?: SizeRange;
      readonly unknownToKarpenter?: boolean;
      readonly atLaunch?: Quantity;
    }
  /** Whether the pool's limits leave room depends on the exact size of its nodes. */
  | { readonly kind: 'limits' }
  | { readonly kind: 'node-name'; readonly nodeName: string }
  | { readonly kind: 'scheduler'; readonly name: string }
  | { readonly kind: 'runtime-class'; readonly name: string }
  | { readonly kind: 'volume-claim'; readonly name: string }
  /** `why` reads after the claim's name. `isMissing`: the cluster is known to lack it now. */
  | {
      readonly kind: 'resource-claim';
      readonly name: string;
      readonly why: string;
      readonly isMissing?: boolean;
    }
  /** DRA serves a resource, or may. `mayOffer`: even where the host seems to have none. */
  | {
      readonly kind: 'devices';
      readonly resource: string;
      readonly why: string;
      readonly mayOffer?: boolean;
    }
  /** The host does not say which features it has. */
  | { readonly kind: 'feature'; readonly name: string }
  | { readonly kind: 'gang'; readonly name: string }
  /** The AWS CDK fills these fields, of the pod or the pool, only at deployment. */
  | { readonly kind: 'token'; readonly fields: readonly string[] }
  | { readonly kind: 'gate'; readonly name: string }
  /** A DaemonSet may or may not get a pod on a new node, and the node has no room for both. */
  | { readonly kind: 'agent'; readonly name: string }
  | { readonly kind: 'unseen-node'; readonly pool: string; readonly about: Guess['about'] }
  /** `unseenNamespace`: a `namespaceSelector` needs the labels of this namespace. */
  | { readonly kind: 'pod-affinity'; readonly unseenNamespace?: string };

export interface Fit {
  readonly verdict: Verdict;
  /**
   * Every reason against, not only the first. The verdict can still be unknown,
   * when a doubt such as another scheduler could overturn them all.
   */
  readonly reasons: readonly Reason[];
  readonly doubts: readonly Doubt[];
}

/** Collects the reasons and doubts of one pod on one host. */
export interface Objections {
  readonly reasons: Reason[];
  readonly doubts: Doubt[];
}

export function noObjections(): Objections {
  return { reasons: [], doubts: [] };
}

export type ReasonOf<Kind extends Reason['kind']> = Extract<Reason, { kind: Kind }>;

export function reasonsOfKind<Kind extends Reason['kind']>(
  reasons: readonly Reason[],
  kind: Kind,
): ReasonOf<Kind>[] {
  return reasons.filter((reason): reason is ReasonOf<Kind> => reason.kind === kind);
}

/** The taints that a pod does not tolerate. */
export function taintsIn(reasons: readonly Reason[]): Taint[] {
  return reasonsOfKind(reasons, 'taint').map(({ taint }) => taint);
}

/** Leaves out the taint that only mirrors a cordon. */
export function withoutCordonTaint(reasons: readonly Reason[]): readonly Reason[] {
  if (reasons[0]?.kind !== 'cordon') return reasons;
  return reasons.filter(
    (reason) => reason.kind !== 'taint' || reason.taint.key !== TAINT_KEY.unschedulable,
  );
}

/** Whether the coming of another pod can lift a reason. */
export function isLiftable(reason: Reason): boolean {
  return reason.kind === 'pod-affinity' || (reason.kind === 'spread' && !reason.missingLabel);
}

/** Whether nothing that we know keeps the pod off the host. */
export function isReachable(fit: Pick<Fit, 'reasons'>): boolean {
  return fit.reasons.length === 0;
}

/**
 * Whether a reason is about the pod's choice of nodes, rather than the host's refusal of the pod.
 */
export function isSelection({ kind }: Reason): boolean {
  return kind === 'label' || kind === 'dead-term' || kind === 'node-name';
}

/** What the nodes that a pool has do not show. */
export function isAboutLaunch(reason: Reason): boolean {
  if (reason.kind === 'resource' && reason.machine) return true;
  return 'unknownToKarpenter' in reason;
}

/** The codes of what leaves a verdict unknown. */
export function unknownCodes({ verdict, doubts }: Fit): string[] {
  return verdict === 'unknown' ? codesOfDoubts(doubts) : [];
}

export function codesOfDoubts(doubts: readonly Doubt[]): string[] {
  return unique(doubts.map(({ kind }) => kind));
}
