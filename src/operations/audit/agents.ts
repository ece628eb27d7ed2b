import { AuditSubject } from './subject';
import { compareText, unique } from '../../model/collections';
import { isDaemonSet } from '../../model/workload';
import { checkTargeting } from '../../scheduling/daemon-set';
import { admitWorkload } from '../../scheduling/eligibility';
import { hostClassifier } from '../../scheduling/host-classes';
import { isSelection } from '../../scheduling/reason';
import { describeReason } from '../../scheduling/wording';

/** Nodes of one pool for which a DaemonSet's controller makes no pod. */
export interface AgentMiss {
  readonly pool: string;
  /** The agent's own selector leaves them out. Otherwise only taints do. */
  readonly bySelector: boolean;
  readonly nodes: readonly string[];
  readonly reasons: readonly string[];
}

export interface AgentCoverage {
  readonly path: string;
  /** How many nodes it gets a pod on. */
  readonly nodeCount: number;
  readonly misses: readonly AgentMiss[];
}

/** Which nodes each DaemonSet misses, and why. */
export function agentCoverage({
  view: { inventory, settings },
  pools,
  workloads,
}: AuditSubject): AgentCoverage[] {
  const agents = [...workloads.keys()]
    .filter(isDaemonSet)
    .map((workload) => admitWorkload(workload, { inventory, ...settings }));
  const classify = hostClassifier(agents);
  const classes = pools.map((pool) => ({ pool: pool.name, alike: classify(pool.hosts) }));
  const total = pools.reduce((sum, { hosts }) => sum + hosts.length, 0);

  return agents
    .map(({ workload, daemon }): AgentCoverage => {
      const misses = classes.flatMap(({ pool, alike }) => {
        const refused = alike
          .map((hosts) => ({ hosts, reasons: checkTargeting(daemon!, hosts[0]).reasons }))
          .filter(({ reasons }) => reasons.length > 0);
        return [false, true].flatMap((bySelector): AgentMiss[] => {
          const some = refused.filter(({ reasons }) => reasons.some(isSelection) === bySelector);
          const nodes = some
            .flatMap(({ hosts }) => hosts.map(({ name }) => name))
            .sort(compareText);
          const reasons = unique(
            some.flatMap((each) =>
              each.reasons
                .filter((reason) => isSelection(reason) === bySelector)
                .map(describeReason),
            ),
          );
          return nodes.length === 0 ? [] : [{ pool, bySelector, nodes, reasons }];
        });
      });
      return {
        path: workload.path,
        nodeCount: misses.reduce((left, { nodes }) => left - nodes.length, total),
        misses,
      };
    })
    .sort((a, b) => compareText(a.path, b.path));
}
