import { Landing } from './types';
import { describeClosedDomain, honorTaints } from '../../advice/spread-steps';
import { capacityOf } from '../../simulation/capacity';
import { closedDomainOf, honoringTaints } from '../../simulation/closed-domains';
import { PodGroup } from '../../simulation/pod-group';
import { Scenario } from '../../simulation/scenario';

/** Puts the cause in place of the symptom, where a cordoned or tainted domain holds pods back. */
export function withCappedSpread(landing: Landing, group: PodGroup, scenario: Scenario): Landing {
  const closed = closedDomainOf(group.pod, scenario.snapshot);
  if (!closed) return landing;
  const { topologyKey } = closed.constraint;
  const mostOf = (alone: PodGroup): number => capacityOf(scenario.withGroups([alone]), alone).pods;
  const honoring = { ...group, pod: honoringTaints(group.pod, topologyKey) };
  if (mostOf(honoring) <= mostOf(group)) return landing;

  const cause = `its spread counts ${describeClosedDomain(closed)}, so that domain caps the others`;
  const reason = landing.outcome === 'pending' ? cause : `${landing.reason}; ${cause}`;
  return { ...landing, reason, fix: `first ${honorTaints(topologyKey)}` };
}
