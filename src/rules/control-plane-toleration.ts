import { Rule } from './rule';
import { isControlPlane } from '../model/host';
import { Severity } from '../model/settings';
import { TAINT_KEY } from '../model/well-known';
import { namesPool, prefersHost } from '../scheduling/intent';

export const controlPlaneToleration: Rule = {
  id: 'control-plane-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet may stray onto the control plane.',
  *check({ workloads, pools }) {
    const controlPlanes = pools.filter((pool) => pool.hosts.some(isControlPlane));
    for (const { workload, pod, daemon } of workloads) {
      const toleration = pod.tolerations.find(
        ({ key }) => key === TAINT_KEY.controlPlane || key === TAINT_KEY.master,
      );
      if (!toleration || daemon) continue;
      const isMeant = controlPlanes.some(
        (pool) =>
          workload.allowedPools.includes(pool.name) ||
          namesPool(pod, pool, pools) ||
          prefersHost(pod, pool.hosts[0], pools),
      );
      if (!isMeant) {
        yield {
          workload,
          message: `tolerates ${toleration.key}, so it can compete with etcd and the API server for their nodes`,
          fix: 'remove the toleration; if it belongs there, describe the control plane with NodePool.fromAttributes and place() it',
        };
      }
    }
  },
};
