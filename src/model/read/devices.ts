/** Reads `resource.k8s.io` in v1, and in the betas that 1.32 and 1.33 serve. */
import { readDeviceSelector } from './device-selector';
import { Field } from './field';
import { readName } from './metadata';
import {
  ClaimReference,
  Device,
  DeviceClaim,
  DeviceClass,
  DeviceRequest,
  DeviceSlice,
  DRIVER,
} from '../devices';

export function readDeviceClass(root: Field): DeviceClass {
  const metadata = root.get('metadata');
  const spec = root.get('spec');
  return {
    name: readName(metadata),
    selector: readDeviceSelector(spec.get('selectors')),
    resource: spec.get('extendedResourceName').string(),
    createdAt: metadata.get('creationTimestamp').string(),
  };
}

export function readDeviceSlice(root: Field): DeviceSlice {
  const spec = root.get('spec');
  const driver = spec.get('driver').string() ?? '';
  const pool = spec.get('pool');
  const poolId = `${driver}/${pool.get('name').string()}`;
  const node = spec.get('nodeName').string() || undefined;
  return {
    pool: poolId,
    generation: pool.get('generation').integer() ?? 0,
    sliceCount: pool.get('resourceSliceCount').integer() ?? 1,
    devices: spec.get('devices').list((field) => readDevice(field, driver, poolId, node)),
  };
}

function readDevice(field: Field, driver: string, pool: string, node?: string): Device {
  // v1beta1 keeps all but the name one level down.
  const body = field.get('basic').isSet ? field.get('basic') : field;
  const isBlocking = (taint: Field): boolean => taint.get('effect').string() !== 'None';
  const isTainted = body.get('taints').items().some(isBlocking);
  return {
    id: `${pool}/${field.get('name').string()}`,
    attributes: readAttributes(body.get('attributes'), driver),
    node: node ?? body.get('nodeName').string(),
    isShared: body.get('allowMultipleAllocations').boolean() ?? false,
    isConditional: isTainted || body.get('consumesCounters').items().length > 0,
  };
}

function readAttributes(field: Field, driver: string): Map<string, string> {
  const attributes = new Map([[DRIVER, driver]]);
  for (const key of field.keys()) {
    const text = field.get(key).get('string').string();
    // A name with no domain is in that of its driver.
    if (text !== undefined) attributes.set(key.includes('/') ? key : `${driver}/${key}`, text);
  }
  return attributes;
}

export function readDeviceClaim(root: Field): DeviceClaim {
  const results = root.at(['status', 'allocation', 'devices', 'results']).items();
  const idOf = (result: Field): string =>
    ['driver', 'pool', 'device'].map((key) => result.get(key).string()).join('/');
  return {
    requests: readRequests(root.get('spec')),
    held: results.filter((result) => !result.get('adminAccess').boolean()).map(idOf),
  };
}

export function readDeviceClaimTemplate(root: Field): DeviceClaim {
  return { requests: readRequests(root.get('spec').get('spec')), held: [] };
}

function readRequests(spec: Field): readonly DeviceRequest[] {
  return spec.get('devices').get('requests').list(readRequest);
}

function readRequest(field: Field): DeviceRequest {
  const alternatives = field.get('firstAvailable').items();
  // v1beta1 has no `exactly`, and keeps its fields on the request.
  const exact = field.get('exactly').isSet ? field.get('exactly') : field;
  const choices = alternatives.length > 0 ? alternatives : [exact];
  const isExclusive = alternatives.length === 0 && !exact.get('adminAccess').boolean();
  return {
    classNames: choices.flatMap((choice) => choice.get('deviceClassName').string() ?? []),
    // A request for all of a node's devices has no count, and needs at least one.
    exclusiveCount: isExclusive ? (exact.get('count').integer() ?? 1) : 0,
    hasSelectors: choices.some((choice) => choice.get('selectors').items().length > 0),
  };
}

export function readClaimReference(field: Field): ClaimReference {
  const name = field.get('name').string() ?? '';
  // Before 1.31 both names stood under `source`.
  const source = field.get('source').isSet ? field.get('source') : field;
  const template = source.get('resourceClaimTemplateName').string();
  if (template) return { name, kind: 'ResourceClaimTemplate', objectName: template };
  const objectName = source.get('resourceClaimName').string() ?? name;
  return { name, kind: 'ResourceClaim', objectName };
}
