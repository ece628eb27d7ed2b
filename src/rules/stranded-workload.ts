import { Finding } from './finding';
import { poolTooSmall } from './pool-too-small';
import { replicasDoNotFit } from './replicas-do-not-fit';
import { Rule, RuleContext, Violation } from './rule';
import { unschedulable } from './unschedulable';
import { volumeOutOfReach } from './volume-out-of-reach';
import { groupBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { list } from '../model/text';
import { Workload } from '../model/workload';
import { describeDoubt } from '../scheduling/wording';
import { FittedWorkload } from '../simulation/fit-workloads';

/** A pool from which a change takes nodes, or the means to add them. */
export interface LeavingPool {
  readonly pool: Pool;
  readonly fate: 'removed' | 'wound down' | 'changed';
  /** The present nodes that it would not have again. */
  readonly lost: readonly Host[];
}

export const STRANDED_WORKLOAD = {
  id: 'stranded-workload',
  severity: Severity.ERROR,
  summary: 'A workload would have nowhere to run, once a pool is removed, wound down or changed.',
};

/** The rules that prove that pods would stay Pending. */
const PENDING_RULES = [unschedulable, volumeOutOfReach, replicasDoNotFit, poolTooSmall];

const FIX = 'have its owner move it to a pool that stays, and change the pools after that';

/**
 * To be run on the pools that a change leaves.
 * @param before the same workloads, on the pools as they were
 * @param asked the workloads to report on
 */
export function strandedWorkload(
  before: RuleContext,
  leaving: readonly LeavingPool[],
  asked: ReadonlySet<Workload>,
): Rule {
  const fates = new Map(leaving.map(({ pool, fate }) => [pool.name, `${pool.name} is ${fate}`]));
  const causes = new Map<Workload, string>();
  for (const { workload, possible } of before.workloads.filter(needsAnotherNode)) {
    const lost = possible.flatMap(({ pool }) => fates.get(pool.name) ?? []);
    if (lost.length > 0 && asked.has(workload)) causes.set(workload, list(lost));
  }

  function* check(after: RuleContext): Iterable<Violation> {
    const known = new Set(PENDING_RULES.flatMap((rule) => keysOf(rule, before)));
    for (const rule of PENDING_RULES) {
      for (const violation of rule.check(after)) {
        const { workload, message } = violation;
        const cause = workload ? causes.get(workload) : list([...fates.values()]);
        if (!cause || known.has(keyOf(rule, violation))) continue;
        const fix = rule === unschedulable ? FIX : violation.fix;
        yield { ...violation, message: withCause(message, cause), fix };
      }
    }
    for (const { workload, possible, reachable } of after.workloads) {
      if (!causes.has(workload) || possible.length === 0 || reachable.length > 0) continue;
      const doubts = unique(possible.flatMap((fit) => fit.doubts.map(describeDoubt)));
      const message = withCause(`may stay Pending: ${doubts.join('; ')}`, causes.get(workload)!);
      yield { workload, severity: Severity.WARNING, message, fix: FIX };
    }
  }
  return { ...STRANDED_WORKLOAD, check };
}

/** Looks up the finding of this rule that says the same as another rule's, and adds the cause. */
export function restatementIn(
  stranded: readonly Finding[],
): (finding: Finding) => Finding | undefined {
  const byPath = groupBy(stranded, ({ path }) => path);
  return ({ path, severity, message }) => {
    const opening = withCause(message.split('\n')[0], '');
    const isSame = (each: Finding): boolean =>
      each.severity === severity && each.message.startsWith(opening);
    return byPath.get(path)?.find(isSame);
  };
}

/** An agent or a static pod goes with its node. */
function needsAnotherNode({ daemon, workload }: FittedWorkload): boolean {
  const isStatic = workload.admitted && workload.pod.nodeName !== undefined;
  return !daemon && !isStatic;
}

function keysOf(rule: Rule, context: RuleContext): string[] {
  return Array.from(rule.check(context), (violation) => keyOf(rule, violation));
}

function keyOf(rule: Rule, { workload, pool, severity }: Violation): string {
  return `${rule.id} ${severity} ${(workload ?? pool).path}`;
}

function withCause(message: string, cause: string): string {
  const [first, ...others] = message.split('\n');
  return [`${first}, once ${cause}`, ...others].join('\n');
}
