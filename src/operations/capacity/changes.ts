import { CapacityReport, CapacityScenario, CapacityVerdict, PoolCapacity } from './types';
import { compareNames, unique } from '../../model/collections';

export interface Change<T> {
  readonly before: T;
  readonly after: T;
}

export interface PoolChange {
  readonly name: string;
  readonly nodes: Change<number>;
  readonly machines: Change<PoolCapacity['machines']>;
  /** Absent unless both are known. */
  readonly monthlyCost?: Change<number>;
}

export interface ScenarioChange {
  readonly name: string;
  readonly fits: Change<CapacityVerdict>;
  readonly nodes: Change<number>;
  readonly monthlyCost?: Change<number>;
  /** Only those that differ. A pool that one side lacks has no nodes there. */
  readonly pools: readonly PoolChange[];
}

const NO_POOL = { nodes: 0, machines: [], monthlyCost: 0 };

export function capacityChanges(base: CapacityReport, current: CapacityReport): ScenarioChange[] {
  return current.scenarios.map((after, index) => {
    const before = base.scenarios[index];
    const names = unique([...before.pools, ...after.pools].map(({ name }) => name));
    const pools = names.sort(compareNames).map((name) => poolChange(name, before, after));
    return {
      name: after.name,
      fits: { before: before.fits, after: after.fits },
      nodes: { before: before.nodes, after: after.nodes },
      monthlyCost: costChange(before.monthlyCost, after.monthlyCost),
      pools: pools.filter(({ nodes, machines, monthlyCost }) =>
        [nodes, machines, monthlyCost].some(differs),
      ),
    };
  });
}

export function differs(change?: Change<unknown>): boolean {
  return JSON.stringify(change?.before) !== JSON.stringify(change?.after);
}

function poolChange(name: string, ...sides: CapacityScenario[]): PoolChange {
  const [before, after] = sides.map(
    ({ pools }) => pools.find((pool) => pool.name === name) ?? NO_POOL,
  );
  return {
    name,
    nodes: { before: before.nodes, after: after.nodes },
    machines: { before: before.machines, after: after.machines },
    monthlyCost: costChange(before.monthlyCost, after.monthlyCost),
  };
}

function costChange(before?: number, after?: number): Change<number> | undefined {
  return before === undefined || after === undefined ? undefined : { before, after };
}
