import { isJson, Json } from './json';
import { Pod } from './pod';
import { Labels } from './selector';

// Most of an app's workloads differ only in what bears on no verdict: their names, labels, images and settings.
// Such twins are read and judged once, which keeps the check a small part of a large synth.

/** Null for a field that twins may differ in. A list has the mask of its items. */
type Mask = ReadonlyMap<string, Mask | null>;

const CONTAINER = mask(['image', 'env', 'envFrom', 'command', 'args', 'volumeMounts', 'livenessProbe', 'readinessProbe', 'startupProbe']);
const TEMPLATE = mask(['metadata'], { spec: mask([], { containers: CONTAINER }) });
const OBJECT = mask(['metadata', 'status'], { spec: mask(['replicas', 'selector'], { template: TEMPLATE }) });

const originals = new WeakMap<Pod, Pod>();

/**
 * Text that is equal for two objects with a pod template at `spec.template` only if they are twins.
 * Every field counts unless it is known not to. Undefined for an object that cannot have a twin.
 */
export function twinKey(object: Json): string | undefined {
  const pod = object.spec?.template?.spec;
  // A pod's own labels decide what its affinities and spread constraints select.
  if (!isJson(pod) || pod.topologySpreadConstraints || pod.affinity?.podAffinity || pod.affinity?.podAntiAffinity) return undefined;
  if (!Array.isArray(pod.containers) || !pod.containers.every(isPlainContainer)) return undefined;
  return print(object.metadata?.namespace) + print(object, OBJECT);
}

/** The pod of an object whose twin has been read already. */
export function twinPod(original: Pod, object: Json, labels: Labels): Pod {
  const own: Json[] = object.spec.template.spec.containers;
  const inits = original.containers.length - own.length;
  const containers = original.containers.map((container, i) => (i < inits ? container : { ...container, image: own[i - inits].image }));
  const pod = { ...original, labels, containers };
  originals.set(pod, original);
  return pod;
}

/** The first pod of its kind that was read. Every verdict on that one holds for this one. */
export function originalOf(pod: Pod): Pod {
  return originals.get(pod) ?? pod;
}

// The reader refuses an image or a variable that is no string.
function isPlainContainer(container: unknown): boolean {
  if (!isJson(container) || typeof container.image !== 'string') return false;
  const { env = [] } = container;
  return Array.isArray(env) && env.every((variable) => isJson(variable) && (variable.value === undefined || typeof variable.value === 'string'));
}

// Not JSON, which leaves out an undefined value that cdk8s writes as null. The lengths keep users' text from passing for structure.
function print(value: unknown, within?: Mask): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return `${value},`;
  let text = '';
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) text += print(value[i], within);
    return `[${text}]`;
  }
  for (const key in value) {
    const inner = within?.get(key);
    if (inner !== null) text += `${key.length}:${key}${print((value as Json)[key], inner)}`;
  }
  return `{${text}}`;
}

function mask(free: readonly string[], nested: Record<string, Mask> = {}): Mask {
  return new Map<string, Mask | null>([...free.map((key) => [key, null] as const), ...Object.entries(nested)]);
}
