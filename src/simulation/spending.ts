/**
 * What the new nodes of a packing use of their pools' limits. There are two accounts.
 *
 * For a witness, each node is charged for one machine that surely holds its pods, at the most that
 * it may cost. For a proof, it is charged the least of each resource that any machine which may
 * hold them costs, so no real choice of machines is cheaper.
 */
import { NewNode } from './new-node';
import { Scenario } from './scenario';
import { minBy, sumBy } from '../model/collections';
import { Bound } from '../model/machine';
import { Pool } from '../model/pool';
import { Quantity, smaller } from '../model/quantity';
import { NO_RESOURCES, Resources } from '../model/resources';
import {
  Allowance,
  AT_LEAST,
  AT_MOST,
  costOf,
  Load,
  NO_LOAD,
  roomIn,
  Sized,
} from '../scheduling/load';

/** What each new node has been charged, and the sum for each pool. */
class Account {
  private readonly byPool: Map<Pool, Resources>;
  private readonly byNode: Map<string, Resources>;

  constructor(parent?: Account) {
    this.byPool = new Map(parent?.byPool);
    this.byNode = new Map(parent?.byNode);
  }

  public of(pool: Pool): Resources {
    return this.byPool.get(pool) ?? NO_RESOURCES;
  }

  /** What the pool's other nodes leave of a budget. */
  public leftFor({ template, node }: NewNode, budget: Resources): Resources {
    const own = this.byNode.get(node.name) ?? NO_RESOURCES;
    return exchange(budget, this.of(template.headroom.pool), own);
  }

  public set({ template, node }: NewNode, cost: Resources): void {
    const { pool } = template.headroom;
    const before = this.byNode.get(node.name) ?? NO_RESOURCES;
    this.byPool.set(pool, exchange(cost, before, this.of(pool)));
    this.byNode.set(node.name, cost);
  }
}

export class Spending {
  private readonly accounts: Readonly<Record<Bound, Account>>;
  /** The machine for which each node was last charged. */
  private readonly chosen: Map<string, Sized | undefined>;
  /** Most packings need no proof, so that account is brought up to date only when it is read. */
  private readonly unsettled: Map<string, NewNode>;

  constructor(
    private readonly scenario: Scenario,
    parent?: Spending,
  ) {
    const { lower, upper } = parent?.accounts ?? {};
    this.accounts = { lower: new Account(lower), upper: new Account(upper) };
    this.chosen = new Map(parent?.chosen);
    this.unsettled = new Map(parent?.unsettled);
  }

  /** The limits under which a pool surely can add its new nodes. */
  public of(pool: Pool): Resources {
    return this.accounts.lower.of(pool);
  }

  /** How large a node may become, beside the other new nodes of its pool. */
  public allowanceFor(newNode: NewNode, bound: Bound): Allowance {
    const whole = this.scenario.budgetOf(newNode.template.headroom);
    if (!whole) return bound === 'lower' ? AT_LEAST : AT_MOST;
    if (bound === 'upper') this.settle();
    return { bound, budget: this.accounts[bound].leftFor(newNode, whole) };
  }

  /** Call it whenever a node is added, or gains pods. */
  public charge(newNode: NewNode): void {
    const { template, node, shapes, load } = newNode;
    const { budget } = template.headroom;
    if (!budget) return;
    this.unsettled.set(node.name, newNode);
    // The choice only narrows, so the cheapest machine stays so for as long as it holds the pods.
    const before = this.chosen.get(node.name);
    const stillHolds =
      before?.bound === 'lower' &&
      shapes.includes(before.host) &&
      roomIn(before, NO_LOAD, load).pods > 0;
    const sized = stillHolds ? before : this.cheapestFor(newNode, budget);
    const costs = [...budget.keys()].map((name) => [name, sureCost(sized, load, name)] as const);
    this.chosen.set(node.name, sized);
    this.accounts.lower.set(newNode, new Map(costs));
  }

  private cheapestFor(newNode: NewNode, limits: Resources): Sized | undefined {
    const limited = [...limits.keys()];
    let sizes = newNode.sizesHolding(this.allowanceFor(newNode, 'lower'), limited);
    // Its pods carry a doubt, and the others still have to reckon with its cost.
    if (sizes.length === 0) sizes = newNode.sizesHolding(AT_MOST, limited);
    const shareOf = (sized: Sized): number =>
      sumBy(
        limits,
        ([name, left]) => Number(sureCost(sized, newNode.load, name)) / (Number(left) || 1),
      );
    return minBy(sizes, shareOf);
  }

  private settle(): void {
    for (const newNode of this.unsettled.values()) {
      this.accounts.upper.set(newNode, leastCost(newNode, newNode.template.headroom.budget!));
    }
    this.unsettled.clear();
  }
}

function sureCost(sized: Sized | undefined, load: Load, resource: string): Quantity {
  return sized ? costOf({ ...sized, bound: 'lower' }, load, resource) : 0n;
}

function leastCost(newNode: NewNode, limits: Resources): Resources {
  const limited = [...limits.keys()];
  const sizes = newNode.sizesHolding(AT_MOST, limited);
  const leastOf = (resource: string): Quantity => {
    const costs = sizes.map((sized) => costOf(sized, newNode.load, resource));
    return costs.reduce(smaller, costs[0] ?? 0n);
  };
  return new Map(limited.map((resource) => [resource, leastOf(resource)]));
}

/** Each of some amounts, less one and plus another. It may fall below zero. */
function exchange(amounts: Resources, minus: Resources, plus: Resources): Resources {
  const result = new Map<string, Quantity>();
  for (const [resource, amount] of amounts) {
    result.set(resource, amount - (minus.get(resource) ?? 0n) + (plus.get(resource) ?? 0n));
  }
  return result;
}
