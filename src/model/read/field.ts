// This folder turns JSON into the model, one file a kind. A reader never throws: it walks the JSON
// through a `Field`, which collects what the API server would refuse, and it returns what it could
// read. So one pass finds every problem of an object, each at its path.

import { FieldPath, isJson, Json } from '../json';
import { Fault, Problem } from '../problem';
import { parseQuantity, Quantity } from '../quantity';
import { NO_RESOURCES, Resources } from '../resources';
import { Labels, NO_LABELS } from '../selector';
import { quote } from '../text';

// One shared empty list keeps a cluster of 150,000 pods small.
const NO_ITEMS: readonly never[] = [];
const EMPTY: Json = Object.freeze({});

/**
 * A position in untrusted JSON. A value of the wrong type becomes a `Problem` at its path,
 * and reads as absent. As in Kubernetes, null is absent too.
 */
export class Field {
  public static root(value: unknown, problems: Problem[]): Field {
    return new Field(value, problems);
  }

  private constructor(
    public readonly value: unknown,
    private readonly problems: Problem[],
    private readonly parent?: Field,
    private readonly step?: string | number,
  ) {}

  public get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.step!] : [];
  }

  public get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Whether a problem has been reported so far, anywhere in the object. */
  public get objectHasProblems(): boolean {
    return this.problems.length > 0;
  }

  public get(key: string): Field {
    const json = this.json();
    const value = Object.hasOwn(json, key) ? json[key] : undefined;
    return new Field(value, this.problems, this, key);
  }

  public at(path: FieldPath): Field {
    let field: Field = this;
    for (const step of path) {
      field = typeof step === 'number' ? field.item(step) : field.get(step);
    }
    return field;
  }

  public report(fault: Fault | undefined, marks?: Pick<Problem, 'malformed'>): void {
    if (fault) this.problems.push({ ...fault, ...marks, field: this.path });
  }

  public string(): string | undefined {
    return typeof this.value === 'string' ? this.value : this.mismatch('a string');
  }

  public integer(): number | undefined {
    return Number.isInteger(this.value) ? (this.value as number) : this.mismatch('a whole number');
  }

  /** A whole number that is not negative. */
  public count(): number | undefined {
    const number = this.integer();
    if (number !== undefined && number < 0) {
      this.report({ message: `is ${number}, but cannot be negative`, fix: 'give zero or more' });
    }
    return number;
  }

  public boolean(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : this.mismatch('true or false');
  }

  public list<T>(read: (item: Field) => T): readonly T[] {
    if (!Array.isArray(this.value)) return this.mismatch('a list') ?? NO_ITEMS;
    if (this.value.length === 0) return NO_ITEMS;
    return this.value.map((_, index) => read(this.item(index)));
  }

  public items(): readonly Field[] {
    return this.list((item) => item);
  }

  public strings(): readonly string[] {
    return this.list((item) => item.string() ?? '');
  }

  public keys(): readonly string[] {
    return this.isSet ? Object.keys(this.json()) : NO_ITEMS;
  }

  public labels(): Labels {
    if (!this.isSet) return NO_LABELS;
    const labels = new Map<string, string>();
    for (const key of this.keys()) labels.set(key, this.get(key).string() ?? '');
    return labels;
  }

  /** A null amount is left out, where Kubernetes reads it as zero. */
  public resources(): Resources {
    if (!this.isSet) return NO_RESOURCES;
    const resources = new Map<string, Quantity>();
    for (const name of this.keys()) {
      const amount = this.get(name).quantity();
      if (amount !== undefined) resources.set(name, amount);
    }
    return resources;
  }

  private quantity(): Quantity | undefined {
    if (!this.isSet || typeof this.value === 'object') return this.mismatch('a quantity');
    const amount = parseQuantity(this.value);
    if (amount === undefined) {
      this.report({
        message: `${quote(this.value)} is not a quantity`,
        fix: 'write it like 2, 500m, 1.5Gi or 128M',
      });
    }
    return amount;
  }

  private item(index: number): Field {
    const value = Array.isArray(this.value) ? this.value[index] : undefined;
    return new Field(value, this.problems, this, index);
  }

  private json(): Json {
    if (isJson(this.value)) return this.value;
    return this.mismatch('a mapping') ?? EMPTY;
  }

  /** Reports a value of the wrong type, once however often it is read. */
  private mismatch(expected: string): undefined {
    if (!this.isSet || this.isReportedMalformed()) return undefined;
    const lacksQuotes = expected === 'a string' && typeof this.value !== 'object';
    this.problems.push({
      field: this.path,
      malformed: true,
      message: `must be ${expected}, but is ${describe(this.value, expected)}`,
      fix: lacksQuotes ? 'put the value in quotes' : `give ${expected}`,
    });
    return undefined;
  }

  private isReportedMalformed(): boolean {
    const path = String(this.path);
    return this.problems.some((problem) => problem.malformed && String(problem.field) === path);
  }
}

/** The items that are present, in a list that takes no more memory than they need. */
export function compact<T>(items: readonly (T | undefined)[]): readonly T[] {
  const present = items.filter((item) => item !== undefined);
  // A list that has grown keeps spare room, and its copy does not.
  return present.length === 0 ? NO_ITEMS : present.slice();
}

// Only a scalar in a scalar's place is shown. Anything else may be misindented environment values.
function describe(value: unknown, expected: string): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a mapping';
  if (expected === 'a list' || expected === 'a mapping') return `a ${typeof value}`;
  return `the ${typeof value} ${quote(value)}`;
}
