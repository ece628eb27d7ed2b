import { Field } from './field';
import { FieldPath, isJson } from '../json';
import { PREFERRED, REQUIRED } from './affinity';
import { isNearMiss, nearestWord } from '../spelling';
import { quote } from '../text';

/** The placement fields of one level of a pod spec. A list has the shape of its items. */
interface Shape {
  /** Null for a field that we do not look into. */
  readonly fields: ReadonlyMap<string, Shape | null>;
  /**
   * What each other key that was met misspells, if anything. The same few come up in every object.
   */
  readonly meant: Map<string, string | null>;
}

const MOST_REMEMBERED = 1000;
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
  visit(spec.value, POD_SPEC, [], spec);
}

// On plain JSON, since a `Field` for each step would cost more than the check does.
function visit(value: unknown, level: Shape, path: FieldPath[number][], spec: Field): void {
  if (!isJson(value)) return;
  for (const key in value) {
    const inner = level.fields.get(key);
    const child = value[key];
    if (inner === null || child === undefined || child === null) continue;
    path.push(key);
    if (inner === undefined) {
      const meant = meantBy(key, level);
      if (meant) {
        spec.at(path).report({
          message: `is not a field (did you mean ${quote(meant)}?)`,
          fix: `spell it ${meant}`,
        });
      }
    } else if (Array.isArray(child)) {
      for (let i = 0; i < child.length; i++) {
        path.push(i);
        visit(child[i], inner, path, spec);
        path.pop();
      }
    } else {
      visit(child, inner, path, spec);
    }
    path.pop();
  }
}

// A key that lengthens a field's name, as hostnameOverride does hostname, is how new fields are
// named.
function meantBy(key: string, { fields, meant }: Shape): string | null {
  let word = meant.get(key);
  if (word === undefined) {
    const { length } = key.replace(/[-_]/g, '');
    const isSlip = (name: string): boolean =>
      Math.abs(name.length - length) <= 2
        ? isNearMiss(key, name)
        : length >= SHORTEST_STEM && name.startsWith(key);
    word = nearestWord(key, [...fields.keys()].filter(isSlip)) ?? null;
    if (meant.size < MOST_REMEMBERED) meant.set(key, word);
  }
  return word;
}

function shape(plain: readonly string[], nested: Record<string, Shape> = {}): Shape {
  return {
    fields: new Map<string, Shape | null>([
      ...plain.map((name) => [name, null] as const),
      ...Object.entries(nested),
    ]),
    meant: new Map(),
  };
}
