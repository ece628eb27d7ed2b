import { unique } from '../../model/collections';
import { Pool } from '../../model/pool';
import { Limit } from '../limit';
import { PodGroup } from '../pod-group';
import { Scenario } from '../scenario';

/** A proof that some pods cannot all run at once, in any order and with every pool at its largest. */
export interface Shortage {
  readonly groups: readonly PodGroup[];
  readonly limit: Limit;
  /**
   * What they need, and the most that they can have: a quantity for a `resource` that several
   * groups share, nodes or domains for pods that exclude each other, and otherwise pods.
   */
  readonly asked: bigint;
  readonly offered: bigint;
  /** At least so many of their pods stay Pending. */
  readonly leastPending: number;
}

/** The pools that have a node for any of the groups, or could have one but for their limits. */
export function poolsOf(scenario: Scenario, groups: readonly PodGroup[]): Pool[] {
  const { base } = scenario.snapshot;
  const feasible = unique(groups.map((group) => scenario.feasibleNodes(group)));
  const suppliers = feasible.flatMap(({ nodes, templates }) => [
    ...nodes,
    ...templates.map(({ headroom }) => headroom),
  ]);
  const pools = new Set(suppliers.map((each) => scenario.poolOf(each)));
  return base.pools.pools.filter((pool) => pools.has(pool));
}
