import { Rule } from './rule';
import { growthAdvisor } from '../advice/capacity';
import { stallsOf } from '../advice/launch-steps';
import { isInCode, limitOf } from '../advice/phrases';
import { closedDomainBehind, describeClosedDomain, honorTaints } from '../advice/spread-steps';
import { Inventory } from '../model/inventory';
import { Severity } from '../model/settings';
import { count, list } from '../model/text';
import { objectId, Workload } from '../model/workload';
import { AppShortage } from '../simulation/app/workload-groups';
import { Limit } from '../simulation/limit';

export const replicasDoNotFit: Rule = {
  id: 'replicas-do-not-fit',
  severity: Severity.ERROR,
  summary: 'Some replicas would stay Pending, even with every pool at its largest.',
  *check({ app, inventory }) {
    const growthFix = growthAdvisor();
    for (const shortage of app().shortages) {
      if (shortage.groups.length > 1) continue;
      const [{ fitted, count: replicas }] = shortage.groups;
      const pools = fitted.reachable.map(({ pool }) => pool);
      const names = list(pools.map(({ name }) => name));
      const some =
        shortage.leastPending === replicas ? 'none' : `only ${replicas - shortage.leastPending}`;
      const wants = `wants ${count(replicas, 'replica')}`;
      const stalls = stallsOf(shortage);
      const growth = [...growthFix(shortage), ...stalls.fixes];
      const closed = closedDomainBehind(shortage);
      const cause = closed
        ? `its spread counts ${describeClosedDomain(closed)}`
        : describeLimit(shortage.limit);
      const honor = closed ? [honorTaints(closed.constraint.topologyKey)] : [];
      const fixes = [...honor, ...fixesFor(shortage, growth, inventory)];
      yield {
        workload: fitted.workload,
        pool: pools.length === 1 ? pools[0] : undefined,
        message: `${wants}, but ${some} can run on ${names}: ${cause}${stalls.why}`,
        fix: fixes.join(', or ') || 'run it on another pool',
      };
    }
  },
};

export function describeLimit(limit: Limit): string {
  switch (limit.kind) {
    case 'resource':
    case 'pod-size':
      return `there is no ${limit.resource === 'pods' ? 'room' : limit.resource} for more`;
    case 'pool-limit':
      return `more would take the pool ${limit.pool.name} past ${limitOf(limit.pool, limit.resource)}`;
    case 'volumes':
      return `the nodes can attach no more volumes of ${limit.driver}`;
    case 'host-port':
      return `each needs host port ${limit.port.port} on a node of its own`;
    case 'spread': {
      const key = limit.constraint.topologyKey;
      return limit.fullDomain === undefined
        ? `there are fewer values of ${key} than its spread's minDomains`
        : `its spread counts ${key}=${limit.fullDomain}, which can take no more of them`;
    }
    case 'anti-affinity':
      return limit.other === undefined
        ? `its anti-affinity allows one for each ${limit.topologyKey}`
        : `an anti-affinity keeps it from ${limit.other}, which is on every node that suits it`;
    case 'labels':
    case 'nodes':
      return 'no node that suits it exists, and none may be added';
    case 'arrangement':
      return 'no arrangement of them meets all its rules at once';
  }
}

function fixesFor(
  shortage: AppShortage,
  growth: readonly string[],
  inventory: Inventory,
): string[] {
  const [{ fitted, count: replicas }] = shortage.groups;
  const { kind, namespace, name } = fitted.workload;
  const { limit } = shortage;
  const isScaled = inventory.autoscalers.has(objectId(kind, namespace, name));
  const most = replicas - shortage.leastPending;
  // A proof shows that no more fit, and not that so many do.
  const fewer = `lower ${isScaled ? "its autoscaler's minReplicas" : 'replicas'} to at most ${most}`;
  const isBlockedEverywhere = limit.kind === 'anti-affinity' && limit.other !== undefined;
  return [
    ...(most > 0 ? [fewer] : []),
    ...(isBlockedEverywhere ? [] : growth),
    ...softerRules(limit, fitted.workload),
  ];
}

function softerRules(limit: Limit, workload: Workload): string[] {
  if (limit.kind === 'anti-affinity') {
    return [
      `give the anti-affinity a weight${isInCode(workload) ? ' (spread: true has none)' : ''}`,
    ];
  }
  if (limit.kind !== 'spread') return [];
  return [
    limit.fullDomain === undefined ? 'lower minDomains' : 'set whenUnsatisfiable to ScheduleAnyway',
  ];
}
