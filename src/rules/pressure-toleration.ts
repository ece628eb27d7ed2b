import { Rule } from './rule';
import { Severity } from '../model/settings';
import { list } from '../model/text';
import { PRESSURE_KEYS } from '../model/well-known';
import { isDaemonSet } from '../model/workload';

export const pressureToleration: Rule = {
  id: 'pressure-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet tolerates node pressure.',
  *check({ workloads }) {
    for (const { workload } of workloads) {
      const keys = PRESSURE_KEYS.filter((key) =>
        workload.pod.tolerations.some((toleration) => toleration.key === key),
      );
      if (keys.length > 0 && !isDaemonSet(workload)) {
        yield {
          workload,
          message: `tolerates ${list(keys)}, so its replacement can return to the node that is evicting it, over and over`,
          fix: 'remove those tolerations; to be evicted last, set requests equal to limits and a priority class',
        };
      }
    }
  },
};
