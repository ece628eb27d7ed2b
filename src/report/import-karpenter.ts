/** The props of an imported Karpenter pool, as TypeScript. */
import { arrayLiteral, objectLiteral, recordLiteral, stringLiteral } from './typescript-code';
import { isJson, Json } from '../model/json';
import { DeclaredRequirement } from '../model/pool';
import { ONE, parseQuantity } from '../model/quantity';
import { NVIDIA_GPU } from '../model/well-known';
import { KarpenterProps } from '../operations/import/karpenter-pool';

const NEVER = 'Never';
const SECONDS_IN: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1 };
const SIZE_UNITS = [
  ['gibibytes', 1024n ** 3n],
  ['mebibytes', 1024n ** 2n],
] as const;

/** The code of each prop, or undefined for one that is not needed. */
export function karpenterCode(pool: KarpenterProps): Record<string, unknown> {
  const { architectures, capacityTypes } = pool;
  const isDefaultArchitecture = architectures.join() === 'amd64';
  return {
    platform: member('Platform', pool.platform),
    nodeClass: pool.nodeClass && `NodeClass.fromName(${text(pool.nodeClass)})`,
    architectures: isDefaultArchitecture ? undefined : members('Architecture', architectures),
    capacityTypes: members('CapacityType', capacityTypes),
    instanceCategories: arrayLiteral(pool.instanceCategories.map(text)),
    instanceFamilies: arrayLiteral(pool.instanceFamilies.map(text)),
    minInstanceGeneration: pool.minInstanceGeneration,
    requirements: lines(pool.requirements.map(requirementCode)),
    limits: limitsCode(pool.limits),
    weight: numberCode(pool.weight),
    disruption: disruptionCode(pool.disruption),
    expireAfter: durationCode(pool.expireAfter),
    neverExpire: pool.expireAfter === NEVER || undefined,
    terminationGracePeriod: durationCode(pool.terminationGracePeriod),
  };
}

function requirementCode({ key, operator, values = [], minValues }: DeclaredRequirement): string {
  const factory = operator[0].toLowerCase() + operator.slice(1);
  const isBound = operator === 'Gt' || operator === 'Lt';
  const operand = isBound ? numberCode(values[0]) : arrayLiteral(values.map(text));
  const options = objectLiteral({ minValues: numberCode(minValues) });
  const given = [text(key), operand, options].filter((code) => code !== undefined);
  return `Requirement.${factory}(${given.join(', ')})`;
}

/** `nodes` is the pool's `maxNodes`. */
function limitsCode(limits: Json): string | undefined {
  const inUnits = (name: string): number | undefined => {
    const amount = parseQuantity(limits[name]);
    return amount === undefined ? undefined : Number(amount) / Number(ONE);
  };
  const memory = parseQuantity(limits.memory);
  const others = Object.keys(limits).filter(
    (name) => !['cpu', 'memory', 'nodes', NVIDIA_GPU].includes(name),
  );
  return objectLiteral({
    // maxNodes cannot be zero, and this stops a pool just as well.
    cpu: inUnits('nodes') === 0 ? 0 : inUnits('cpu'),
    memory: memory === undefined ? undefined : sizeCode(memory / ONE),
    gpus: inUnits(NVIDIA_GPU),
    resources: recordLiteral(others.map((name) => [name, String(limits[name])])),
  });
}

function sizeCode(bytes: bigint): string {
  const unit = SIZE_UNITS.find(([, size]) => bytes % size === 0n);
  return unit ? `Size.${unit[0]}(${bytes / unit[1]})` : `Size.kibibytes(${Number(bytes) / 1024})`;
}

function disruptionCode({
  consolidationPolicy,
  consolidateAfter,
  budgets,
}: Json): string | undefined {
  const budgetsCode = Array.isArray(budgets) && budgets.filter(isJson).map(budgetCode);
  return objectLiteral({
    consolidationPolicy: consolidationPolicy && member('ConsolidationPolicy', consolidationPolicy),
    consolidateAfter: durationCode(consolidateAfter),
    neverConsolidate: consolidateAfter === NEVER || undefined,
    budgets: budgetsCode ? `[${budgetsCode.join(', ')}]` : undefined,
  });
}

function budgetCode({ nodes = '10%', reasons, schedule, duration }: Json): string {
  return objectLiteral({
    nodes: text(nodes),
    reasons: Array.isArray(reasons) ? members('DisruptionReason', reasons) : undefined,
    schedule: schedule && text(schedule),
    duration: durationCode(duration),
  })!;
}

/** From Go's spelling, such as `1h30m`. Undefined for `Never`. */
function durationCode(duration: unknown): string | undefined {
  const parts = [...String(duration).matchAll(/(\d+)([hms])/g)];
  if (parts.length === 0) return undefined;
  const seconds = parts.reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * SECONDS_IN[unit],
    0,
  );
  if (seconds === 0 || seconds % 60 !== 0) return `Duration.seconds(${seconds})`;
  return seconds % 3600 === 0
    ? `Duration.hours(${seconds / 3600})`
    : `Duration.minutes(${seconds / 60})`;
}

/** `CapacityType.ON_DEMAND` for `on-demand`. Only a name can come of it, whatever the value. */
function member(enumName: string, value: unknown): string {
  const words = String(value).replace(/([a-z])([A-Z])/g, '$1_$2');
  return `${enumName}.${words.replace(/\W/g, '_').toUpperCase()}`;
}

function members(enumName: string, values: readonly unknown[]): string | undefined {
  return arrayLiteral(values.map((value) => member(enumName, value)));
}

function lines(items: readonly string[]): string | undefined {
  if (items.length < 2) return arrayLiteral(items);
  return ['[', ...items.map((item) => `    ${item},`), '  ]'].join('\n');
}

function text(value: unknown): string {
  return stringLiteral(String(value));
}

function numberCode(value: unknown): string | undefined {
  return value === undefined || value === null ? undefined : String(Number(value));
}
