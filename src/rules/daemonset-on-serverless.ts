import { Rule } from './rule';
import { Severity } from '../model/settings';
import { isTargeted } from './support/agents';
import { isServerless } from '../model/host';
import { SERVERLESS_LABELS } from '../model/well-known';

export const daemonsetOnServerless: Rule = {
  id: 'daemonset-on-serverless',
  severity: Severity.WARNING,
  summary: 'An agent can reach serverless nodes, which never run it.',
  *check({ workloads }) {
    for (const fitted of workloads) {
      for (const { pool, classes } of fitted.daemon ? fitted.fits() : []) {
        const host = classes.find((fit) => isServerless(fit.on.hosts[0]) && isTargeted(fitted, fit))
          ?.on.hosts[0];
        if (!host) continue;
        const [key, value] = [...SERVERLESS_LABELS].find(([k, v]) => host.labels.get(k) === v)!;
        yield {
          workload: fitted.workload,
          pool,
          message: `gets pods on the serverless nodes of ${pool.name}, where they never start and hold up its rollouts`,
          fix: `require ${key} NotIn [${value}] in its node affinity, as ClusterWideDaemonSet and its cover() do`,
        };
      }
    }
  },
};
