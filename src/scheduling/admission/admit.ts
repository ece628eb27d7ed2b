import { limitFaults, withLimitDefaults } from './limit-range';
import { podLevelFaults, withPodLevelDefaults } from './pod-level';
import { runtimeClassFaults, withRuntimeClass } from './runtime-class';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { Fault, Problem } from '../../model/problem';
import { isExtendedResource, Resources } from '../../model/resources';
import { isParsable } from '../../model/selector';
import { quote } from '../../model/text';
import { Toleration } from '../../model/toleration';
import { FAILURE_KEYS } from '../../model/well-known';
import { VolumeReach, volumeReaches } from '../filters/volume-binding';
import { Doubt } from '../reason';
import { containerRequests, podRequests } from '../requests';

/** What the API server knows when it admits a pod. */
export interface Admission {
  readonly inventory: Inventory;
  readonly extendedResourceToleration: boolean;
}

/** A pod as the scheduler would meet it. */
export interface AdmittedPod {
  readonly pod: Pod;
  readonly requests: Resources;
  /** Why the API server would refuse it. */
  readonly refusals: readonly Problem[];
  /** What we cannot judge, whatever the host. */
  readonly doubts: readonly Doubt[];
  /** The nodes that can reach each of its bound volumes. */
  readonly volumes: readonly VolumeReach[];
}

export const DEFAULT_FAILOVER_SECONDS = 300;
const DEFAULT_TOLERATIONS: readonly Toleration[] = FAILURE_KEYS.map((key) => ({
  key,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: DEFAULT_FAILOVER_SECONDS,
}));

/** Runs the default admission plugins, in the API server's order, on a pod made from a template. */
export function admit(
  template: Pod,
  admission: Admission,
  problems: readonly Problem[] = [],
): AdmittedPod {
  const { inventory } = admission;
  const faults: Fault[] = [];
  const doubts: Doubt[] = [];
  let pod = withPodLevelDefaults(template);

  const ranges = inventory.limits.get(pod.namespace);
  if (ranges) {
    pod = withLimitDefaults(pod, ranges);
    faults.push(...limitFaults(pod, ranges));
    pod = withPodLevelDefaults(pod);
  }
  pod = { ...pod, tolerations: withDefaultTolerations(pod.tolerations) };
  const devices = admission.extendedResourceToleration ? deviceTolerations(pod) : [];
  if (devices.length > 0) pod = { ...pod, tolerations: withTolerations(pod.tolerations, devices) };

  const name = pod.runtimeClassName;
  const runtimeClass = name === undefined ? undefined : inventory.runtimeClasses.get(name);
  if (name === undefined || runtimeClass) {
    faults.push(...runtimeClassFaults(pod, runtimeClass));
    if (runtimeClass) pod = withRuntimeClass(pod, runtimeClass);
  } else if (inventory.completeKinds.has('RuntimeClass')) {
    faults.push({
      message: `the RuntimeClass ${quote(name)} does not exist`,
      fix: 'create it, or remove runtimeClassName',
    });
  } else {
    doubts.push({ kind: 'runtime-class', name });
  }
  faults.push(...podLevelFaults(pod));

  const candidate = asAdmitted(pod, inventory);
  const refusals =
    problems.length > 0 ? problems : faults.map((fault) => ({ ...fault, field: [] }));
  return {
    pod,
    requests: candidate.requests,
    refusals,
    doubts: doubts.concat(candidate.doubts),
    volumes: candidate.volumes,
  };
}

/** For a pod that has already passed admission. */
export function asAdmitted(pod: Pod, inventory: Inventory): AdmittedPod {
  const doubts: Doubt[] = [];
  if (pod.schedulerName && pod.nodeName === undefined) {
    doubts.push({ kind: 'scheduler', name: pod.schedulerName });
  }
  for (const name of pod.schedulingGates) doubts.push({ kind: 'gate', name });
  for (const name of pod.resourceClaims) doubts.push({ kind: 'resource-claim', name });
  for (const { term } of pod.nodeName === undefined ? pod.preferences : []) {
    const unreadable = term.matchExpressions.find((requirement) => !isParsable(requirement));
    if (unreadable) doubts.push({ kind: 'label', key: unreadable.key, unreadable });
  }
  const volumes = volumeReaches(pod, inventory, doubts);
  return { pod, requests: podRequests(pod), refusals: [], doubts, volumes };
}

/**
 * Adds tolerations as controllers and admission do: one that differs only in its timer is replaced
 * in place.
 */
export function withTolerations(
  own: readonly Toleration[],
  added: readonly Toleration[],
): Toleration[] {
  const same = (a: Toleration, b: Toleration): boolean =>
    a.key === b.key &&
    a.operator === b.operator &&
    a.effect === b.effect &&
    (a.value ?? '') === (b.value ?? '');
  return [
    ...own.map((toleration) => added.find((other) => same(toleration, other)) ?? toleration),
    ...added.filter((other) => !own.some((toleration) => same(toleration, other))),
  ];
}

// The plugin looks at neither operator nor value, so a toleration that matches nothing can still
// suppress a default.
function withDefaultTolerations(own: readonly Toleration[]): Toleration[] {
  return own.concat(
    DEFAULT_TOLERATIONS.filter(
      ({ key }) =>
        !own.some((t) => (!t.key || t.key === key) && (!t.effect || t.effect === 'NoExecute')),
    ),
  );
}

function deviceTolerations(pod: Pod): Toleration[] {
  const names = new Set<string>();
  pod.containers.forEach((container) =>
    containerRequests(container).forEach((_, name) => isExtendedResource(name) && names.add(name)),
  );
  return [...names].sort().map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' }));
}
