import { Rule, Violation } from './rule';
import { growthAdvisor } from '../advice/capacity';
import { Severity } from '../model/settings';
import { count, someOf } from '../model/text';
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
      const shortfall = { groups: [group], limit: { kind: 'arrangement' } as const, packing };
      const pods = `${packing.pendingOf(group)} of its ${count(group.count, 'pod')}`;
      yield violation(group, pods, growthFix(shortfall));
    }
    for (const fitted of workloads) {
      const group = app().groupOf(fitted);
      if (!group || isService(group) || !isCertain(group)) continue;
      if (app().spareFor(group) === 'unproved') yield violation(group, 'its pod', 'add nodes');
    }
  },
};

function violation({ fitted, pod }: WorkloadGroup, pods: string, growth: string): Violation {
  const pools = fitted.reachable.map(({ pool }) => pool);
  const names = someOf(pools.map(({ name }) => name));
  const spreadFix = 'let its spread count only nodes that it can use (nodeTaintsPolicy: Honor)';
  const countsEveryNode = pod.spread.some(({ honorsTaints }) => !honorsTaints);
  return {
    workload: fitted.workload,
    pool: pools.length === 1 ? pools[0] : undefined,
    message: `may stay Pending: no place was found on ${names} for ${pods} beside the others, though one may exist`,
    fix: `${growth}, or ${countsEveryNode ? spreadFix : 'ask for less'}`,
  };
}
