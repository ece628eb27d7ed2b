import { Distinctions } from './distinctions';
import { HostClass, HostClassifier } from './host-classes';
import { getOrCreate, memoized, sortBy } from '../model/collections';
import { Host } from '../model/host';
import { nodesOf, Pool } from '../model/pool';
import { AdmittedPod } from '../scheduling/admission/admit';
import { isUndecided } from '../scheduling/filters/node-affinity';

/** Which pools may have one label. */
interface Carriers {
  readonly byValue: Map<string, Set<Pool>>;
  /** Those whose nodes may have any value. */
  readonly undecided: Set<Pool>;
}

/** The pools of a cluster, and the classes of their nodes. */
export class PoolIndex {
  private readonly positions: ReadonlyMap<Pool, number>;
  private readonly carriers = new Map<string, Carriers>();
  private readonly classifierOf = memoized((pool: Pool) => new HostClassifier(nodesOf(pool)));

  constructor(public readonly pools: readonly Pool[]) {
    this.positions = new Map(pools.map((pool, position) => [pool, position]));
  }

  public classesOf(pool: Pool, distinctions: Distinctions): HostClass[] {
    return nodesOf(pool).length === 0 ? [] : this.classifierOf(pool).classesBy(distinctions);
  }

  /** Leaves out pools that lack a label which the pod requires, and so certainly refuse it. */
  public candidatesFor({ pod, doubts }: AdmittedPod): readonly Pool[] {
    const onlyTerm = pod.requiredTerms?.length === 1 ? pod.requiredTerms[0].matchExpressions : [];
    const required = [...pod.nodeSelector, ...onlyTerm].filter(({ operator }) => operator === 'In');
    // Another scheduler need not heed a selector.
    if (doubts.some(({ kind }) => kind === 'scheduler')) return this.pools;

    let fewest = this.pools;
    for (const { key, values = [] } of required) {
      const { byValue, undecided } = this.carriersOf(key);
      const pools = new Set([
        ...undecided,
        ...values.flatMap((value) => [...(byValue.get(value) ?? [])]),
      ]);
      if (pools.size < fewest.length) fewest = sortBy(pools, (pool) => this.positions.get(pool)!);
    }
    return fewest;
  }

  /** Whether some node of a pool may have one of these values of a label. */
  public mayHave(pool: Pool, key: string, values: readonly string[]): boolean {
    const { byValue, undecided } = this.carriersOf(key);
    return undecided.has(pool) || values.some((value) => byValue.get(value)?.has(pool));
  }

  private carriersOf(key: string): Carriers {
    return getOrCreate(this.carriers, key, () => {
      const carriers: Carriers = { byValue: new Map(), undecided: new Set() };
      for (const pool of this.pools) {
        for (const host of [...pool.hosts, ...pool.shapes]) addCarrier(carriers, key, host, pool);
      }
      return carriers;
    });
  }
}

function addCarrier({ byValue, undecided }: Carriers, key: string, host: Host, pool: Pool): void {
  const value = host.labels.get(key);
  if (value !== undefined) getOrCreate(byValue, value, () => new Set()).add(pool);
  else if (isUndecided(key, host)) undecided.add(pool);
}
