import { Rule } from './rule';
import { TaintIndex } from './support/taint-index';
import { Host, isWindows } from '../model/host';
import { nodeRequirements, Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Requirement, satisfies } from '../model/selector';
import { Severity } from '../model/settings';
import { LABEL } from '../model/well-known';
import { alternatives, guardingTaints, mayNotSelect, namesPool } from '../scheduling/intent';

/**
 * The scheduler reads neither the image nor `spec.os`. A pod counts as Linux unless something says
 * otherwise.
 */
export const linuxPodOnWindows: Rule = {
  id: 'linux-pod-on-windows',
  severity: Severity.WARNING,
  summary: 'A Linux pod can be scheduled onto a Windows node.',
  *check({ workloads, pools }) {
    const windowsPools = pools.filter((pool) => pool.hosts.some(isWindows));
    if (windowsPools.length === 0) return;
    const mayPassTaints = taintTest(windowsPools);

    for (const fitted of workloads) {
      const { workload, pod } = fitted;
      if (isWindowsPod(pod) || avoidsWindows(pod) || !mayPassTaints(pod)) continue;

      for (const { pool, host, doubts } of fitted.reachable) {
        if (!isWindows(host) || mayNotSelect(pod, doubts)) continue;
        const asksForPool =
          namesPool(pod, pool, pools) || workload.allowedPools.includes(pool.name);
        if (asksForPool && pod.os !== 'linux') continue;

        yield {
          workload,
          pool,
          message:
            `can land on the Windows nodes of ${pool.name}, ` + 'where a Linux image never starts',
          fix: `select ${LABEL.os}=linux, or give ${pool.path} a taint that it does not tolerate`,
        };
      }
    }
  },
};

function isWindowsPod(pod: Pod): boolean {
  return pod.os === 'windows' || nodeRequirements(pod).some(asksForWindows);
}

// The keys have older spellings with the same endings.
function asksForWindows({ key, operator, values = [] }: Requirement): boolean {
  if (key.endsWith('windows-build')) return true;
  return key.endsWith(LABEL.os) && operator === 'In' && values.includes('windows');
}

function avoidsWindows(pod: Pod): boolean {
  const rulesOutWindows = (requirement: Requirement): boolean =>
    requirement.key === LABEL.os && !satisfies(requirement, 'windows');
  return alternatives(pod).every((selector) => selector.some(rulesOutWindows));
}

/** Returns a quick test, which only a pod that taints keep off every Windows node can fail. */
function taintTest(windowsPools: readonly Pool[]): (pod: Pod) => boolean {
  const isUnguarded = (host: Host): boolean => isWindows(host) && guardingTaints(host).length === 0;
  if (windowsPools.some((pool) => pool.hosts.some(isUnguarded))) return () => true;
  const taints = new TaintIndex(windowsPools);
  return (pod) => pod.nodeName !== undefined || taints.hasMatch(pod.tolerations);
}
