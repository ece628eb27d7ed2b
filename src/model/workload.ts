import { Acknowledgement } from './annotations';
import { Pod } from './pod';
import { Problem, Source } from './problem';

/** Where an object came from. */
export interface Origin {
  /** The path of the construct that made it. */
  readonly path?: string;
  readonly source?: Source;
  /** Those declared in code, with their reasons. They replace the object's annotation. */
  readonly acknowledgements?: readonly Acknowledgement[];
  /** The fields from which tokens were taken out before it was read. */
  readonly deferred?: readonly string[];
}

/** The object that controls another. */
export interface Owner {
  readonly kind: string;
  readonly name: string;
  /** It is a custom resource, even if its kind is spelled like one of Kubernetes' own. */
  readonly isCustom?: boolean;
}

/** A rolling update's allowances: a count, or a percentage such as `25%`. */
export interface Rollout {
  readonly maxSurge: number | string;
  readonly maxUnavailable: number | string;
}

/** A count of pods, or a percentage of the replicas. */
export type Surge = number | string;

/** Which pods of a StatefulSet or DaemonSet take a changed template, and when. */
export interface UpdateStrategy {
  /** A pod keeps the old template until someone deletes it. */
  readonly onDelete: boolean;
  /**
   * So many of a StatefulSet's first pods are made from the old template, even when deleted. Where
   * it is absent, the controller takes the number of its old pods for it.
   */
  readonly partition?: number;
  readonly firstOrdinal: number;
  /** A StatefulSet makes no pod while one with a lower ordinal is not ready. */
  readonly isOrdered: boolean;
}

/** A StatefulSet gives each pod the claims `<template>-<name>-<ordinal>`. */
export interface Ordinals {
  readonly start: number;
  readonly claimTemplates: readonly string[];
}

export interface Autoscaler {
  readonly minReplicas: number;
  readonly maxReplicas: number;
  /** Otherwise a workload of zero replicas switches it off. */
  readonly scalesFromZero: boolean;
}

/** A Strimzi node pool takes the pod template of its Kafka, unless it has one of its own. */
export interface Kinship {
  readonly role: 'lends' | 'borrows' | 'declines';
  /** The name of the object that lends. */
  readonly lender: string;
}

/** The condition in which a controller says why the API server refuses its pods or ReplicaSet. */
export interface CreationFailure {
  readonly type: string;
  readonly message: string;
}

/** What a controller reports of its pods. */
export interface Progress {
  readonly failure?: CreationFailure;
  readonly wanted: number;
  readonly present: number;
  /** A Job whose pod has failed or is ending, so that it may be waiting to try again. */
  readonly mayPause?: boolean;
  /** A Job that replaces a pod only once it has ended, and has one that is ending. */
  readonly awaitsEnding?: boolean;
  /** A StatefulSet that makes its pods in order, and has one that is not ready. */
  readonly awaitsReadiness?: boolean;
  /** A DaemonSet that is being updated, and makes each new pod beside the old one. */
  readonly isSurging?: boolean;
  /** When a CronJob that is not suspended last made a Job, or zero. */
  readonly lastRun?: number;
  /** Tells its events from those of an earlier object of the same name. */
  readonly uid?: string;
}

/**
 * One pod template, and how many of it are wanted. An object with several templates gives several
 * workloads.
 */
export interface Workload {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  /** Tells the templates of one object apart. */
  readonly template?: string;
  /** How findings name it: the construct path, or `Kind/namespace/name`. */
  readonly path: string;
  readonly source?: Source;
  /** Those of the object, not of its pods. */
  readonly labels: Pod['labels'];
  readonly owner?: Owner;
  readonly pod: Pod;
  /** The pod was read from a cluster, so admission has already changed it. */
  readonly admitted: boolean;
  /**
   * How many pods must run at the same time. A Job's pods can wait for each other, so it counts as
   * one.
   */
  readonly replicas: number;
  /**
   * The most pods that its controller runs at once by itself: its own autoscaling maximum, or a
   * job's parallel pods.
   */
  readonly maxReplicas?: number;
  /** A custom resource that runs one pod on each node, as a DaemonSet does. Ask `isDaemonSet`. */
  readonly isAgent?: boolean;
  /** The name of the DaemonSet that such a resource makes. */
  readonly daemonSetName?: string;
  /** What cannot be known of a custom resource's pod, each as a sentence. */
  readonly unknowns?: readonly string[];
  /** Fields that we have not seen may let its pod onto more nodes, so no refusal is certain. */
  readonly hasUnseenFields?: boolean;
  readonly kinship?: Kinship;
  /** The feature flags without which Knative refuses it. */
  readonly knativeFlags?: readonly string[];
  /** Its pods all run at once, and are not meant to end. */
  readonly isLongRunning: boolean;
  readonly rollout?: Rollout;
  /** The extra pods of an update that is not a Deployment's. */
  readonly surge?: Surge;
  /** Present for a StatefulSet with claim templates. */
  readonly ordinals?: Ordinals;
  /** It is of another API group, whatever its kind is called. */
  readonly isCustom?: boolean;
  readonly updateStrategy?: UpdateStrategy;
  /** A Deployment that does not act on changes to its template. */
  readonly paused?: boolean;
  /** It came from a cluster, directly or in a dump. */
  readonly isStored?: boolean;
  /** Only for an object that was read from a cluster. */
  readonly progress?: Progress;
  /** The fields that hold tokens. `pod` asks no more than any values of them would. */
  readonly deferred?: readonly string[];
  /** What the API server would refuse. */
  readonly problems: readonly Problem[];
  readonly acknowledgements: readonly Acknowledgement[];
  readonly allowedPools: readonly string[];
}

/** The part of a workload that its template decides. */
export type PodsWanted = Pick<Workload, 'pod' | 'replicas' | 'isLongRunning'> & Partial<Workload>;

const SERVICE_KINDS = [
  'Deployment',
  'StatefulSet',
  'ReplicaSet',
  'ReplicationController',
  'Rollout',
];

/** Whether a kind keeps a number of replicas running. */
export function isServiceKind(kind: string): boolean {
  return SERVICE_KINDS.includes(kind);
}

/** Whether it runs one pod on each node: a DaemonSet, or a custom resource that makes one. */
export function isDaemonSet(workload: Pick<Workload, 'kind' | 'isAgent'>): boolean {
  return workload.kind === 'DaemonSet' || workload.isAgent === true;
}

/** `Kind/namespace/name`, which identifies an object in a cluster. */
export function objectId(kind: string, namespace: string, name: string): string {
  return `${kind}/${namespace}/${name}`;
}

/** The `objectId` of the controller of a pod or a workload. */
export function ownerIdOf(owned: Pick<Workload, 'owner' | 'namespace'>): string | undefined {
  const { owner, namespace } = owned;
  return owner && objectId(owner.kind, namespace, owner.name);
}
