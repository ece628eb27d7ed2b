/** Dynamic resource allocation (DRA): devices that drivers publish, and how pods ask for them. */

/** Every DeviceClass answers to a resource of this prefix and its own name. */
const CLASS_RESOURCE_PREFIX = 'deviceclass.resource.kubernetes.io/';

/** The key under which a device's driver stands among its attributes. */
export const DRIVER = 'driver';

/** What we can read of some CEL selectors. A device must pass them all. */
export interface DeviceSelector {
  /** The text that the `DRIVER`, or an attribute named `domain/name`, must equal. */
  readonly equals: readonly (readonly [key: string, value: string])[];
  /** They also hold something that only a CEL interpreter could judge. */
  readonly needsCel: boolean;
}

export interface DeviceClass {
  readonly name: string;
  readonly selector: DeviceSelector;
  /** Its `extendedResourceName`, such as `nvidia.com/gpu`. */
  readonly resource?: string;
  /** Absent in a manifest. */
  readonly createdAt?: string;
}

export interface Device {
  /** `driver/pool/name`, by which a claim holds it. */
  readonly id: string;
  /** Its `DRIVER`, and the attributes that are text. */
  readonly attributes: ReadonlyMap<string, string>;
  /** Absent when several nodes can reach it. */
  readonly node?: string;
  /** Several claims may hold it at once. */
  readonly isShared: boolean;
  /** It is tainted, or is a partition that others overlap, so a claim may not get it. */
  readonly isConditional: boolean;
}

export interface DeviceSlice {
  /** `driver/pool`. */
  readonly pool: string;
  /** Only the slices of a pool's latest generation count. */
  readonly generation: number;
  /** How many slices that generation has when it is whole. */
  readonly sliceCount: number;
  readonly devices: readonly Device[];
}

export interface DeviceRequest {
  /** One, or one for each alternative. */
  readonly classNames: readonly string[];
  /** How many devices it surely keeps from all other claims. */
  readonly exclusiveCount: number;
  readonly hasSelectors: boolean;
}

/** A ResourceClaim, or a template of one. */
export interface DeviceClaim {
  readonly requests: readonly DeviceRequest[];
  /** The `id` of each device that it has been given. */
  readonly held: readonly string[];
}

/** An entry of a pod's `spec.resourceClaims`. */
export interface ClaimReference {
  readonly name: string;
  readonly kind: 'ResourceClaim' | 'ResourceClaimTemplate';
  readonly objectName: string;
}

/** How a node gets a resource from DRA, where no device plugin offers it. */
export interface DeviceSupply {
  /** Nothing that we know limits the amount. Otherwise the node's `allocatable` has the most. */
  readonly isUncounted?: boolean;
  /** Why a pod may not get the amount that seems free, as a clause. */
  readonly doubt?: string;
}

export function classResource(className: string): string {
  return `${CLASS_RESOURCE_PREFIX}${className}`;
}

/** The inverse of `classResource`. Undefined for any other resource. */
export function classNamedBy(resource: string): string | undefined {
  if (!resource.startsWith(CLASS_RESOURCE_PREFIX)) return undefined;
  return resource.slice(CLASS_RESOURCE_PREFIX.length);
}

/** Whether nothing that we can read of a selector rules a device out. */
export function maySelectDevice({ equals }: DeviceSelector, { attributes }: Device): boolean {
  return equals.every(([key, value]) => (attributes.get(key) ?? value) === value);
}

/** CEL fails on an attribute that a device lacks, so such a device is neither in nor out. */
export function surelySelectsDevice(selector: DeviceSelector, { attributes }: Device): boolean {
  const { equals, needsCel } = selector;
  return !needsCel && equals.every(([key, value]) => attributes.get(key) === value);
}
