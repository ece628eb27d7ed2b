import { choiceFault } from './arguments';
import { deepCopy } from './placing/json-edits';
import { MADE_BY } from './synth/check';
import { PoolVerdict, verdictsOf } from './verdicts';
import { refuse, UserError } from '../model/problem';
import { Severity } from '../model/settings';
import { quote } from '../model/text';
import { Rule } from '../rules/rule';

/** One pod template, as a team's own rule sees it. */
export interface RuleSubject {
  /** Its construct path. */
  readonly path: string;

  /** The kind of the object that holds it. */
  readonly kind: string;

  /** The object's namespace, or `default`. */
  readonly namespace: string;

  /** The object's name. */
  readonly name: string;

  /** A copy of the whole object, as it will be written. */
  readonly manifest: any;

  /** Where it can run. */
  readonly pools: PoolVerdict[];
}

/** What a team's own rule found. */
export interface RuleViolation {
  /** What is wrong. It reads as a sentence after the workload's path. */
  readonly message: string;

  /** What to change. */
  readonly fix: string;

  /**
   * The name of the pool that it is about, by which an acknowledgement can be narrowed.
   * @default - no one pool
   */
  readonly pool?: string;
}

/** A rule of your own, for `Cluster.addRule`. It runs at synth, and not on the command line. */
export interface IRule {
  /**
   * Lower-case words joined by `-`. `acknowledge` and `severities` take it as they take a built-in
   * one.
   */
  readonly id: string;

  /** The severity of its findings. */
  readonly severity: Severity;

  /** Called once for each pod template that the cluster governs. */
  check(workload: RuleSubject): RuleViolation[];
}

export function adoptRule(place: string, rule: IRule, takenIds: readonly string[]): Rule {
  const { id, severity } = rule;
  refuse(
    place,
    typeof id === 'string' && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(id)
      ? undefined
      : { message: `the rule id ${quote(id)} is not valid`, fix: 'write it like acme-no-spot' },
    takenIds.includes(id)
      ? {
          message: `there is already a rule ${quote(id)}`,
          fix: "start your ids with your team's name",
        }
      : undefined,
    choiceFault(`the severity of ${id}`, severity ?? '', Object.values(Severity)),
  );

  return {
    id,
    severity,
    summary: '',
    *check(context) {
      for (const fitted of context.workloads) {
        const { workload } = fitted;
        const { path, kind, namespace, name } = workload;
        const subject = {
          path,
          kind,
          namespace,
          name,
          manifest: deepCopy(MADE_BY.get(workload)?.manifest),
          pools: verdictsOf(fitted, context),
        };
        for (const { message, fix, pool } of violationsOf(rule, subject)) {
          yield {
            workload,
            message,
            fix,
            pool: context.pools.find((candidate) => candidate.name === pool),
          };
        }
      }
    },
  };
}

// A rule that fails has judged nothing, so it must not pass.
function violationsOf(rule: IRule, subject: RuleSubject): RuleViolation[] {
  try {
    const violations = [...rule.check(subject)];
    const bad = violations.find(
      (violation) => typeof violation?.message !== 'string' || typeof violation.fix !== 'string',
    );
    if (bad !== undefined) throw new Error(`it returned ${quote(bad)}`);
    return violations;
  } catch (error) {
    throw UserError.at(subject.path, {
      message: `the rule ${rule.id} failed on it: ${(error as Error)?.message ?? error}`,
      fix: 'make its check() return a list of { message, fix }, which is empty when all is fine',
    });
  }
}
