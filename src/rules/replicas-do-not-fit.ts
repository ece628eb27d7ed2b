import { Rule } from './rule';
import { growPool, isInCode } from '../advice/phrases';
import { Severity } from '../model/settings';
import { mayRunUndeclared } from './support/demand';
import { list } from '../model/text';
import { objectId } from '../model/workload';
import { capacityOf, Limit, wantedReplicas } from '../scheduling/capacity';

export const replicasDoNotFit: Rule = {
  id: 'replicas-do-not-fit',
  severity: Severity.ERROR,
  summary: 'Some replicas would stay Pending, even with every pool at its largest.',
  *check(context) {
    for (const fitted of context.workloads) {
      const { workload } = fitted;
      const replicas = wantedReplicas(workload, context.inventory);
      const capacity =
        replicas > 1 && !fitted.daemon && !mayRunUndeclared(fitted, context)
          ? capacityOf(fitted)
          : undefined;
      if (!capacity || capacity.pods >= replicas) continue;
      const pools = fitted.reachable.map(({ pool }) => pool);
      const { limit, pods } = capacity;
      const isScaled = context.inventory.minReplicas.has(
        objectId(workload.kind, workload.namespace, workload.name),
      );
      const soften =
        limit.kind === 'spread'
          ? ', or lower minDomains'
          : limit.kind === 'anti-affinity'
            ? `, or give the anti-affinity a weight${isInCode(workload) ? ' (spread: true has none)' : ''}`
            : '';
      yield {
        workload,
        pool: pools.length === 1 ? pools[0] : undefined,
        message: `wants ${replicas} replicas, but only ${pods} can run on ${list(pools.map(({ name }) => name))}: ${describeLimit(limit)}`,
        fix: `lower ${isScaled ? "its autoscaler's minReplicas" : 'replicas'} to ${pods}, or ${growPool(pools[0], limit)}${soften}`,
      };
    }
  },
};

function describeLimit(limit: Limit): string {
  switch (limit.kind) {
    case 'resource':
      return `there is no ${limit.resource === 'pods' ? 'room' : limit.resource} for more`;
    case 'host-port':
      return `each needs host port ${limit.port} on a node of its own`;
    case 'spread':
      return `there are fewer values of ${limit.topologyKey} than its spread's minDomains`;
    case 'anti-affinity':
      return `its anti-affinity allows one for each ${limit.topologyKey}`;
  }
}
