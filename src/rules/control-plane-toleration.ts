import { Rule } from './rule';
import { isControlPlane } from '../model/host';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Toleration } from '../model/toleration';
import { TAINT_KEY } from '../model/well-known';
import { namesPool, prefersHost } from '../scheduling/intent';

/** A workload that asks for the control plane, or is allowed there, is left alone. */
export const controlPlaneToleration: Rule = {
  id: 'control-plane-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet may stray onto the control plane.',
  *check({ workloads, pools }) {
    const controlPlanes = pools.filter((pool) => pool.hosts.some(isControlPlane));
    for (const { workload, pod, daemon } of workloads) {
      const toleration = pod.tolerations.find(isForControlPlane);
      if (!toleration || daemon) continue;

      const isMeantFor = (pool: Pool): boolean =>
        workload.allowedPools.includes(pool.name) ||
        namesPool(pod, pool, pools) ||
        prefersHost(pod, pool.hosts[0], pools);
      if (controlPlanes.some(isMeantFor)) continue;

      yield {
        workload,
        message:
          `tolerates ${toleration.key}, ` +
          'so it can compete with etcd and the API server for their nodes',
        fix:
          'remove the toleration; if it belongs there, ' +
          'describe the control plane with NodePool.fromAttributes and place() it',
      };
    }
  },
};

function isForControlPlane({ key }: Toleration): boolean {
  return key === TAINT_KEY.controlPlane || key === TAINT_KEY.master;
}
