import { Rule, RuleContext, Violation } from './rule';
import { growthAdvisor } from '../advice/capacity';
import { stallsOf } from '../advice/launch-steps';
import { limitOf } from '../advice/phrases';
import { closedDomainBehind, describeClosedDomain, honorTaints } from '../advice/spread-steps';
import { Pool } from '../model/pool';
import { formatQuantity } from '../model/quantity';
import { formatResource } from '../model/resources';
import { Severity } from '../model/settings';
import { count, someOf } from '../model/text';
import { LABEL } from '../model/well-known';
import { AppShortage, isService, WorkloadGroup } from '../simulation/app/workload-groups';
import { poolsOf } from '../simulation/bounds/shortage';
import { Limit } from '../simulation/limit';

/** One workload alone is for replicas-do-not-fit to report. */
export const poolTooSmall: Rule = {
  id: 'pool-too-small',
  severity: Severity.ERROR,
  summary: 'Workloads need more, together, than the pools that they can use will ever offer.',
  *check(context) {
    const growthFix = growthAdvisor();
    for (const shortage of context.app().shortages) {
      if (shortage.groups.length === 1) continue;
      const [pool, ...others] = poolsOf(shortage.packing.scenario, shortage.groups);
      const partners = others.length > 0 ? `, together with ${namesOf(others)}` : '';
      const [has, need] = describeShortage(shortage);
      const stalls = stallsOf(shortage);
      const closed = closedDomainBehind(shortage);
      const honor = closed ? [honorTaints(closed.constraint.topologyKey)] : [];
      const cause = closed ? `: it counts ${describeClosedDomain(closed)}` : stalls.why;
      const fixes = [...honor, ...growthFix(shortage), ...stalls.fixes];
      yield {
        pool,
        message: `${has}${partners}, but ${pathsOf(shortage.groups)} ${need}${cause}`,
        fix: [...fixes, lesserDemand(shortage.limit)].join(', or '),
      };
    }
    yield* endlessWaits(context);
  },
};

/** Jobs can wait for each other, but not for pods that never end. */
function* endlessWaits({ workloads, app }: RuleContext): Iterable<Violation> {
  const growthFix = growthAdvisor();
  for (const fitted of workloads) {
    const group = app().groupOf(fitted);
    const spare = group && !isService(group) ? app().spareFor(group) : 'yes';
    if (typeof spare === 'string') continue;
    const pools = fitted.reachable.map(({ pool }) => pool);
    const stalls = stallsOf(spare);
    yield {
      workload: fitted.workload,
      pool: pools[0],
      message: `would wait for ever: ${describeWait(group!, spare, namesOf(pools))}${stalls.why}`,
      fix: [...growthFix(spare), ...stalls.fixes, 'run fewer replicas there'].join(', or '),
    };
  }
}

function describeWait(
  { requests }: WorkloadGroup,
  { groups, limit }: AppShortage,
  pools: string,
): string {
  if (limit.kind === 'pool-limit') {
    return `its node would take ${limit.pool.name} past ${limitOf(limit.pool, limit.resource)}`;
  }
  const services = groups.filter(isService);
  if (limit.kind === 'nodes') return `${pools} has no node for it, and may add none`;
  if (services.length === 0) return `no node of ${pools} can take it beside its DaemonSets`;
  const leave = `${pathsOf(services)} ${services.length === 1 ? 'leaves' : 'leave'}`;
  if (!('resource' in limit) || !requests.has(limit.resource)) {
    return `${leave} it no place on ${pools}`;
  }
  const asked = formatResource(limit.resource, requests.get(limit.resource)!);
  return `it asks for ${asked}, and ${leave} too little of ${pools}`;
}

/** What the pools have at their largest, and what the workloads need. */
function describeShortage({ limit, asked, offered }: AppShortage): [has: string, need: string] {
  const nodes = `has at most ${count(Number(offered), 'node')}`;
  const pods = count(Number(offered), 'pod');
  switch (limit.kind) {
    case 'resource':
      return [
        `offers ${formatResource(limit.resource, offered)} at its largest`,
        `ask for ${formatQuantity(limit.resource, asked)} together`,
      ];
    case 'pod-size':
      return [
        `holds ${pods} of ${formatResource(limit.resource, limit.each)} at its largest`,
        `need ${asked}`,
      ];
    case 'pool-limit':
      return [`holds ${pods} within ${limitOf(limit.pool, limit.resource)}`, `need ${asked}`];
    case 'volumes':
      return [`can attach the volumes of ${pods} with ${limit.driver}`, `need ${asked}`];
    case 'host-port':
      return [nodes, `need host port ${limit.port.port}/${limit.port.protocol} for ${asked} pods`];
    case 'anti-affinity': {
      const domains = `has at most ${count(Number(offered), 'value')} of ${limit.topologyKey}`;
      return [
        limit.topologyKey === LABEL.hostname ? nodes : domains,
        `need ${asked}, since anti-affinity keeps them apart`,
      ];
    }
    case 'labels':
      return [nodes, `need ${asked}, since no one node has all the labels that they ask for`];
    case 'spread':
      return [
        `holds ${pods} under one spread over ${limit.constraint.topologyKey}`,
        `share it, and need ${asked}`,
      ];
    case 'nodes':
    case 'arrangement':
      return [
        'has room for each workload alone',
        'do not fit together at its largest, in any arrangement',
      ];
  }
}

function lesserDemand({ kind }: Limit): string {
  if (kind === 'labels') return 'let them share nodes, by asking for the same zone or labels';
  if (kind === 'host-port') return 'give them different host ports';
  return kind === 'anti-affinity' ? 'give the anti-affinity a weight' : 'run fewer replicas';
}

function pathsOf(groups: readonly WorkloadGroup[]): string {
  return someOf(groups.map(({ name }) => name));
}

function namesOf(pools: readonly Pool[]): string {
  return someOf(pools.map(({ name }) => name));
}
