/** Each pool's use in each scenario, as the map's bars show it. */
import { Pool } from '../../model/pool';
import { count, percent } from '../../model/text';
import { CapacityReport, PoolCapacity, ResourceUsage } from '../../operations/capacity/types';
import { outlineCapacity, remarksOn } from '../capacity-outline';
import { safeLine } from '../plain-text';

interface UseData {
  /** `3 of 6 nodes`. */
  readonly nodes: string;
  /** It takes more nodes than it may have. */
  readonly isOver: boolean;
  /** Of the resource that runs out first. */
  readonly usage?: ResourceUsage;
  /** `62% cpu`, or why there is no bar. */
  readonly label: string;
}

export interface ScenarioData {
  readonly title: string;
  readonly fits: string;
  readonly remarks: readonly string[];
  /** One for each pool. A pool that was removed has none. */
  readonly uses: readonly (UseData | null)[];
}

export function capacityData(report: CapacityReport, pools: readonly Pool[]): ScenarioData[] {
  const sections = outlineCapacity(report);
  return report.scenarios.map((scenario, index) => {
    const uses = new Map(scenario.pools.map((pool) => [pool.name, useData(pool)]));
    return {
      title: safeLine(sections[index].title),
      fits: scenario.fits,
      remarks: remarksOn(scenario).map(safeLine),
      uses: pools.map(({ name }) => uses.get(name) ?? null),
    };
  });
}

function useData({ nodes, maxNodes, usage, bindingResource }: PoolCapacity): UseData {
  const shown = usage.find(({ resource }) => resource === bindingResource) ?? usage.at(0);
  const withoutBar = nodes > 0 ? 'size unknown' : 'unused';
  return {
    nodes: maxNodes === undefined ? count(nodes, 'node') : `${nodes} of ${count(maxNodes, 'node')}`,
    isOver: nodes > (maxNodes ?? Infinity),
    usage: shown,
    label: shown ? safeLine(`${percent(shown.used)} ${shown.resource}`) : withoutBar,
  };
}
