import { Rule } from './rule';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { Severity } from '../model/settings';
import { formatTaint, isHard, Taint } from '../model/taint';
import { tolerates } from '../model/toleration';
import { checkTargeting } from '../scheduling/daemon-set';
import { describeReason } from '../scheduling/wording';

export const startupTaintStuck: Rule = {
  id: 'startup-taint-stuck',
  severity: Severity.WARNING,
  summary: 'The agent that should remove a startup taint cannot reach the pool.',
  *check({ workloads, pools }) {
    const agents = workloads.flatMap(({ workload, daemon }) =>
      daemon ? [{ path: workload.path, pod: daemon }] : [],
    );
    // An agent that names the taint is its remover. Failing that, any one that gets past it may be.
    const removersOf = (taint: Taint): typeof agents => {
      const passing = agents.filter(({ pod }) =>
        pod.tolerations.some((toleration) => tolerates(toleration, taint)),
      );
      const naming = passing.filter(({ pod }) =>
        pod.tolerations.some(({ key }) => key === taint.key),
      );
      return naming.length > 0 ? naming : passing;
    };

    for (const pool of pools) {
      // The agents of a pool that is made elsewhere are installed elsewhere too.
      let left =
        pool.declared?.startupTaints.filter(
          (taint) => isHard(taint) && (!pool.declared!.external || removersOf(taint).length > 0),
        ) ?? [];
      // One agent may have to wait until another has removed its own taint.
      for (let before = Infinity; left.length < before;) {
        const present = left;
        before = left.length;
        left = present.filter(
          (taint) =>
            !removersOf(taint).some(
              ({ pod }) => obstacles(pod, pool.hosts[0], present).length === 0,
            ),
        );
      }
      for (const taint of left) {
        const [remover] = removersOf(taint);
        yield {
          pool,
          message: `starts its nodes with ${formatTaint(taint)}, which nothing would remove: ${
            remover
              ? `${remover.path} cannot reach them (${obstacles(remover.pod, pool.hosts[0], left).join('; ')})`
              : 'no DaemonSet here tolerates it'
          }`,
          fix: 'give its remover removesStartupTaints, through ClusterWideDaemonSet or cover(); if that agent is installed elsewhere, acknowledge this',
        };
      }
    }
  },
};

function obstacles(agent: Pod, host: Host, startupTaints: readonly Taint[]): string[] {
  return checkTargeting(agent, { ...host, taints: [...host.taints, ...startupTaints] }).reasons.map(
    describeReason,
  );
}
