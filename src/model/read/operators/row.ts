// This folder knows where operators keep the fields of their pods. `table.ts` has a row for each
// kind of pod. `sites.ts` finds those pods in an object, `pod-spec.ts` puts together the spec that
// the operator would make, and `unreached.ts` tells what is left.

import { PodFieldPaths } from './pod-fields';
import { FieldPath, isJson, Json } from '../../json';
import { Kinship, Surge } from '../../workload';

/** The part of an object that asks for one kind of pod. Nothing in it has been validated. */
export interface Component {
  readonly object: Json;
  readonly name: string;
  /** The object's `spec`. */
  readonly spec: Json;
  /** The mapping at the row's `component`. */
  readonly own: Json;
  readonly path: FieldPath;
  /** What each `*` stands for. */
  readonly keys: FieldPath;
}

export interface Count {
  readonly replicas: number;
  readonly maxReplicas?: number;
  /** It has no pod until there is work, so it needs room for one and holds none. */
  readonly isOnDemand?: boolean;
}

/**
 * How a pod's own fields combine with those that it inherits: each replaces the other whole, or
 * they merge as a strategic patch, as Flink's templates do, or as Spark's webhook does.
 */
export type Merge = 'replace' | 'patch' | 'by-position' | 'append';

type Of<T> = (component: Component) => T;

/** One kind of pod: what a user can say with `addPodFields`, and what takes code to say. */
export interface Row extends PodFieldPaths {
  /** Whether there is such a pod. */
  readonly when?: Of<boolean>;
  /** How findings name the pod, if not by its template or its component. */
  readonly title?: string;
  /** `path` leads to a Kubernetes pod spec, so its `resources` are pod-level. */
  readonly isPodSpec?: boolean;
  /** There is no pod unless `path` exists. */
  readonly isRequired?: boolean;
  /** What `path` stands for while it is missing, and so must hold once it is created. */
  readonly seed?: Of<Json>;
  /** It serves the object's main pods, so it gets no GPU. */
  readonly isHelper?: boolean;
  /** It only holds fields for other pods to inherit, so it is placed and not judged. */
  readonly isDefaults?: Of<boolean>;
  /** It shares the fields of another row, so it is judged and not placed. */
  readonly isDerived?: boolean;
  /** A user wrote it, so its paths may be wrong. */
  readonly isDescribed?: boolean;
  /** Every release of the command line finds it with no annotation. */
  readonly needsNoAnnotation?: boolean;

  /** Paths of the mappings whose fields it inherits, the weakest first. */
  readonly inherits?: Of<string[]>;
  /** A mapping whose fields win over its own. */
  readonly patchedBy?: string;
  readonly merge?: Merge;
  /** Its part in an inheritance between objects. */
  readonly kinship?: Of<Kinship | undefined>;
  /** Text that the operator fills in when the pod runs. */
  readonly placeholder?: RegExp;
  /** Fields of the pod spec that the operator sets, or takes from elsewhere in the object. */
  readonly podSpec?: Of<Json>;
  /** Those of the pod's labels that are not in a template. */
  readonly labels?: Of<Json>;
  /** The operator adds no label that a pod's rules would select by. */
  readonly addsNoLabels?: boolean;

  /** The name of the main container, which the operator makes if `containers` lacks it. */
  readonly container?: string;
  /** As `resources`, where the path depends on the object. */
  readonly resourcesAt?: Of<string | undefined>;
  /** The main container's requests and limits, where the operator works them out. */
  readonly size?: Of<Json | undefined>;
  /** Those of a main container that has none: `unknown` if the operator's settings decide. */
  readonly defaultResources?: Json | 'unknown';
  /** The containers that are not in `containers`, but for the main one. */
  readonly otherContainers?: Of<Json[]>;
  /** How it asks for GPUs, if not by a limit: in a `gpu` field, or in no way that we write. */
  readonly gpus?: 'field' | 'none';

  readonly count?: Of<Count>;
  /** The extra pods of an update. */
  readonly surge?: Of<Surge>;
  /** The name of the DaemonSet that the operator makes, if it makes one. */
  readonly daemonSet?: Of<string | undefined>;
  /** Knative refuses its placement fields unless their flags are on. */
  readonly isKnative?: Of<boolean>;
  /** What cannot be known of the pod, as a sentence. */
  readonly unknown?: Of<string | undefined>;
  /** As `unknown`, where what is not seen may also let the pod onto other nodes. */
  readonly unseen?: Of<string | undefined>;
}

/** Rows by `group/Kind`. */
export type Kinds = Readonly<Record<string, readonly Row[]>>;

/** A row for a whole pod template, which the object must have. */
export function template(path: string, rest: Partial<Row> = {}): Row {
  const component = path.slice(0, path.lastIndexOf('.'));
  return { path: `${path}.spec`, component, isPodSpec: true, isRequired: true, ...rest };
}

/** A row for a mapping that has a pod's placement fields beside its main container's resources. */
export function flat(path: string, rest: Partial<Row> = {}): Row {
  return { path, component: path, resources: `${path}.resources`, ...rest };
}

/** An operator may give a count any meaning, so a value that is not one is never a problem. */
export function countOr<T>(value: unknown, fallback: T): number | T {
  const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return Number.isSafeInteger(number) && (number as number) >= 0 ? (number as number) : fallback;
}

/** The count of pods that an operator scales between two bounds. */
export function scaled(least: number, most: number | undefined): Count {
  const isOnDemand = least === 0 && most !== 0;
  return { replicas: isOnDemand ? 1 : least, maxReplicas: most, isOnDemand };
}

/** A job that is suspended has no pod now, and all of them once it resumes. */
export function unlessSuspended(isSuspended: unknown, count: Count): Count {
  if (isSuspended !== true) return count;
  return { replicas: 0, maxReplicas: count.maxReplicas ?? count.replicas };
}

export function mappingsIn(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isJson) : [];
}

export function requesting(cpu: string, memory: string): Json {
  return { requests: { cpu, memory } };
}
