import { Rule } from './rule';
import { Severity } from '../model/settings';
import { list } from '../model/text';
import { PRESSURE_KEYS } from '../model/well-known';
import { isDaemonSet } from '../model/workload';

/** Tolerating pressure does not stop the kubelet from evicting a pod. It only lets the pod in. */
export const pressureToleration: Rule = {
  id: 'pressure-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet tolerates node pressure.',
  *check({ workloads }) {
    for (const { workload } of workloads) {
      const toleratedKeys = workload.pod.tolerations.map(({ key }) => key);
      const keys = PRESSURE_KEYS.filter((key) => toleratedKeys.includes(key));
      if (keys.length === 0 || isDaemonSet(workload)) continue;

      yield {
        workload,
        message:
          `tolerates ${list(keys)}, ` +
          'so its replacement can return to the node that is evicting it, over and over',
        fix:
          'remove those tolerations; ' +
          'to be evicted last, set requests equal to limits and a priority class',
      };
    }
  },
};
