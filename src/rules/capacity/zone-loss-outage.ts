import { CapacityContext } from './context';
import { groupBy } from '../../model/collections';
import { Severity } from '../../model/settings';
import { list } from '../../model/text';
import { LABEL } from '../../model/well-known';
import { WorkloadGroup } from '../../simulation/app/workload-groups';
import { isCertain, podCount } from '../../simulation/pod-group';
import { JointGroup } from '../../simulation/sizing/demand';
import { onlyValueOf } from '../../simulation/sizing/machine-choice';
import { Fitting } from '../../simulation/sizing/size';
import { Rule } from '../rule';

export const zoneLossOutage: Rule<CapacityContext> = {
  id: 'zone-loss-outage',
  severity: Severity.WARNING,
  summary: 'A workload has several replicas, and none of them can run without one zone.',
  *check({ forecast }) {
    const byWorkload = groupBy(forecast.steady.groups, ({ fitted }) => fitted);
    for (const [zone, loss] of forecast.losses) {
      for (const [fitted, stranded] of groupBy(strandedBy(loss), (group) => group.fitted)) {
        const replicas = podCount(byWorkload.get(fitted)!);
        if (replicas < 2 || podCount(stranded) < replicas) continue;
        const pools = fitted.reachable.map(({ pool }) => pool);
        const hasOneZone = pools.every(({ hosts }) =>
          hosts.every((host) => onlyValueOf(LABEL.zone, host) === zone),
        );
        const names = list(pools.map(({ declared, path, name }) => (declared ? path : name)));
        const [cause, fix] = hasOneZone
          ? [`${names} has no other zone`, `give ${names} another zone`]
          : ownCause(stranded);
        yield {
          workload: fitted.workload,
          pool: pools.length === 1 ? pools[0] : undefined,
          message: `would lose all its ${replicas} replicas with the zone ${zone}: ${cause}`,
          fix,
        };
      }
    }
  },
};

/** The pods that no node suits once the zone is gone, however many are added. */
function strandedBy({ packing: { scenario } }: Fitting): WorkloadGroup[] {
  const hasNoNode = (group: JointGroup): boolean => {
    const { nodes, templates } = scenario.feasibleNodes(group);
    return nodes.length + templates.length === 0;
  };
  const groups = scenario.groups as readonly JointGroup[];
  return groups
    .filter((group) => isCertain(group) && hasNoNode(group))
    .flatMap(({ members }) => members);
}

function ownCause(groups: readonly WorkloadGroup[]): [cause: string, fix: string] {
  return groups.every(({ volumes }) => volumes.length > 0)
    ? ['its volumes are there', 'keep a replica and its volume in another zone']
    : ['no node of another zone suits it', 'let it run in another zone too'];
}
