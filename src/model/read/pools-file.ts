import { Acknowledgement } from '../annotations';
import { Field } from './field';
import { isJson, Json } from '../json';
import { DeclaredPool, DeclaredRequirement, NodeClassRef, Reservation } from '../pool';
import { POOL_PLATFORMS } from '../pool-platform';
import { poolFields, POOLS_FORMAT_VERSION, PoolsFile } from '../pools-file';
import { parseQuantity } from '../quantity';
import { readLabelMap, readRequirement } from './affinity';
import { readTaint } from './node';
import { requirementFault } from '../selector';
import { CheckSettings, Severity } from '../settings';
import { didYouMean } from '../spelling';
import { Taint } from '../taint';
import { list, quote } from '../text';

const REGENERATE = 'run cdk8s synth to write the file again';
const EMPTY_NAME = { message: 'is empty', fix: `name the pool, or ${REGENERATE}` };

const FILE_FIELDS = ['$schema', 'kind', 'formatVersion', 'cluster', 'settings', 'pools'];
const REQUIREMENT_FIELDS = ['key', 'operator', 'values'];

/**
 * Reads `pools.json`. An unknown field is a problem, since passing over a misspelt `taints` would
 * approve pods that cannot run.
 */
export function readPoolsFile(root: Field): PoolsFile | undefined {
  const version = required(root, 'formatVersion');
  const number = version.integer() ?? POOLS_FORMAT_VERSION;
  if (number < 1 || number > POOLS_FORMAT_VERSION) {
    version.report({
      message: `is ${number}, but this cdk8s-placement reads versions 1 to ${POOLS_FORMAT_VERSION}`,
      fix: number > POOLS_FORMAT_VERSION ? 'upgrade cdk8s-placement' : REGENERATE,
    });
    return undefined;
  }
  allowOnly(root, number === 1 ? FILE_FIELDS : [...FILE_FIELDS, 'machineTypes']);
  const pools = readPools(required(root, 'pools'), number);
  return {
    cluster: required(root, 'cluster').string() ?? '',
    settings: readSettings(root.get('settings')),
    pools,
    machineTypes: ifSet(root.get('machineTypes'), (types) => types.list(readMapping)),
  };
}

/** `machines` knows what a machine type holds. */
function readMapping(field: Field): Json {
  if (isJson(field.value)) return field.value;
  field.report({ message: 'is not a machine type', fix: REGENERATE });
  return {};
}

function readPools(field: Field, version: number): DeclaredPool[] {
  const pools: DeclaredPool[] = [];
  const names = new Set<string>();
  for (const item of field.items()) {
    const pool = readPool(item, version);
    if (names.has(pool.name)) {
      const message = `two pools are named ${quote(pool.name)}`;
      item.get('name').report({ message, fix: 'rename one' });
    }
    names.add(pool.name);
    pools.push(pool);
  }
  return pools;
}

function readSettings(field: Field): CheckSettings {
  allowOnly(field, ['hasUndeclaredNodes', 'extendedResourceToleration', 'warnOnly', 'severities']);
  return {
    hasUndeclaredNodes: field.get('hasUndeclaredNodes').boolean() ?? false,
    extendedResourceToleration: field.get('extendedResourceToleration').boolean() ?? false,
    warnOnly: field.get('warnOnly').boolean() ?? false,
    severities: readSeverities(field.get('severities')),
  };
}

function readSeverities(field: Field): Record<string, Severity> {
  const allowed = Object.values(Severity);
  return Object.fromEntries(field.keys().map((rule) => [rule, oneOf(field.get(rule), allowed)]));
}

