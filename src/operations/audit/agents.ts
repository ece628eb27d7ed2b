import { AuditSubject } from './subject';
import { compareText, unique } from '../../model/collections';
import { Host } from '../../model/host';
import { checkTargeting } from '../../scheduling/daemon-set';
import { admitWorkload } from '../../scheduling/eligibility';
import { isSelection, Reason } from '../../scheduling/reason';
import { describeReason } from '../../scheduling/wording';
import { hostClassifier } from '../../simulation/host-classes';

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

/** Nodes that a DaemonSet cannot tell apart, and why it makes no pod for them. */
interface MissedClass {
  readonly hosts: readonly Host[];
  readonly reasons: readonly Reason[];
}

/** Which nodes each DaemonSet misses, and why. */
export function agentCoverage(subject: AuditSubject): AgentCoverage[] {
  const { inventory, settings } = subject.view;
  const agents = subject.daemonSets.map((workload) =>
    admitWorkload(workload, { inventory, ...settings }),
  );
  // The nodes of a class agree in all that any agent looks at, so the first answers for the rest.
  const classify = hostClassifier(agents);
  const pools = subject.pools.map(({ name, hosts }) => ({ name, classes: classify(hosts) }));

  const coverage = agents.map(({ workload, daemon }): AgentCoverage => {
    const misses = pools.flatMap(({ name, classes }) => {
      const missed = classes
        .map((hosts) => ({ hosts, reasons: checkTargeting(daemon!, hosts[0]).reasons }))
        .filter(({ reasons }) => reasons.length > 0);
      return missesIn(name, missed);
    });
    const missedCount = misses.reduce((sum, { nodes }) => sum + nodes.length, 0);
    return { path: workload.path, nodeCount: subject.nodeCount - missedCount, misses };
  });
  return coverage.sort((a, b) => compareText(a.path, b.path));
}

/** First the nodes that only taints keep the agent off, then those that it does not select. */
function missesIn(pool: string, missed: readonly MissedClass[]): AgentMiss[] {
  const missOf = (bySelector: boolean): AgentMiss => {
    const classes = missed.filter(({ reasons }) => reasons.some(isSelection) === bySelector);
    const nodes = classes.flatMap(({ hosts }) => hosts).map(({ name }) => name);
    const reasons = classes
      .flatMap((each) => each.reasons)
      .filter((reason) => isSelection(reason) === bySelector)
      .map(describeReason);
    return { pool, bySelector, nodes: nodes.sort(compareText), reasons: unique(reasons) };
  };
  return [missOf(false), missOf(true)].filter(({ nodes }) => nodes.length > 0);
}
