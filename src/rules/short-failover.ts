import { Rule } from './rule';
import { memoized } from '../model/collections';
import { Pod } from '../model/pod';
import { Severity } from '../model/settings';
import { FAILURE_KEYS } from '../model/well-known';
import { evictionOf } from '../scheduling/eviction';

const SHORTEST_SECONDS = 30;
const FAILURES = FAILURE_KEYS.map((key) => ({ key, effect: 'NoExecute' as const }));
const failoverOf = memoized((pod: Pod) => evictionOf(pod.tolerations, FAILURES));

export const shortFailover: Rule = {
  id: 'short-failover',
  severity: Severity.WARNING,
  summary: 'A pod is evicted less than 30 seconds after its node seems to fail.',
  *check({ workloads }) {
    for (const { workload, pod, refusals } of workloads) {
      // A pod read from a cluster has its default tolerations, unless the dump was trimmed.
      if (
        refusals.length > 0 ||
        (workload.admitted && !pod.tolerations.some(({ key }) => key && FAILURE_KEYS.includes(key)))
      ) {
        continue;
      }
      const eviction = failoverOf(pod);
      if (eviction && eviction.afterSeconds < SHORTEST_SECONDS) {
        yield {
          workload,
          message: `is evicted ${eviction.afterSeconds} s after ${eviction.taint.key}, so a kubelet restart or a short network fault moves it`,
          fix: `tolerate that taint, with the operator Exists, for ${SHORTEST_SECONDS} s or more, as failoverAfter(Duration.seconds(60)) does`,
        };
      }
    }
  },
};
