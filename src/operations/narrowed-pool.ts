/** What a pool loses when its declaration is narrowed: in machines, zones or size. */
import { isDeepStrictEqual } from 'node:util';
import { Host, isOpenLabel } from '../model/host';
import { DeclaredPool } from '../model/pool';
import { parseQuantity } from '../model/quantity';
import { Requirement, satisfies, selectorOf, selects } from '../model/selector';

type Amounts = Readonly<Record<string, string | number | undefined>>;

/**
 * The nodes that the new declaration would not make again.
 * @returns undefined if it allows all that the old one did
 */
export function nodesRuledOut(
  before: DeclaredPool,
  after: DeclaredPool,
  nodes: readonly Host[],
): readonly Host[] | undefined {
  // Nothing says which nodes a smaller pool would keep, so its pods are fitted to new ones.
  if (isLowered(ceilingsOf(before), ceilingsOf(after))) return nodes;
  // A size that is not declared is unknown, but such a device is absent.
  const devices = Object.keys(before.allocatable).filter((key) => key.includes('/'));
  const losesDevice = devices.some((key) => !(key in after.allocatable));
  if (losesDevice || isLowered(before.allocatable, after.allocatable)) return nodes;

  const known = [...selectorOf(Object.entries(before.labels)), ...before.requirements];
  // A NodePool's requirement of one value is read as a label. Any other new label only adds.
  const fixed = selectorOf(Object.entries(after.labels)).filter(
    ({ key }) => isOpenLabel(key) || known.some((each) => each.key === key),
  );
  const narrower = [...fixed, ...after.requirements].filter((each) => !isImplied(each, known));
  const dropped = (before.nodeNames ?? []).filter(
    (name) => !(after.nodeNames?.includes(name) ?? true),
  );
  if (narrower.length === 0 && dropped.length === 0) return undefined;
  return nodes.filter(({ name, labels }) => {
    const judged = narrower.filter(({ key }) => labels.has(key));
    return dropped.includes(name) || !selects(judged, labels);
  });
}

function ceilingsOf({ maxNodes, maxPods, diskSize, limits }: DeclaredPool): Amounts {
  return { ...limits, maxNodes, maxPods, diskSize };
}

/** An amount that is absent has no bound. */
function isLowered(before: Amounts, after: Amounts): boolean {
  return Object.entries(after).some(([key, amount]) => {
    if (amount === undefined) return false;
    const old = before[key];
    return old === undefined || parseQuantity(String(amount))! < parseQuantity(String(old))!;
  });
}

function isImplied(wanted: Requirement, known: readonly Requirement[]): boolean {
  const allows = (value: string): boolean => satisfies(wanted, value);
  return known.some((each) => {
    const isListed = each.key === wanted.key && each.operator === 'In';
    return isListed ? each.values!.every(allows) : isDeepStrictEqual(each, wanted);
  });
}
