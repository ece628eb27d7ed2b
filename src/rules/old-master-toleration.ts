import { Rule } from './rule';
import { addTolerations } from '../advice/phrases';
import { Host } from '../model/host';
import { Severity } from '../model/settings';
import { Taint } from '../model/taint';
import { isTolerated } from '../model/toleration';
import { CONTROL_PLANE_TAINT, TAINT_KEY } from '../model/well-known';

const MASTER_TAINT: Taint = { key: TAINT_KEY.master, effect: 'NoSchedule' };

/** Installers stopped setting the old taint in Kubernetes 1.25. */
export const oldMasterToleration: Rule = {
  id: 'old-master-toleration',
  severity: Severity.WARNING,
  summary: 'A workload tolerates only the old name of the control plane taint.',
  *check({ workloads, pools, inventory }) {
    const hasNewTaint = ({ taints }: Host): boolean =>
      taints.some(({ key }) => key === TAINT_KEY.controlPlane);
    // A hosted control plane has no nodes, and there the old key does no harm.
    if (inventory.seesNodes && !pools.some(({ hosts }) => hosts.some(hasNewTaint))) return;

    for (const { workload, pod } of workloads) {
      const naming = pod.tolerations.filter(({ key }) => key === TAINT_KEY.master);
      if (!isTolerated(naming, MASTER_TAINT)) continue;
      if (isTolerated(pod.tolerations, CONTROL_PLANE_TAINT)) continue;

      yield {
        workload,
        message:
          `tolerates ${TAINT_KEY.master} only, ` +
          `but control planes now carry ${TAINT_KEY.controlPlane}`,
        fix: `${addTolerations([CONTROL_PLANE_TAINT])}, or remove the old one`,
      };
    }
  },
};
