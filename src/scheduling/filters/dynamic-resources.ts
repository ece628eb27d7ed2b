/** The devices that a pod gets through DRA. `model/device-supply.ts` counts those of each node. */
import { getOrCreate, memoized, unique } from '../../model/collections';
import { classesByResource } from '../../model/device-supply';
import { ClaimReference, classNamedBy, classResource, DeviceClaim } from '../../model/devices';
import { Host } from '../../model/host';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { ONE, Quantity } from '../../model/quantity';
import { isGpuResource, Resources } from '../../model/resources';
import { objectId } from '../../model/workload';
import { Doubt, Objections, Reason } from '../reason';

/** What a pod asks of DRA. */
export interface DeviceNeeds {
  /** The DeviceClasses that it needs, and that the cluster lacks. */
  readonly missingClasses: readonly string[];
  /** The devices that its claims take for it alone, by the resource of their class. */
  readonly claimed: Resources;
  /** The resources of its requests and claims for which a DeviceClass answers. */
  readonly served: readonly string[];
}

const classesOf = memoized(classesByResource);

/** Undefined for a pod that asks nothing of DRA. Each of its claims is added to the doubts. */
export function deviceNeeds(
  pod: Pod,
  requests: Resources,
  inventory: Inventory,
  doubts: Doubt[],
): DeviceNeeds | undefined {
  const { deviceClasses, completeKinds } = inventory;
  const isServed = (resource: string): boolean =>
    classNamedBy(resource) !== undefined || classesOf(inventory).has(resource);
  const requested = [...requests.keys()].filter((name) => requests.get(name) && isServed(name));
  if (requested.length === 0 && pod.resourceClaims.length === 0) return undefined;

  const classNames = requested.flatMap((resource) => classNamedBy(resource) ?? []);
  const claimed = new Map<string, Quantity>();
  for (const reference of pod.resourceClaims) {
    const { kind, objectName } = reference;
    const claim = inventory.deviceClaims.get(objectId(kind, pod.namespace, objectName));
    doubts.push(claimDoubt(reference, claim, inventory));
    // A claim that has its devices no longer needs their class.
    if (!claim || claim.held.length > 0) continue;
    classNames.push(...claim.requests.flatMap((request) => request.classNames));
    // Pods that name one claim share its devices, so only a template's are taken by each.
    if (kind === 'ResourceClaimTemplate') addDevices(claimed, claim, inventory);
  }
  const isMissing = (name: string): boolean =>
    completeKinds.has('DeviceClass') && !deviceClasses.has(name);
  const missingClasses = unique(classNames.filter(isMissing));
  return { missingClasses, claimed, served: [...requested, ...claimed.keys()] };
}

function addDevices(into: Map<string, Quantity>, claim: DeviceClaim, inventory: Inventory): void {
  if (!inventory.completeKinds.has('ResourceSlice')) return;
  for (const { classNames, exclusiveCount } of claim.requests) {
    if (exclusiveCount <= 0 || !inventory.deviceClasses.has(classNames[0])) continue;
    const resource = classResource(classNames[0]);
    into.set(resource, getOrCreate(into, resource, () => 0n) + BigInt(exclusiveCount) * ONE);
  }
}

function claimDoubt(
  { name, kind, objectName }: ClaimReference,
  claim: DeviceClaim | undefined,
  { deviceClasses, completeKinds }: Inventory,
): Doubt {
  if (!claim) {
    // An operator may yet make it, as NVIDIA's does for a ComputeDomain.
    const isMissing = completeKinds.has(kind);
    const state = isMissing ? 'does not exist yet' : 'was not seen';
    const why = `needs the ${kind} ${objectName}, which ${state}`;
    return { kind: 'resource-claim', name, why, isMissing };
  }
  const needsCel = claim.requests.some(
    ({ hasSelectors, classNames }) =>
      hasSelectors || classNames.some((each) => deviceClasses.get(each)?.selector.needsCel),
  );
  const why = needsCel
    ? 'selects devices with CEL, which is not evaluated'
    : 'needs devices that other claims may hold';
  return { kind: 'resource-claim', name, why };
}

/** Runs after the filter of resources, which has counted the devices. */
export function checkDevices(
  needs: DeviceNeeds | undefined,
  requests: Resources,
  host: Host,
  into: Objections,
): void {
  for (const name of needs?.missingClasses ?? []) into.reasons.push({ kind: 'device-class', name });
  if (host.open) {
    for (const resource of needs?.served ?? []) doubtLackOnPool(resource, into);
  }
  if (!host.deviceSupplies) return;

  for (const [index, reason] of into.reasons.entries()) {
    if (reason.kind !== 'resource' || !host.deviceSupplies.has(reason.resource)) continue;
    into.reasons[index] = { ...reason, byDeviceClass: true };
  }
  for (const [resource, amount] of requests) {
    const why = host.deviceSupplies.get(resource)?.doubt;
    if (why && amount > 0n) into.doubts.push({ kind: 'devices', resource, why });
  }
}

/** A driver may publish devices that a pool does not declare, but no GPU that its machines lack. */
function doubtLackOnPool(resource: string, into: Objections): void {
  const isUndeclared = (reason: Reason): boolean => {
    if (reason.kind !== 'resource' || reason.resource !== resource) return false;
    return reason.allocatable === 0n && !(reason.machine && isGpuResource(resource));
  };
  if (!into.reasons.some(isUndeclared)) return;
  const why = 'the pool does not say which devices its nodes will publish';
  into.doubts.push({ kind: 'devices', resource, why, mayOffer: true });
}
