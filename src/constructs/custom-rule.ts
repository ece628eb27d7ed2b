import { choiceFault } from './arguments';
import { PoolVerdict } from './verdicts';
import { Fault, refuse, UserError } from '../model/problem';
import { Severity } from '../model/settings';
import { quote } from '../model/text';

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

export function refuseInvalidRule(place: string, rule: IRule, takenIds: readonly string[]): void {
  const { id, severity } = rule;
  const severityFault = choiceFault(
    `the severity of ${id}`,
    severity ?? '',
    Object.values(Severity),
  );
  refuse(place, idFault(id, takenIds), severityFault);
}

function idFault(id: string, takenIds: readonly string[]): Fault | undefined {
  if (typeof id !== 'string' || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(id)) {
    return { message: `the rule id ${quote(id)} is not valid`, fix: 'write it like acme-no-spot' };
  }
  if (takenIds.includes(id)) {
    return {
      message: `there is already a rule ${quote(id)}`,
      fix: "start your ids with your team's name",
    };
  }
  return undefined;
}

/** Runs a rule on one pod template. A rule that fails has judged nothing, so it must not pass. */
export function violationsOf(rule: IRule, subject: RuleSubject): RuleViolation[] {
  try {
    const violations = [...rule.check(subject)];
    const bad = violations.find((violation) => !isViolation(violation));
    if (bad !== undefined) throw new Error(`it returned ${quote(bad)}`);
    return violations;
  } catch (error) {
    throw UserError.at(subject.path, {
      message: `the rule ${rule.id} failed on it: ${(error as Error)?.message ?? error}`,
      fix: 'make its check() return a list of { message, fix }, which is empty when all is fine',
    });
  }
}

function isViolation(violation: RuleViolation): boolean {
  return typeof violation?.message === 'string' && typeof violation.fix === 'string';
}
