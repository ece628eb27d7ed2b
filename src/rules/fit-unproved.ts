import { Rule, Violation } from './rule';
import { ROLL_IN_PLACE, surgeRoom } from './support/surge';
import { growthAdvisor } from '../advice/capacity';
import { Pod } from '../model/pod';
import { Severity } from '../model/settings';
import { someOf } from '../model/text';
import { isService, WorkloadGroup } from '../simulation/app/workload-groups';
import { isCertain } from '../simulation/pod-group';

export const fitUnproved: Rule = {
  id: 'fit-unproved',
  severity: Severity.WARNING,
  summary: 'No way was found to fit all the pods at once, and no proof that there is none.',
  *check({ workloads, app }) {
    const { unproved, packing } = app();
    const growthFix = growthAdvisor();
    for (const group of unproved) {
      const growth = growthFix({ groups: [group], limit: { kind: 'arrangement' }, packing });
      const pods =
        group.count === 1 ? 'its pod' : `${packing.pendingOf(group)} of its ${group.count} pods`;
      yield violation(group, 'may stay Pending', pods, [...growth, softerRule(group.pod)]);
    }
    for (const fitted of workloads) {
      const group = app().groupOf(fitted);
      if (!group || !isCertain(group)) continue;
      if (surgeRoom(fitted, app()) === 'unproved') {
        yield violation(group, 'may not roll out', 'the extra pod of an update', [ROLL_IN_PLACE]);
      } else if (!isService(group) && app().spareFor(group) === 'unproved') {
        yield violation(group, 'may stay Pending', 'its pod', ['add nodes', softerRule(group.pod)]);
      }
    }
  },
};

function violation(
  { fitted }: WorkloadGroup,
  risk: string,
  pods: string,
  fixes: readonly string[],
): Violation {
  const pools = fitted.reachable.map(({ pool }) => pool);
  const miss = `no place was found on ${someOf(pools.map(({ name }) => name))} for ${pods}`;
  return {
    workload: fitted.workload,
    pool: pools.length === 1 ? pools[0] : undefined,
    message: `${risk}: ${miss} beside the others, though one may exist`,
    fix: fixes.join(', or '),
  };
}

function softerRule({ affinity, spread }: Pod): string {
  if (affinity.length > 0) {
    return 'leave room beside the pods that its affinity needs, or give the affinity a weight';
  }
  const countsEveryNode = spread.some(({ honorsTaints }) => !honorsTaints);
  return countsEveryNode
    ? 'let its spread count only nodes that it can use (nodeTaintsPolicy: Honor)'
    : 'ask for less';
}