function readPool(field: Field, version: number): DeclaredPool {
  allowOnly(field, poolFields(version));
  const name = required(field, 'name').string() ?? '';
  if (field.get('name').value === '') field.get('name').report(EMPTY_NAME);
  const selector = readLabels(required(field, 'selector'));
  const nodeNames = field.get('nodeNames');
  const reservation = field.get('reservation');
  return {
    name,
    path: field.get('path').string() ?? name,
    description: field.get('description').string(),
    owner: field.get('owner').string(),
    external: field.get('external').boolean(),
    selector,
    labels: { ...selector, ...readLabels(field.get('labels')) },
    requirements: field.get('requirements').list((item) => readPoolRequirement(item, version)),
    taints: field.get('taints').list(readPoolTaint),
    startupTaints: field.get('startupTaints').list(readPoolTaint),
    allocatable: readAmounts(field.get('allocatable')),
    minNodes: field.get('minNodes').count(),
    maxNodes: field.get('maxNodes').count(),
    limits: ifSet(field.get('limits'), readAmounts),
    weight: field.get('weight').count(),
    maxPods: field.get('maxPods').count(),
    diskSize: ifSet(field.get('diskSize'), readSize),
    nodeClass: ifSet(field.get('nodeClass'), readNodeClass),
    platform: ifSet(field.get('platform'), (platform) => oneOf(platform, POOL_PLATFORMS)),
    nodeNames: nodeNames.isSet ? nodeNames.strings() : undefined,
    reservation: reservation.isSet ? readReservation(reservation) : undefined,
    deferred: ifSet(field.get('deferred'), (names) => names.strings()),
    unsupported: field.get('unsupported').strings(),
    acknowledgements: field.get('acknowledgements').list(readAcknowledgement),
  };
}

/** The valid amounts, each as it was written. */
function readAmounts(field: Field): Record<string, string> {
  const names = [...field.resources().keys()];
  return Object.fromEntries(names.map((name) => [name, String(field.get(name).value)]));
}

function readSize(field: Field): string {
  if ((parseQuantity(field.value) ?? 0n) <= 0n) {
    field.report({ message: `${quote(field.value)} is not a size`, fix: 'write it like 100Gi' });
  }
  return String(field.value);
}

function readNodeClass(field: Field): NodeClassRef {
  allowOnly(field, ['kind', 'name']);
  return {
    kind: required(field, 'kind').string() ?? '',
    name: required(field, 'name').string() ?? '',
  };
}

function readLabels(field: Field): Record<string, string> {
  return Object.fromEntries(readLabelMap(field).map(({ key, values }) => [key, values![0]]));
}

function readPoolRequirement(field: Field, version: number): DeclaredRequirement {
  allowOnly(field, version === 1 ? REQUIREMENT_FIELDS : [...REQUIREMENT_FIELDS, 'minValues']);
  const { key, operator, values } = readRequirement(field);
  field.report(requirementFault({ key, operator, values }));
  const requirement = field.get('values').isSet ? { key, operator, values } : { key, operator };
  const minValues = field.get('minValues').count();
  return minValues === undefined ? requirement : { ...requirement, minValues };
}

function readPoolTaint(field: Field): Taint {
  allowOnly(field, ['key', 'value', 'effect']);
  return readTaint(field);
}

function readReservation(field: Field): Reservation {
  allowOnly(field, ['namespaces', 'mode', 'agents', 'taints']);
  return {
    namespaces: required(field, 'namespaces').strings(),
    mode: oneOf(field.get('mode'), ['deny', 'warn'] as const),
    agents: field.get('agents').strings(),
    taints: field.get('taints').list(readPoolTaint),
  };
}

function readAcknowledgement(field: Field): Acknowledgement {
  allowOnly(field, ['rule', 'pool', 'reason']);
  return {
    rule: required(field, 'rule').string() ?? '',
    pool: field.get('pool').string(),
    reason: field.get('reason').string(),
  };
}

function oneOf<T extends string>(field: Field, allowed: readonly T[]): T {
  if (!allowed.includes(field.value as T)) {
    field.report({
      message: `${quote(field.value)} is not allowed`,
      fix: `use ${list(allowed, 'or')}`,
    });
  }
  return field.value as T;
}

function ifSet<T>(field: Field, read: (field: Field) => T): T | undefined {
  return field.isSet ? read(field) : undefined;
}

function required(parent: Field, key: string): Field {
  const field = parent.get(key);
  if (!field.isSet) field.report({ message: 'is missing', fix: REGENERATE });
  return field;
}

function allowOnly(field: Field, known: readonly string[]): void {
  for (const key of field.keys().filter((name) => !known.includes(name))) {
    field.get(key).report({
      message: `is not a known field${didYouMean(key, known)}`,
      fix: `remove it, or ${REGENERATE}`,
    });
  }
}
