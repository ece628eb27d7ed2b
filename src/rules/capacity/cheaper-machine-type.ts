import { CapacityContext } from './context';
import { unique } from '../../model/collections';
import { Severity } from '../../model/settings';
import { percent } from '../../model/text';
import { describeMachines, machineCounts } from '../../simulation/sizing/machine-count';
import { cheaperMachine } from '../../simulation/sizing/other-machines';
import { Rule } from '../rule';

const LEAST_SAVING = 0.25;

export const cheaperMachineType: Rule<CapacityContext> = {
  id: 'cheaper-machine-type',
  severity: Severity.WARNING,
  summary: "Another machine type would hold a pool's pods for at least a quarter less.",
  *check({ forecast: { steady, peak, choice }, pools, inventory }) {
    if (inventory.unread.length > 0) return;
    const layouts = unique([steady, peak].map(({ sizing }) => sizing.layout));
    for (const pool of pools.filter(({ declared }) => !declared?.external)) {
      const other = cheaperMachine(pool, layouts, 1 - LEAST_SAVING, choice);
      if (!other) continue;
      const [now, then] = [other.replaced, other.nodes].map((nodes) =>
        describeMachines(machineCounts(nodes)),
      );
      const saving = other.isByPrice
        ? `for ${percent(1 - other.share)} less`
        : `with at least ${percent(1 - other.share)} less CPU and memory`;
      const takesMore = pool.maxNodes !== undefined && other.nodes.length > other.replaced.length;
      const limit = takesMore
        ? ", and see that the pool's limit still leaves room for a rollout"
        : '';
      yield {
        pool,
        message: `takes ${now}, but ${then} would hold the same pods ${saving}`,
        fix: `use ${other.type}, if its disks, network and speed suit the workloads${limit}`,
      };
    }
  },
};
