import { ClaimReference } from './devices';
import { Requirements, Resources } from './resources';
import { Labels, Selector, Term } from './selector';
import { Disk } from './storage';
import { Toleration } from './toleration';

export interface Container extends Requirements {
  readonly name: string;
  readonly image: string;
  /** A sidecar is an init container that keeps running. */
  readonly role: 'main' | 'init' | 'sidecar';
  /** Resources whose amount was written as null, which asks for none. */
  readonly nullResources: readonly string[];
}

export interface HostPort {
  readonly ip: string;
  readonly port: number;
  readonly protocol: string;
}

export interface Preference {
  readonly weight: number;
  readonly term: Term;
}

/** Whose pods a term selects: those of the pod's own revision of its workload, or of any other. */
export type RevisionScope = 'same' | 'other';

/** A required pod affinity or anti-affinity term. */
export interface PodTerm {
  /** Absent selects no pod. `matchLabelKeys` and `mismatchLabelKeys` are merged in. */
  readonly selector?: Selector;
  /** With no `namespaceSelector`, empty means the pod's own. */
  readonly namespaces: readonly string[];
  readonly namespaceSelector?: Selector;
  /** The selector lacks a label that the pod's controller has yet to give it. */
  readonly revision?: RevisionScope;
  readonly topologyKey: string;
}

/** A topology spread constraint with `whenUnsatisfiable: DoNotSchedule`. */
export interface Spread {
  /** Absent selects no pod. `matchLabelKeys` is merged in. */
  readonly selector?: Selector;
  /** As in a `PodTerm`. */
  readonly revision?: RevisionScope;
  readonly topologyKey: string;
  readonly maxSkew: number;
  readonly minDomains?: number;
  readonly honorsAffinity: boolean;
  readonly honorsTaints: boolean;
}

/** All that bears on where a pod runs. It holds no environment values, commands or secrets. */
export interface Pod {
  readonly namespace: string;
  readonly labels: Labels;
  readonly tolerations: readonly Toleration[];
  readonly nodeSelector: Selector;
  /** Alternatives. Absent when the pod has no required node affinity. */
  readonly requiredTerms?: readonly Term[];
  readonly preferences: readonly Preference[];
  readonly nodeName?: string;
  /** Init containers first, in their order. */
  readonly containers: readonly Container[];
  readonly podResources?: Requirements;
  readonly overhead: Resources;
  readonly hostNetwork: boolean;
  readonly hostPorts: readonly HostPort[];
  readonly affinity: readonly PodTerm[];
  readonly antiAffinity: readonly PodTerm[];
  readonly spread: readonly Spread[];
  /** Names of the PersistentVolumeClaims that it mounts. */
  readonly volumeClaims: readonly string[];
  /**
   * Volumes whose claim is made for each pod: generic ephemeral ones, and a StatefulSet's
   * templates.
   */
  readonly claimTemplates: readonly string[];
  /** The `storageClassName` of those that have one. */
  readonly claimClasses?: ReadonlyMap<string, string>;
  /** Those that it mounts with no claim. */
  readonly inlineDisks?: readonly Disk[];
  /** Its claims on devices (dynamic resource allocation). */
  readonly resourceClaims: readonly ClaimReference[];
  /** What its node must list in `status.declaredFeatures`. */
  readonly requiredFeatures: readonly string[];
  /** The pod group with which it is scheduled, perhaps as a gang. */
  readonly podGroup?: string;
  readonly hasEmptyDir: boolean;
  readonly schedulingGates: readonly string[];
  /** Absent for the default scheduler. */
  readonly schedulerName?: string;
  readonly runtimeClassName?: string;
  readonly priority?: number;
  readonly priorityClassName?: string;
  /**
   * Its `preemptionPolicy` is `Never`, so it waits for room whatever its priority. Absent when it
   * states no policy.
   */
  readonly neverPreempts?: boolean;
  /** It has `activeDeadlineSeconds`, which a quota calls `Terminating`. */
  readonly hasDeadline: boolean;
  /** A pod affinity or anti-affinity term, even a preferred one, names or selects namespaces. */
  readonly crossesNamespaces: boolean;
  readonly os?: string;
}

/** Every node label requirement that the pod must meet, in any alternative. */
export function nodeRequirements(pod: Pod): Selector {
  return [
    ...pod.nodeSelector,
    ...(pod.requiredTerms ?? []).flatMap((term) => term.matchExpressions),
  ];
}

/** A negative priority marks a pod that holds room only until another needs it. */
export function isPlaceholder({ priority = 0 }: Pod): boolean {
  return priority < 0;
}
