/** From a pod template to the pod that the scheduler meets, as the API server's plugins make it. */
import { limitFaults, withLimitDefaults } from './limit-range';
import { podLevelFaults, withPodLevelDefaults } from './pod-level';
import { priorityFaults, withPriority } from './priority';
import { quotaFaults } from './quota-terms';
import { runtimeClassFaults, withRuntimeClass } from './runtime-class';
import { unique } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { Fault, Problem } from '../../model/problem';
import { addResources, isExtendedResource, Resources } from '../../model/resources';
import { isParsable } from '../../model/selector';
import { quote } from '../../model/text';
import { Toleration } from '../../model/toleration';
import { FAILURE_KEYS } from '../../model/well-known';
import { attachmentsOf } from '../attachments';
import { DeviceNeeds, deviceNeeds } from '../filters/dynamic-resources';
import { volumeAffinities, VolumeAffinity } from '../filters/volume-binding';
import { footprintOf, Load, withVolumes } from '../load';
import { Doubt } from '../reason';
import { containerRequests, podRequests } from '../requests';

/** What the API server knows when it admits a pod. */
export interface Admission {
  readonly inventory: Inventory;
  readonly extendedResourceToleration: boolean;
  /** Some of the pod's amounts only stand in for tokens, so none is held against a bound. */
  readonly hasUnknownAmounts?: boolean;
}

/** A pod as the scheduler would meet it. */
export interface AdmittedPod {
  readonly pod: Pod;
  readonly requests: Resources;
  /** What it takes from its node. */
  readonly footprint: Load;
  /** Why the API server would refuse it. */
  readonly refusals: readonly Problem[];
  /** What we cannot judge, whatever the host. */
  readonly doubts: readonly Doubt[];
  /** The nodes that can reach each of its bound volumes. */
  readonly volumes: readonly VolumeAffinity[];
  /** Absent unless it gets devices through DRA. */
  readonly devices?: DeviceNeeds;
}

export const DEFAULT_FAILOVER_SECONDS = 300;

const DEFAULT_TOLERATIONS: readonly Toleration[] = FAILURE_KEYS.map((key) => ({
  key,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: DEFAULT_FAILOVER_SECONDS,
}));

/**
 * Runs the default admission plugins, in the API server's order, on a pod made from a template.
 * @param problems what validation has found in the template, which comes before any plugin
 */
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
    if (!admission.hasUnknownAmounts) faults.push(...limitFaults(pod, ranges));
    pod = withPodLevelDefaults(pod);
  }
  faults.push(...priorityFaults(pod, inventory));
  pod = withPriority(pod, inventory);
  const devices = admission.extendedResourceToleration ? deviceTolerations(pod) : [];
  pod = { ...pod, tolerations: withTolerations(withDefaultTolerations(pod.tolerations), devices) };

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
  if (!admission.hasUnknownAmounts) faults.push(...podLevelFaults(pod));
  faults.push(...quotaFaults(pod, inventory));

  const admitted = asAdmitted(pod, inventory);
  const standing = problems.filter(({ gate }) => !gate || !inventory.openGates.has(gate));
  const refusals =
    standing.length > 0 ? standing : faults.map((fault) => ({ ...fault, field: [] }));
  return { ...admitted, refusals, doubts: [...doubts, ...admitted.doubts] };
}

/** For a pod that has already passed admission. */
export function asAdmitted(pod: Pod, inventory: Inventory): AdmittedPod {
  const doubts = [...doubtsAbout(pod)];
  const requests = podRequests(pod);
  const devices = deviceNeeds(pod, requests, inventory, doubts);
  const volumes = volumeAffinities(pod, inventory, doubts);
  const taken = devices ? addResources(requests, devices.claimed) : requests;
  const footprint = withVolumes(footprintOf(pod, taken), attachmentsOf(pod, inventory));
  return { pod, requests, footprint, refusals: [], doubts, volumes, devices };
}

function* doubtsAbout(pod: Pod): Iterable<Doubt> {
  const meetsScheduler = pod.nodeName === undefined;
  if (pod.schedulerName && meetsScheduler) yield { kind: 'scheduler', name: pod.schedulerName };
  for (const name of pod.schedulingGates) yield { kind: 'gate', name };
  if (!meetsScheduler) return;
  if (pod.podGroup !== undefined) yield { kind: 'gang', name: pod.podGroup };
  for (const { term } of pod.preferences) {
    const unreadable = term.matchExpressions.find((requirement) => !isParsable(requirement));
    if (unreadable) yield { kind: 'label', key: unreadable.key, unreadable };
  }
}

/**
 * Adds tolerations as controllers and admission do: one that differs only in its timer is replaced
 * in place.
 */
export function withTolerations(
  own: readonly Toleration[],
  added: readonly Toleration[],
): Toleration[] {
  const replaced = own.map((old) => added.find((other) => matchAlike(old, other)) ?? old);
  const appended = added.filter((other) => !own.some((old) => matchAlike(old, other)));
  return [...replaced, ...appended];
}

function matchAlike(a: Toleration, b: Toleration): boolean {
  const sameValue = (a.value ?? '') === (b.value ?? '');
  return a.key === b.key && a.operator === b.operator && a.effect === b.effect && sameValue;
}

function withDefaultTolerations(own: readonly Toleration[]): Toleration[] {
  const lacking = DEFAULT_TOLERATIONS.filter(
    (usual) => !own.some((mine) => suppresses(mine, usual)),
  );
  return [...own, ...lacking];
}

// The plugin looks at neither operator nor value, so a toleration that matches nothing can still
// suppress a default.
function suppresses({ key, effect }: Toleration, usual: Toleration): boolean {
  return (!key || key === usual.key) && (!effect || effect === usual.effect);
}

function deviceTolerations({ containers }: Pod): Toleration[] {
  const requested = containers.flatMap((container) => [...containerRequests(container).keys()]);
  const devices = unique(requested.filter(isExtendedResource)).sort();
  return devices.map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' }));
}
