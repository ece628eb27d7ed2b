import { capacity } from './capacity';
import { subjectOfView } from './subject';
import { CapacityReport } from './types';
import { sumBy } from '../../model/collections';
import { minNodesOf } from '../../model/pool';
import { View } from '../../model/view';
import { peakReplicas } from '../../simulation/app/workload-groups';

/** Up to these sizes, packing all four scenarios takes a few seconds. */
const MOST = { workloads: 1000, pods: 5000, nodes: 500 };

/** For a report that shows capacity in passing. Undefined when that would keep it waiting. */
export function capacityIfQuick(view: View): CapacityReport | undefined {
  const subject = subjectOfView(view);
  const { workloads, pools, inventory } = subject;
  const pods = sumBy(workloads, (workload) => peakReplicas(workload, inventory));
  const nodes = sumBy(pools, (pool) => Math.max(pool.hosts.length, minNodesOf(pool)));
  if (workloads.length > MOST.workloads || pods > MOST.pods || nodes > MOST.nodes) return undefined;
  return capacity(subject, { isPartial: view.missing.length > 0 });
}
