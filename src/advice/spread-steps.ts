import { COST, Edit, Step } from './step';
import { formatTaint } from '../model/taint';
import { someOf } from '../model/text';
import { LABEL, TAINT_KEY } from '../model/well-known';
import { ReasonOf } from '../scheduling/reason';
import { AppShortage } from '../simulation/app/workload-groups';
import { ClosedDomain, closedDomainOf, honoringTaints } from '../simulation/closed-domains';

/** The changes to a constraint itself. */
export function spreadSteps({ constraint, missingLabel }: ReasonOf<'spread'>): Step[] {
  const key = constraint.topologyKey;
  const soften: Edit = {
    summary: `make the spread over ${key} a preference`,
    cost: COST.relax,
    pod: (pod) => ({ ...pod, spread: pod.spread.filter(({ topologyKey }) => topologyKey !== key) }),
  };
  if (missingLabel || constraint.honorsTaints) return [{ edit: soften }];
  const honor: Edit = {
    summary: honorTaints(key),
    cost: COST.oversight,
    pod: (pod) => honoringTaints(pod, key),
    fallback: soften,
  };
  return [{ edit: honor }, { edit: soften }];
}

export function honorTaints(topologyKey: string): string {
  return `set nodeTaintsPolicy: Honor on the spread over ${topologyKey}`;
}

/** Reads after "its spread counts". */
export function describeClosedDomain({ constraint, domain, nodes, taint }: ClosedDomain): string {
  const isCordon = taint.key === TAINT_KEY.unschedulable;
  const state = isCordon ? 'is cordoned' : `has the taint ${formatTaint(taint)}`;
  if (constraint.topologyKey === LABEL.hostname) return `the node ${nodes[0].name}, which ${state}`;
  const [first, ...others] = nodes.map(({ name }) => name);
  const rest = others.length > 0 ? `, and a taint keeps it off ${someOf(others)} too` : '';
  return `${constraint.topologyKey}=${domain}, where ${first} ${state}${rest}`;
}

/** Where the limit that a spread sets on an app comes from tainted nodes. */
export function closedDomainBehind({
  groups,
  limit,
  packing,
}: AppShortage): ClosedDomain | undefined {
  if (limit.kind !== 'spread' || limit.fullDomain === undefined) return undefined;
  return closedDomainOf(groups[0].pod, packing.scenario.snapshot, [limit.constraint]);
}
