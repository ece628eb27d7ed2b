/** Why Karpenter adds no node for a pod, and what would change that. */
import { declareInOverlay } from './machine-steps';
import { selectPool } from './phrases';
import { isOtherProductsKey, matchingKey } from '../machines/labels';
import { isReservedKey } from '../machines/platform-labels';
import { unique } from '../model/collections';
import { Pool } from '../model/pool';
import { eligibility } from '../scheduling/eligibility';
import { isAboutLaunch, Reason } from '../scheduling/reason';
import { describeReason } from '../scheduling/wording';
import { poolsOf, Shortage } from '../simulation/bounds/shortage';
import { Packing } from '../simulation/packing';

/** What to select in place of a key that the pool must not set. Undefined if it may set it. */
export function insteadOfLabel(key: string, pool: Pool): string | undefined {
  const platform = pool.shapes[0]?.open?.launch?.platform;
  if (!platform) return undefined;
  const right = matchingKey(key, platform);
  if (right) return `select by ${right}, which is this platform's key for ${key}`;
  const isOutOfReach = isReservedKey(key, platform) || isOtherProductsKey(key, platform);
  return isOutOfReach ? `${selectPool(pool)} instead of ${key}` : undefined;
}

export function fixUnknownLabel(key: string, pool: Pool): string {
  const either = `select a label that Karpenter knows, or add ${key} to the labels of ${pool.path}`;
  return insteadOfLabel(key, pool) ?? either;
}

/** The pools that have nodes for some pods and can add none, whatever their limits. */
export interface Stalls {
  /** Empty, or clauses that each begin with a semicolon. */
  readonly why: string;
  readonly fixes: readonly string[];
}

export function stallsOf({
  groups,
  packing,
}: Pick<Shortage, 'groups'> & { packing: Packing }): Stalls {
  const stalls = poolsOf(packing.scenario, groups).flatMap((pool) => {
    const [next] = pool.shapes;
    if (!next?.open?.launch && !next?.open?.halt) return [];
    const reasons = groups.flatMap((group) => eligibility(group, next).reasons);
    const halts = reasons.filter(({ kind }) => kind === 'halt');
    const causes = halts.length > 0 ? halts : reasons.filter(isAboutLaunch);
    return causes.map((reason) => ({ pool, reason }));
  });
  return {
    why: unique(stalls.map(({ pool, reason }) => `; ${describeStall(reason, pool)}`)).join(''),
    fixes: unique(stalls.map(({ pool, reason }) => fixStall(reason, pool))),
  };
}

function describeStall(reason: Reason, { name }: Pool): string {
  if (reason.kind === 'halt') return `${name} ${describeReason(reason)}`;
  return `a new node of ${name} would not help: ${describeReason(reason)}`;
}

function fixStall(reason: Reason, pool: Pool): string {
  if (reason.kind === 'label') return fixUnknownLabel(reason.requirement.key, pool);
  if (reason.kind !== 'resource') return `repair or replace ${pool.path}`;
  if (reason.unknownToKarpenter) return declareInOverlay(reason.resource);
  return `give ${pool.name} larger nodes`;
}
