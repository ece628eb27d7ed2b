import { Rule } from './rule';
import { isWindows } from '../model/host';
import { nodeRequirements } from '../model/pod';
import { Severity } from '../model/settings';
import { LABEL } from '../model/well-known';
import { mayNotSelect, namesPool } from '../scheduling/intent';

/**
 * The scheduler reads neither the image nor `spec.os`. A pod counts as Linux unless something says
 * otherwise.
 */
export const linuxPodOnWindows: Rule = {
  id: 'linux-pod-on-windows',
  severity: Severity.WARNING,
  summary: 'A Linux pod can be scheduled onto a Windows node.',
  *check({ workloads, pools }) {
    for (const fitted of pools.some((pool) => pool.hosts.some(isWindows)) ? workloads : []) {
      const { workload, pod } = fitted;
      const asksForWindows = nodeRequirements(pod).some(
        ({ key, operator, values = [] }) =>
          key.endsWith('windows-build') ||
          (key.endsWith(LABEL.os) && operator === 'In' && values.includes('windows')),
      );
      if (pod.os === 'windows' || asksForWindows) continue;
      for (const { pool, host, doubts } of fitted.reachable) {
        const isMeant =
          pod.os !== 'linux' &&
          (namesPool(pod, pool, pools) || workload.allowedPools.includes(pool.name));
        if (!isWindows(host) || isMeant || mayNotSelect(pod, doubts)) continue;
        yield {
          workload,
          pool,
          message: `can land on the Windows nodes of ${pool.name}, where a Linux image never starts`,
          fix: `select ${LABEL.os}=linux, or give ${pool.path} a taint that it does not tolerate`,
        };
      }
    }
  },
};
