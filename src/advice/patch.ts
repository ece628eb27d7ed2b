import { fingerprint, Json } from '../model/json';
import { Container, Pod, PodTerm } from '../model/pod';
import { formatQuantity } from '../model/quantity';
import { REQUIRED } from '../model/read/affinity';
import { Requirements, Resources } from '../model/resources';

/**
 * The strategic merge patch that turns one pod spec into the other, for the edits that steps make.
 * In it, null removes a field.
 */
export function podSpecPatch(before: Pod, after: Pod): Json {
  const patch = {
    // A patch replaces this list whole.
    tolerations: areEqual(before.tolerations, after.tolerations) ? undefined : after.tolerations,
    nodeSelector: nodeSelectorPatch(before, after),
    affinity: unlessEmpty({
      nodeAffinity: nodeAffinityPatch(before, after),
      podAffinity: podTermsPatch(before.affinity, after.affinity),
      podAntiAffinity: podTermsPatch(before.antiAffinity, after.antiAffinity),
    }),
    topologySpreadConstraints: spreadPatch(before, after),
    initContainers: containersPatch(before, after, ({ role }) => role !== 'main'),
    containers: containersPatch(before, after, ({ role }) => role === 'main'),
    resources: requirementsPatch(before.podResources, after.podResources),
    ...priorityPatch(before, after),
  };
  // Through JSON, to shed the fields that are undefined.
  return JSON.parse(JSON.stringify(patch));
}

export function isEmptyPatch(patch: Json): boolean {
  return Object.keys(patch).length === 0;
}

function priorityPatch(before: Pod, { priorityClassName }: Pod): Json {
  if (priorityClassName === before.priorityClassName) return {};
  // Admission refuses a pod that keeps a priority or a policy of another class.
  return {
    priorityClassName,
    priority: before.priority === undefined ? undefined : null,
    preemptionPolicy: before.neverPreempts === undefined ? undefined : null,
  };
}

function nodeSelectorPatch(before: Pod, after: Pod): Json | undefined {
  const labelsOf = ({ nodeSelector }: Pod): Map<string, string> =>
    new Map(nodeSelector.map(({ key, values = [] }) => [key, values[0]]));
  const old = labelsOf(before);
  const now = labelsOf(after);
  const changed = [...old.keys(), ...now.keys()].filter((key) => old.get(key) !== now.get(key));
  return unlessEmpty(Object.fromEntries(changed.map((key) => [key, now.get(key) ?? null])));
}

function nodeAffinityPatch(before: Pod, { requiredTerms }: Pod): Json | undefined {
  if (areEqual(before.requiredTerms, requiredTerms)) return undefined;
  if (!requiredTerms) return { [REQUIRED]: null };
  const nodeSelectorTerms = requiredTerms.map(({ matchExpressions, matchFields }) => ({
    matchExpressions: unlessEmpty(matchExpressions),
    matchFields: unlessEmpty(matchFields),
  }));
  return { [REQUIRED]: { nodeSelectorTerms } };
}

function podTermsPatch(before: readonly PodTerm[], after: readonly PodTerm[]): Json | undefined {
  return after.length < before.length ? { [REQUIRED]: null } : undefined;
}

function spreadPatch(before: Pod, after: Pod): Json[] | undefined {
  const patches = before.spread.flatMap(({ topologyKey, minDomains, honorsTaints }): Json[] => {
    const kept = after.spread.find((constraint) => constraint.topologyKey === topologyKey);
    if (kept) {
      return kept.honorsTaints === honorsTaints ? [] : [{ topologyKey, nodeTaintsPolicy: 'Honor' }];
    }
    // The API server allows minDomains only with DoNotSchedule.
    const removed = minDomains === undefined ? {} : { minDomains: null };
    return [{ topologyKey, whenUnsatisfiable: 'ScheduleAnyway', ...removed }];
  });
  return unlessEmpty(patches);
}

function containersPatch(
  before: Pod,
  after: Pod,
  isInList: (container: Container) => boolean,
): Json[] | undefined {
  const patches = after.containers.flatMap((container, index) => {
    if (!isInList(container)) return [];
    const resources = requirementsPatch(before.containers[index], container);
    return resources ? [{ name: container.name, resources }] : [];
  });
  return unlessEmpty(patches);
}

function requirementsPatch(before?: Requirements, after?: Requirements): Json | undefined {
  if (!before || !after) return undefined;
  return unlessEmpty({
    requests: amountsPatch(before.requests, after.requests),
    limits: amountsPatch(before.limits, after.limits),
  });
}

function amountsPatch(before: Resources, after: Resources): Json | undefined {
  const changed = [...after].filter(([name, amount]) => before.get(name) !== amount);
  const entries = changed.map(([name, amount]) => [name, formatQuantity(name, amount)]);
  return unlessEmpty(Object.fromEntries(entries));
}

// An edit leaves most of a pod untouched, and so the very same object.
function areEqual(a: unknown, b: unknown): boolean {
  return a === b || fingerprint(a) === fingerprint(b);
}

/** Undefined for a list or an object that holds nothing. */
function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.values(value).some((inner) => inner !== undefined) ? value : undefined;
}
