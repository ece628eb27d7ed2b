import { Rule, RuleContext } from './rule';
import { growPool } from '../advice/phrases';
import { Demand, demandByPool, mayRunUndeclared, SERVICES } from './support/demand';
import { groupBy, unique } from '../model/collections';
import { Pool } from '../model/pool';
import { formatQuantity } from '../model/quantity';
import { formatResource } from '../model/resources';
import { Severity } from '../model/settings';
import { count, someOf } from '../model/text';
import { onlyPool, poolSlots, wantedReplicas } from '../scheduling/capacity';
import { FittedWorkload } from '../simulation/fit-workloads';

/** One workload alone is for replicas-do-not-fit to report. */
export const poolTooSmall: Rule = {
  id: 'pool-too-small',
  severity: Severity.ERROR,
  summary: 'The workloads that have only one pool ask for more, together, than it can ever offer.',
  *check(context) {
    const demands = demandByPool(context);
    for (const [pool, demand] of demands) {
      const [message] = shortages(pool, demand, context);
      if (message) yield { pool, message, fix: `${growPool(pool)}, or run fewer replicas` };
    }
    // Jobs can wait for each other, but not for pods that never end.
    for (const fitted of demands.size > 0 ? context.workloads : []) {
      const pool =
        fitted.daemon || SERVICES.has(fitted.workload.kind) || mayRunUndeclared(fitted, context)
          ? undefined
          : onlyPool(fitted);
      const demand = pool && demands.get(pool);
      const lacking = demand?.lacking(fitted.requests);
      if (!demand || !lacking) continue;
      yield {
        workload: fitted.workload,
        pool,
        message: `would wait for ever: it asks for ${formatResource(...lacking)}, and ${pathsOf(demand.tenants)} leave too little of ${pool.name}`,
        fix: `${growPool(pool)}, or run fewer replicas there`,
      };
    }
  },
};

function* shortages(
  pool: Pool,
  { tenants, asked, supply, classes }: Demand,
  { inventory }: RuleContext,
): Iterable<string> {
  if (tenants.length < 2) return;
  const podsOf = (some: readonly FittedWorkload[]): number =>
    some.reduce((sum, { workload }) => sum + wantedReplicas(workload, inventory), 0);
  const sizes = unique(tenants.map(({ requests }) => requests));

  for (const [resource, offered] of supply) {
    const asking = (least: bigint): FittedWorkload[] =>
      tenants.filter(
        ({ requests }) => resource === 'pods' || (requests.get(resource) ?? 0n) >= least,
      );
    const total = asked.get(resource) ?? 0n;
    if (total > offered && asking(1n).length > 1) {
      yield `offers ${formatResource(resource, offered)} at its largest, but ${pathsOf(asking(1n))} ask for ${formatQuantity(resource, total)} together`;
    }
    // A pod is not split between nodes. That can waste at most half of each node.
    for (const size of total * 2n > offered
      ? unique(sizes.map((requests) => requests.get(resource) ?? 0n))
      : []) {
      const large = size > 0n ? asking(size) : [];
      const slots = large.length > 1 ? poolSlots(classes, resource, size) : Infinity;
      if (podsOf(large) > slots) {
        yield `holds ${count(slots, 'pod')} of ${formatResource(resource, size)} at its largest, but ${pathsOf(large)} need ${podsOf(large)}`;
      }
    }
  }

  const ports = tenants.flatMap((tenant) =>
    tenant.pod.hostPorts.map(({ ip, port, protocol }) => ({
      tenant,
      id: `${port}/${protocol}`,
      ip,
    })),
  );
  for (const users of groupBy(ports, ({ id, ip }) => `${id} ${ip}`).values()) {
    const rivals = unique(users.map(({ tenant }) => tenant));
    if (rivals.length > 1 && podsOf(rivals) > Math.max(pool.maxNodes!, pool.hosts.length)) {
      yield `has at most ${count(pool.maxNodes!, 'node')}, but ${pathsOf(rivals)} need host port ${users[0].id} for ${podsOf(rivals)} pods`;
    }
  }
}

function pathsOf(tenants: readonly FittedWorkload[]): string {
  return someOf(tenants.map(({ workload }) => workload.path));
}
