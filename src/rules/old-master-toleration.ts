import { Rule } from './rule';
import { addTolerations } from '../advice/phrases';
import { Severity } from '../model/settings';
import { Taint } from '../model/taint';
import { isTolerated } from '../model/toleration';
import { TAINT_KEY } from '../model/well-known';

const CONTROL_PLANE: Taint = { key: TAINT_KEY.controlPlane, effect: 'NoSchedule' };

/** Installers stopped setting the old taint in Kubernetes 1.25. */
export const oldMasterToleration: Rule = {
  id: 'old-master-toleration',
  severity: Severity.WARNING,
  summary: 'A workload tolerates only the old name of the control plane taint.',
  *check({ workloads }) {
    for (const { workload, pod } of workloads) {
      const toleratesOld = pod.tolerations.some(({ key }) => key === TAINT_KEY.master);
      if (!toleratesOld || isTolerated(pod.tolerations, CONTROL_PLANE)) continue;

      yield {
        workload,
        message:
          `tolerates ${TAINT_KEY.master} only, ` +
          `but control planes now carry ${TAINT_KEY.controlPlane}`,
        fix: `${addTolerations([CONTROL_PLANE])}, or remove the old one`,
      };
    }
  },
};
