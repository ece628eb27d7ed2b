import { Rule } from './rule';
import { isInCode } from '../advice/phrases';
import { Pod } from '../model/pod';
import { Severity } from '../model/settings';
import { Taint } from '../model/taint';
import { FAILURE_KEYS } from '../model/well-known';
import { evictionOf } from '../scheduling/eviction';

const SHORTEST_SECONDS = 30;
const FAILURE_TAINTS = FAILURE_KEYS.map((key): Taint => ({ key, effect: 'NoExecute' }));

/** A healthy node is not ready, or unreachable, for some seconds now and then. */
export const shortFailover: Rule = {
  id: 'short-failover',
  severity: Severity.WARNING,
  summary: 'A pod is evicted less than 30 seconds after its node seems to fail.',
  *check({ workloads }) {
    for (const { workload, pod, refusals } of workloads) {
      // A pod read from a cluster has its default tolerations, unless the dump was trimmed.
      const isTrimmed = workload.admitted && !namesFailureTaint(pod);
      if (refusals.length > 0 || isTrimmed) continue;

      const eviction = evictionOf(pod.tolerations, FAILURE_TAINTS);
      if (!eviction || eviction.afterSeconds >= SHORTEST_SECONDS) continue;

      const inCode = isInCode(workload) ? ', as failoverAfter(Duration.seconds(60)) does' : '';
      yield {
        workload,
        message:
          `is evicted ${eviction.afterSeconds} s after ${eviction.taint.key}, ` +
          'so a kubelet restart or a short network fault moves it',
        fix:
          `tolerate that taint, with the operator Exists, for ${SHORTEST_SECONDS} s or more` +
          inCode,
      };
    }
  },
};

function namesFailureTaint({ tolerations }: Pod): boolean {
  return tolerations.some(({ key = '' }) => FAILURE_KEYS.includes(key));
}
