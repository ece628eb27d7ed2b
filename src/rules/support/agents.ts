import { uniqueBy } from '../../model/collections';
import { Host, isServerless } from '../../model/host';
import { formatTaint, Taint } from '../../model/taint';
import { isTransientTaint } from '../../model/well-known';
import { isSelection, taintsIn } from '../../scheduling/reason';
import { PoolFit } from '../../simulation/fit-workloads';

/** Nodes that lasting taints alone keep an agent off. */
export interface Blocked {
  readonly hosts: readonly Host[];
  readonly taints: readonly Taint[];
}

/** Leaves out the nodes that the agent's own selector does, and those that run no agent at all. */
export function blockedHosts({ classes }: PoolFit): Blocked[] {
  return classes.flatMap(({ reasons, on }) => {
    const taints = taintsIn(reasons).filter((taint) => !isTransientTaint(taint));
    if (taints.length === 0 || reasons.some(isSelection)) return [];
    // The pod cannot tell the hosts of a class apart, but they may differ in this.
    const hosts = on.hosts.filter((host) => !isServerless(host));
    return hosts.length > 0 ? [{ hosts, taints }] : [];
  });
}

/** Every taint that keeps it off some of those nodes. */
export function blockingTaints(blocked: readonly Blocked[]): Taint[] {
  return uniqueBy(
    blocked.flatMap(({ taints }) => taints),
    formatTaint,
  );
}
