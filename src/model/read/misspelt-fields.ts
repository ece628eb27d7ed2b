import { Field } from './field';
import { memoized } from '../collections';
import { isJson } from '../json';
import { PREFERRED, REQUIRED } from './affinity';
import { Fault } from '../problem';
import { nearestWord } from '../spelling';
import { quote } from '../text';

/**
 * The placement fields of one level of a pod spec, each with the shape of its value, or null if we
 * do not look into it. A list has the shape of its items.
 */
type Shape = ReadonlyMap<string, Shape | null>;

/**
 * A shorter key that begins a field's name, as `node` does, says too little about what was meant.
 */
const SHORTEST_STEM = 8;

const REQUIREMENT = shape(['key', 'operator', 'values']);
const NODE_TERM = shape([], { matchExpressions: REQUIREMENT, matchFields: REQUIREMENT });
const SELECTOR = shape(['matchLabels'], { matchExpressions: REQUIREMENT });
const POD_TERM = shape(['topologyKey', 'namespaces', 'matchLabelKeys', 'mismatchLabelKeys'], {
  labelSelector: SELECTOR,
  namespaceSelector: SELECTOR,
});
const POD_AFFINITY = shape([], {
  [REQUIRED]: POD_TERM,
  [PREFERRED]: shape(['weight'], { podAffinityTerm: POD_TERM }),
});
const NODE_AFFINITY = shape([], {
  [REQUIRED]: shape([], { nodeSelectorTerms: NODE_TERM }),
  [PREFERRED]: shape(['weight'], { preference: NODE_TERM }),
});
const RESOURCES = shape(['requests', 'limits']);
const CONTAINER = shape([], { resources: RESOURCES, ports: shape(['hostPort', 'hostIP']) });
const POD_SPEC = shape(
  [
    'nodeSelector',
    'nodeName',
    'schedulerName',
    'schedulingGates',
    'runtimeClassName',
    'priorityClassName',
    'priority',
    'hostNetwork',
    'resourceClaims',
  ],
  {
    tolerations: shape(['key', 'operator', 'value', 'effect', 'tolerationSeconds']),
    affinity: shape([], {
      nodeAffinity: NODE_AFFINITY,
      podAffinity: POD_AFFINITY,
      podAntiAffinity: POD_AFFINITY,
    }),
    topologySpreadConstraints: shape(
      [
        'maxSkew',
        'topologyKey',
        'whenUnsatisfiable',
        'minDomains',
        'nodeAffinityPolicy',
        'nodeTaintsPolicy',
        'matchLabelKeys',
      ],
      { labelSelector: SELECTOR },
    ),
    containers: CONTAINER,
    initContainers: CONTAINER,
    resources: RESOURCES,
  },
);

/**
 * Reports each key that nearly spells a placement field. Any other may be a field of a newer
 * Kubernetes.
 */
export function checkSpelling(spec: Field): void {
  checkKeys(spec, POD_SPEC);
}

function checkKeys(mapping: Field, fields: Shape): void {
  // A value of the wrong type is for its reader to report.
  if (!isJson(mapping.value)) return;
  for (const key of mapping.keys()) {
    const field = mapping.get(key);
    if (!field.isSet) continue;

    const inner = fields.get(key);
    if (inner) {
      const values = Array.isArray(field.value) ? field.items() : [field];
      for (const value of values) checkKeys(value, inner);
    } else if (!fields.has(key)) {
      field.report(misspelling(key, fields));
    }
  }
}

/**
 * For each shape, a cache of the field that each other key misspells, if any. Every pod spec has
 * the same few dozen other keys, and comparing them each time would double the cost of reading it.
 */
const meantFieldCache = memoized((_: Shape) => new Map<string, string | undefined>());

function misspelling(key: string, fields: Shape): Fault | undefined {
  const cache = meantFieldCache(fields);
  if (!cache.has(key)) cache.set(key, nearestWord(key, candidatesFor(key, fields)));
  const meant = cache.get(key);
  if (!meant) return undefined;
  return { message: `is not a field (did you mean ${quote(meant)}?)`, fix: `spell it ${meant}` };
}

/**
 * The fields of about the key's length, and those that it cuts short. A key that lengthens a
 * field's name, as hostnameOverride does hostname, is how new fields are named.
 */
function candidatesFor(key: string, fields: Shape): string[] {
  const { length } = key.replace(/[-_]/g, '');
  const isCutShort = (name: string): boolean => length >= SHORTEST_STEM && name.startsWith(key);
  return [...fields.keys()].filter(
    (name) => Math.abs(name.length - length) <= 2 || isCutShort(name),
  );
}

function shape(plain: readonly string[], nested: Record<string, Shape> = {}): Shape {
  const leaves = plain.map((name) => [name, null] as const);
  return new Map<string, Shape | null>([...leaves, ...Object.entries(nested)]);
}
