import { append, groupBy, memoized } from '../../model/collections';
import { Pool } from '../../model/pool';
import { ONE, Quantity } from '../../model/quantity';
import { Resources } from '../../model/resources';
import { onlyPool, poolSupply, wantedReplicas } from '../../scheduling/capacity';
import { isHeldToDeclaredPools } from '../../scheduling/intent';
import { HostClass, FittedWorkload } from '../../simulation/fit-workloads';
import { RuleContext } from '../rule';

/** Kinds whose pods all run at once, and keep running. */
export const SERVICES = new Set([
  'Deployment',
  'StatefulSet',
  'ReplicaSet',
  'ReplicationController',
  'Rollout',
]);

/**
 * The long-running workloads that have only one pool to run on, against what that pool can offer.
 */
export interface Demand {
  readonly tenants: readonly FittedWorkload[];
  readonly asked: Resources;
  readonly supply: Resources;
  readonly classes: readonly HostClass[];
  /**
   * A request of one more pod for which the tenants leave too little, although they fit themselves.
   */
  lacking(requests: Resources): [resource: string, amount: Quantity] | undefined;
}

/** Whether nodes that nobody declared could take the workload too. */
export function mayRunUndeclared(
  { pod }: FittedWorkload,
  { settings, pools }: Pick<RuleContext, 'settings' | 'pools'>,
): boolean {
  return settings.hasUndeclaredNodes && !isHeldToDeclaredPools(pod, pools);
}

export const demandByPool = memoized((context: RuleContext): ReadonlyMap<Pool, Demand> => {
  const tenantsByPool = new Map<Pool, FittedWorkload[]>();
  for (const fitted of context.workloads) {
    const pool = SERVICES.has(fitted.workload.kind) ? onlyPool(fitted) : undefined;
    if (pool?.maxNodes !== undefined && !mayRunUndeclared(fitted, context)) {
      append(tenantsByPool, pool, fitted);
    }
  }
  return new Map(
    [...tenantsByPool].map(([pool, tenants]) => {
      const asked = new Map<string, Quantity>();
      groupBy(tenants, ({ requests }) => requests).forEach((twins, requests) => {
        const replicas = BigInt(
          twins.reduce(
            (total, { workload }) => total + wantedReplicas(workload, context.inventory),
            0,
          ),
        );
        const add = (amount: Quantity, name: string): unknown =>
          asked.set(name, (asked.get(name) ?? 0n) + amount * replicas);
        requests.forEach(add);
        add(ONE, 'pods');
      });
      const classes = tenants[0].reachable[0].classes.map(({ on }) => on);
      const supply = poolSupply(classes);
      const spare = (name: string): Quantity => (supply.get(name) ?? -1n) - (asked.get(name) ?? 0n);
      const lacking = memoized((requests: Resources) =>
        [...requests].find(([name, amount]) => spare(name) >= 0n && spare(name) < amount),
      );
      return [pool, { tenants, asked, supply, classes, lacking }];
    }),
  );
});
