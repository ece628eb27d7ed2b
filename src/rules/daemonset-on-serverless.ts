import { Rule } from './rule';
import { isInCode } from '../advice/phrases';
import { isServerless } from '../model/host';
import { Severity } from '../model/settings';
import { SERVERLESS_LABELS } from '../model/well-known';
import { isTargeted } from '../scheduling/daemon-set';

export const daemonsetOnServerless: Rule = {
  id: 'daemonset-on-serverless',
  severity: Severity.WARNING,
  summary: 'An agent can reach serverless nodes, which never run it.',
  *check({ workloads, pools }) {
    const serverless = pools.map((pool) => ({ pool, hosts: pool.hosts.filter(isServerless) }));
    for (const { workload, daemon } of workloads) {
      if (!daemon) continue;
      for (const { pool, hosts } of serverless) {
        const host = hosts.find((each) => isTargeted(daemon, each));
        if (!host) continue;
        const [key, value] = [...SERVERLESS_LABELS].find(
          (label) => host.labels.get(label[0]) === label[1],
        )!;
        const inCode = isInCode(workload) ? ', as ClusterWideDaemonSet and its cover() do' : '';
        yield {
          workload,
          pool,
          message:
            `gets pods on the serverless nodes of ${pool.name}, ` +
            'where they never start and hold up its rollouts',
          fix: `require ${key} NotIn [${value}] in its node affinity${inCode}`,
        };
      }
    }
  },
};
