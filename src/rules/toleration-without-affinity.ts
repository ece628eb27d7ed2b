import { Rule } from './rule';
import { listTaints, selectPool, withCall } from '../advice/phrases';
import { Severity } from '../model/settings';
import { mayRunUndeclared } from './support/demand';
import { ANNOTATION } from '../model/annotations';
import { sameTaint } from '../model/taint';
import { list } from '../model/text';
import { tolerates } from '../model/toleration';
import { TAINT_KEY } from '../model/well-known';
import { guardingTaints, mayNotSelect, namesPool, prefersHost } from '../scheduling/intent';

/** Tolerating these says "may run there too". The control plane has a rule of its own. */
const PERMISSIVE_KEYS: readonly string[] = [
  TAINT_KEY.controlPlane,
  TAINT_KEY.master,
  TAINT_KEY.criticalAddonsOnly,
];

export const tolerationWithoutAffinity: Rule = {
  id: 'toleration-without-affinity',
  severity: Severity.WARNING,
  summary: 'A workload may enter a dedicated pool, but nothing holds it there.',
  *check(context) {
    const { pools } = context;
    for (const fitted of context.workloads) {
      const { workload, pod } = fitted;
      if (fitted.daemon || pod.nodeName !== undefined) continue;
      const reachable = fitted.reachable;
      if (reachable.length < 2 && !context.settings.hasUndeclaredNodes) continue;
      for (const { pool, host } of reachable) {
        const taints = guardingTaints(host).filter(
          (taint) =>
            !PERMISSIVE_KEYS.includes(taint.key) &&
            workload.pod.tolerations.some(
              (toleration) => toleration.key && tolerates(toleration, taint),
            ),
        );
        if (
          taints.length === 0 ||
          workload.allowedPools.includes(pool.name) ||
          prefersHost(pod, host, pools)
        ) {
          continue;
        }
        const elsewhere = reachable
          .filter(
            (other) =>
              !taints.some((taint) => other.host.taints.some((theirs) => sameTaint(taint, theirs))),
          )
          .filter((other) => !mayNotSelect(pod, other.doubts) && !namesPool(pod, other.pool, pools))
          .map((other) => other.pool.name);
        if (mayRunUndeclared(fitted, context) && !namesPool(pod, pool, pools)) {
          elsewhere.push('undeclared nodes');
        }
        if (elsewhere.length === 0) continue;
        const allow = pool.declared
          ? 'call allow()'
          : `annotate it with ${ANNOTATION.allowedPools}: ${pool.name}`;
        const hold =
          (pod.requiredTerms?.length ?? 0) > 1
            ? `its affinity terms are alternatives, as are calls of attract(): put every requirement in one, or ${withCall(pool, 'place()', `${selectPool(pool)} in each`)}`
            : withCall(pool, 'place()', selectPool(pool));
        yield {
          workload,
          pool,
          message: `tolerates ${listTaints(taints)} and so may enter ${pool.name}, but can also land on ${list(elsewhere)}`,
          fix: `${hold}; if either place will do, ${allow}`,
        };
      }
    }
  },
};
