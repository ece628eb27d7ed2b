import { FieldPath } from './json';

/** What is wrong with a value, and what to do about it. */
export interface Fault {
  /** The value received and the rule that it breaks. */
  readonly message: string;
  readonly fix: string;
  /** The feature gate with which the API server would accept the value. */
  readonly gate?: string;
}

/** A fault at a place in a Kubernetes object. */
export interface Problem extends Fault {
  readonly field: FieldPath;
  /** The value has the wrong JSON type, so the API server could not even decode the object. */
  readonly malformed?: boolean;
}

/** Where an object was read from. */
export interface Source {
  readonly file: string;
  readonly line?: number;
}

/** The `file` of what was piped in. */
export const STANDARD_INPUT = '<stdin>';

const USER_ERROR = Symbol.for('cdk8s-placement.UserError');

/**
 * A mistake in what the user gave us. It is shown as its message alone, since our stack would not
 * help.
 */
export class UserError extends Error {
  public static is(error: unknown): error is UserError {
    return typeof error === 'object' && error !== null && USER_ERROR in error;
  }

  /** @param place a construct path, a file and line, or a flag */
  public static at(place: string, ...faults: Fault[]): UserError {
    const lines = faults.map(({ message, fix }) => `${place}: ${message}\n  fix: ${fix}`);
    return new UserError(lines.join('\n'));
  }

  constructor(message: string) {
    super(message);
    Object.defineProperty(this, USER_ERROR, { value: true });
    this.stack = `Error: ${message}`;
  }
}

/** Throws all the faults given, if there are any. */
export function refuse(place: string, ...faults: (Fault | undefined)[]): void {
  const found = faults.filter((fault) => fault !== undefined);
  if (found.length > 0) throw UserError.at(place, ...found);
}
