import { Rule, RuleContext, Violation } from './rule';
import { poolTaints, TaintIndex } from './support/taint-index';
import { mayRunUndeclared } from './support/undeclared';
import { areInCode, isInCode, listTaints, selectPool, withCall } from '../advice/phrases';
import { ANNOTATION } from '../model/annotations';
import { Host } from '../model/host';
import { valueAt } from '../model/json';
import { nodeRequirements, Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { sameTaint, Taint } from '../model/taint';
import { list } from '../model/text';
import { isTolerated } from '../model/toleration';
import { KARPENTER_POOL_LABEL, TAINT_KEY } from '../model/well-known';
import { Workload } from '../model/workload';
import { guardingTaints, mayNotSelect, namesPool, prefersHost } from '../scheduling/intent';
import { FittedWorkload } from '../simulation/fit-workloads';

/** Tolerating these says "may run there too". The control plane has a rule of its own. */
const PERMISSIVE_KEYS: readonly string[] = [
  TAINT_KEY.controlPlane,
  TAINT_KEY.master,
  TAINT_KEY.criticalAddonsOnly,
];

/** A toleration lets a pod into a pool. Only a selector or an affinity keeps it there. */
export const tolerationWithoutAffinity: Rule = {
  id: 'toleration-without-affinity',
  severity: Severity.WARNING,
  summary: 'A workload may enter a dedicated pool, but nothing holds it there.',
  *check(context) {
    const dedications = new TaintIndex(context.pools, (pool) => poolTaints(pool).filter(dedicates));
    for (const fitted of context.workloads) {
      const { workload, pod, daemon } = fitted;
      if (daemon || pod.nodeName !== undefined) continue;
      if (dedications.hasMatch(workload.pod.tolerations)) yield* violationsOf(fitted, context);
    }
  },
};

function* violationsOf(fitted: FittedWorkload, context: RuleContext): Iterable<Violation> {
  const { workload, pod } = fitted;
  const { pools } = context;
  // The template's own: one that admission adds, or a wildcard, shows no wish for this pool.
  const keyed = workload.pod.tolerations.filter(({ key }) => key);
  // Many pools may share their taints, and then have the same answer.
  const strayPoolsByTaints = new Map<string, string[]>();

  for (const { pool, host } of fitted.reachable) {
    const taints = guardingTaints(host).filter(
      (taint) => dedicates(taint) && isTolerated(keyed, taint),
    );
    if (taints.length === 0) continue;
    if (workload.allowedPools.includes(pool.name) || prefersHost(pod, host, pools)) continue;

    const tolerated = listTaints(taints);
    if (!strayPoolsByTaints.has(tolerated)) {
      strayPoolsByTaints.set(tolerated, strayPools(fitted, taints, pools));
    }
    const elsewhere = [...strayPoolsByTaints.get(tolerated)!];
    if (mayRunUndeclared(fitted, context) && !asksFor(pod, pool, pools)) {
      elsewhere.push('undeclared nodes');
    }
    if (elsewhere.length === 0) continue;

    yield {
      workload,
      pool,
      message:
        `tolerates ${tolerated} and so may enter ${pool.name}, ` +
        `but can also land on ${list(elsewhere)}`,
      fix: `${howToHold(fitted, pool)}; if either place will do, ${howToAllow(workload, pool)}`,
    };
  }
}

function dedicates({ key }: Taint): boolean {
  return !PERMISSIVE_KEYS.includes(key);
}

/** The names of the pools without these taints on which the pod can land without asking to. */
function strayPools(
  { pod, reachable }: FittedWorkload,
  taints: readonly Taint[],
  pools: readonly Pool[],
): string[] {
  return reachable
    .filter(({ host }) => !taints.some((taint) => hasTaint(host, taint)))
    .filter(({ pool, doubts }) => !mayNotSelect(pod, doubts) && !asksFor(pod, pool, pools))
    .map(({ pool }) => pool.name);
}

/**
 * A NodePool does not say which of its labels a construct made its selector, so any that no other
 * pool has counts as one.
 */
function asksFor(pod: Pod, pool: Pool, pools: readonly Pool[]): boolean {
  if (namesPool(pod, pool, pools)) return true;
  if (pool.selector?.[KARPENTER_POOL_LABEL] === undefined) return false;
  const labels = valueAt(pool.declared?.nodePoolSpec, ['template', 'metadata', 'labels']) ?? {};
  const isItsAlone = (key: string): boolean =>
    pools.every((other) => other === pool || other.hosts[0]?.labels.get(key) !== labels[key]);
  return nodeRequirements(pod).some(
    ({ key, operator, values = [] }) =>
      operator === 'In' && values.includes(labels[key]) && isItsAlone(key),
  );
}

function hasTaint(host: Host, taint: Taint): boolean {
  return host.taints.some((own) => sameTaint(own, taint));
}

function howToHold({ workload, pod }: FittedWorkload, pool: Pool): string {
  const { requiredTerms = [] } = pod;
  if (requiredTerms.length <= 1) return withCall(workload, pool, 'place()', selectPool(pool));
  const inEach = withCall(workload, pool, 'place()', `${selectPool(pool)} in each`);
  const inCode = isInCode(workload) ? ', as are calls of attract()' : '';
  return `its affinity terms are alternatives${inCode}: put every requirement in one, or ${inEach}`;
}

function howToAllow(workload: Workload, pool: Pool): string {
  if (areInCode(workload, pool)) return 'call allow()';
  return `annotate it with ${ANNOTATION.allowedPools}: ${pool.name}`;
}
