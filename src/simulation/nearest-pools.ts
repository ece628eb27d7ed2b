/**
 * The pools that a pod misses by least, without judging it on them all. What holds on every host of
 * a pool gives a floor for its rank. Pools are judged from the lowest floor up, until enough have
 * been found that no other can beat.
 */
import { FittedWorkload, PoolFit } from './fit-workloads';
import { PoolIndex } from './pool-index';
import { getOrCreate, memoized, sortBy, sumBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { Pool } from '../model/pool';
import { larger, Quantity } from '../model/quantity';
import { isHard, sameTaint, Taint } from '../model/taint';
import { isTolerated } from '../model/toleration';
import { missRank, STEPS, TOLERATED_BONUS } from '../scheduling/distance';
import { allocatableOf } from '../scheduling/load';

/** Nearest first, and of equals the earlier pool. */
export function nearestPools(
  fitted: FittedWorkload,
  pools: readonly Pool[],
  count: number,
): PoolFit[] {
  const index = indexOf(pools);
  const byFloor = sortBy(
    pools.map((pool, position) => ({ pool, position, floor: rankFloor(fitted, pool, index) })),
    ({ floor }) => floor,
  );
  let nearest: { fit: PoolFit; rank: number; position: number }[] = [];
  for (const { pool, position, floor } of byFloor) {
    const last = nearest[count - 1];
    if (last && (floor - last.rank || position - last.position) > 0) continue;
    const fit = fitted.fitOn(pool);
    nearest = [...nearest, { fit, position, rank: missRank(fit, fit.host) }]
      .sort((a, b) => a.rank - b.rank || a.position - b.position)
      .slice(0, count);
  }
  return nearest.map(({ fit }) => fit);
}

function rankFloor({ pod, footprint }: FittedWorkload, pool: Pool, index: PoolIndex): number {
  // A pod that names its node passes most taints.
  if (pod.nodeName !== undefined) return 0;
  const facts = factsOf(pool);
  const onlyTerm = pod.requiredTerms?.length === 1 ? pod.requiredTerms[0].matchExpressions : [];
  const lacking = [...pod.nodeSelector, ...onlyTerm].filter(
    ({ key, operator, values = [] }) => operator === 'In' && !index.mayHave(pool, key, values),
  );
  const refusing = facts.commonTaints.filter((taint) => !isTolerated(pod.tolerations, taint));
  const tooLarge = sumBy(footprint.used, ([resource, amount]) =>
    Number(!facts.mayHold(resource, amount)),
  );
  const bonus = facts.isTainted && refusing.length === 0 ? TOLERATED_BONUS : 0;
  return (
    lacking.length * STEPS.choice + refusing.length * STEPS.refusal + tooLarge * STEPS.room - bonus
  );
}

const indexOf = memoized((pools: readonly Pool[]) => new PoolIndex(pools));
const factsOf = memoized((pool: Pool) => new PoolFacts(unique([...pool.hosts, ...pool.shapes])));

/** What is true of all the hosts of a pool. */
class PoolFacts {
  public readonly commonTaints: readonly Taint[];
  public readonly isTainted: boolean;
  private readonly largest = new Map<string, Quantity | undefined>();

  constructor(private readonly hosts: readonly Host[]) {
    const isOnAll = (taint: Taint): boolean =>
      hosts.every(({ taints }) => taints.some((other) => sameTaint(taint, other)));
    this.commonTaints = hosts[0].taints.filter(isHard).filter(isOnAll);
    this.isTainted = hosts.some(({ taints }) => taints.length > 0);
  }

  public mayHold(resource: string, amount: Quantity): boolean {
    const largest = getOrCreate(this.largest, resource, () => {
      const sizes = this.hosts.map((host) => allocatableOf(host, resource));
      return sizes.includes(undefined) ? undefined : (sizes as Quantity[]).reduce(larger);
    });
    return largest === undefined || amount <= largest;
  }
}
