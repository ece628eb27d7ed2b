import { fingerprint, Json } from '../../model/json';
import { Container, Pod } from '../../model/pod';
import { formatQuantity } from '../../model/quantity';
import { REQUIRED } from '../../model/read/affinity';
import { Requirements, Resources } from '../../model/resources';

/**
 * The strategic merge patch that turns one pod spec into the other, for the edits that steps make.
 */
export function podSpecPatch(before: Pod, after: Pod): Json {
  const differs = (key: 'tolerations' | 'requiredTerms'): boolean =>
    fingerprint(before[key]) !== fingerprint(after[key]);
  const removed = (key: 'affinity' | 'antiAffinity'): Json | undefined =>
    before[key].length > after[key].length ? { [REQUIRED]: null } : undefined;
  const terms = after.requiredTerms?.map(({ matchExpressions, matchFields }) => ({
    matchExpressions: some(matchExpressions),
    matchFields: some(matchFields),
  }));
  const containers = (main: boolean): Json[] | undefined =>
    some(
      after.containers.flatMap((container: Container, i) => {
        const resources =
          (container.role === 'main') === main
            ? requirementsPatch(before.containers[i], container)
            : undefined;
        return resources ? [{ name: container.name, resources }] : [];
      }),
    );

  // Through JSON, to shed the fields that are undefined.
  return JSON.parse(
    JSON.stringify({
      // A patch replaces this list whole.
      tolerations: differs('tolerations') ? after.tolerations : undefined,
      nodeSelector: nodeSelectorPatch(before, after),
      affinity: filled({
        nodeAffinity: differs('requiredTerms')
          ? { [REQUIRED]: terms ? { nodeSelectorTerms: terms } : null }
          : undefined,
        podAffinity: removed('affinity'),
        podAntiAffinity: removed('antiAffinity'),
      }),
      topologySpreadConstraints: some(
        before.spread
          .filter((each) => !after.spread.includes(each))
          .map(({ topologyKey, minDomains }) => ({
            topologyKey,
            whenUnsatisfiable: 'ScheduleAnyway',
            minDomains: minDomains === undefined ? undefined : null,
          })),
      ),
      initContainers: containers(false),
      containers: containers(true),
      resources:
        before.podResources &&
        after.podResources &&
        requirementsPatch(before.podResources, after.podResources),
    }),
  );
}

function nodeSelectorPatch(before: Pod, after: Pod): Json | undefined {
  const [old, now] = [before, after].map(
    ({ nodeSelector }) => new Map(nodeSelector.map(({ key, values = [] }) => [key, values[0]])),
  );
  const changed = [...old.keys(), ...now.keys()].filter((key) => old.get(key) !== now.get(key));
  return filled(Object.fromEntries(changed.map((key) => [key, now.get(key) ?? null])));
}

function requirementsPatch(before: Requirements, after: Requirements): Json | undefined {
  const changes = (old: Resources, now: Resources): Json | undefined =>
    filled(
      Object.fromEntries(
        [...now]
          .filter(([name, amount]) => old.get(name) !== amount)
          .map(([name, amount]) => [name, formatQuantity(name, amount)]),
      ),
    );
  return filled({
    requests: changes(before.requests, after.requests),
    limits: changes(before.limits, after.limits),
  });
}

function filled(object: Json): Json | undefined {
  return Object.values(object).some((value) => value !== undefined) ? object : undefined;
}

function some<T extends readonly unknown[]>(items: T): T | undefined {
  return items.length > 0 ? items : undefined;
}
