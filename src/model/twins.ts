import { append } from './collections';
import { isJson, Json } from './json';
import { isAlike, mask } from './likeness';
import { Pod } from './pod';
import { Labels } from './selector';
import { Workload } from './workload';

// Most of an app's workloads differ only in what bears on no verdict: their names, labels, images and settings.
// Such twins are read and judged once, which keeps the check a small part of a large synth.

// Every field counts unless it is known not to.
const CONTAINER = mask([
  'image',
  'env',
  'envFrom',
  'command',
  'args',
  'volumeMounts',
  'livenessProbe',
  'readinessProbe',
  'startupProbe',
]);
const TEMPLATE = mask(['metadata'], { spec: mask([], { containers: CONTAINER }) });
const OBJECT = mask(['metadata', 'status'], {
  spec: mask(['replicas', 'selector'], { template: TEMPLATE }),
});

/** Bounds the search among objects that share a key without being twins. */
const MOST_RIVALS = 8;

const originals = new WeakMap<Pod, Pod>();

/** The sound workloads that were read so far, from objects with a pod template at `spec.template`. */
export class Twins {
  private readonly byKey = new Map<
    string,
    { readonly object: Json; readonly workload: Workload }[]
  >();

  /** @param read gets the workload of an earlier object that is this one's twin, if there is one */
  public read(object: Json, read: (twin?: Workload) => Workload): Workload {
    const key = roughKey(object);
    if (key === undefined) return read();
    const rivals = this.byKey.get(key) ?? [];
    const twin = rivals.find((other) => isAlike(object, other.object, OBJECT));
    const workload = read(twin?.workload);
    if (!twin && workload.problems.length === 0 && rivals.length < MOST_RIVALS)
      append(this.byKey, key, { object, workload });
    return workload;
  }
}

/** The pod of an object whose twin has been read already. */
export function twinPod(original: Pod, object: Json, labels: Labels): Pod {
  const own: Json[] = object.spec.template.spec.containers;
  const inits = original.containers.length - own.length;
  const containers = original.containers.map((container, i) =>
    i < inits ? container : { ...container, image: own[i - inits].image },
  );
  const pod = { ...original, labels, containers };
  originals.set(pod, original);
  return pod;
}

/** The first pod of its kind that was read. Every verdict on that one holds for this one. */
export function originalOf(pod: Pod): Pod {
  return originals.get(pod) ?? pod;
}

/** Equal for twins, and seldom for others. Undefined for an object that cannot have a twin. */
function roughKey({ kind, metadata, spec }: Json): string | undefined {
  const pod = spec?.template?.spec;
  // A pod's own labels decide what its affinities and spread constraints select.
  if (
    !isJson(pod) ||
    pod.topologySpreadConstraints ||
    pod.affinity?.podAffinity ||
    pod.affinity?.podAntiAffinity
  )
    return undefined;
  if (!Array.isArray(pod.containers) || !pod.containers.every(isPlainContainer)) return undefined;
  const { name, resources, ports } = pod.containers[0] ?? {};
  return JSON.stringify([
    kind,
    metadata?.namespace,
    pod.tolerations,
    pod.nodeSelector,
    pod.affinity,
    name,
    resources,
    ports,
  ]);
}

// The reader refuses an image or a variable that is no string.
function isPlainContainer(container: unknown): boolean {
  if (!isJson(container) || typeof container.image !== 'string') return false;
  const { env = [] } = container;
  return (
    Array.isArray(env) &&
    env.every(
      (variable) =>
        isJson(variable) && (variable.value === undefined || typeof variable.value === 'string'),
    )
  );
}
