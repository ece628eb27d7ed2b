import { FieldPath, isJson, Json } from '../json';
import { Fault, Problem } from '../problem';
import { parseQuantity, Quantity } from '../quantity';
import { NO_RESOURCES, Resources } from '../resources';
import { Labels, NO_LABELS } from '../selector';
import { quote } from '../text';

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

  private static follow(field: Field, step: string | number): Field {
    return typeof step === 'number' ? field.item(step) : field.get(step);
  }

  // Only declared, since an initializer would double the cost of the commonest object that we make.
  declare public readonly value: unknown;
  declare private readonly problems: Problem[];
  declare private readonly parent?: Field;
  declare private readonly step?: string | number;

  private constructor(value: unknown, problems: Problem[], parent?: Field, step?: string | number) {
    this.value = value;
    this.problems = problems;
    this.parent = parent;
    this.step = step;
  }

  public get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.step!] : [];
  }

  public get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  public get(key: string): Field {
    // Most of the fields that a reader asks for are not there.
    if (this.value === undefined) return new Field(undefined, this.problems, this, key);
    const json = this.json();
    const value = json[key];
    return new Field(
      value !== undefined && Object.hasOwn(json, key) ? value : undefined,
      this.problems,
      this,
      key,
    );
  }

  public at(path: FieldPath): Field {
    return path.reduce<Field>(Field.follow, this);
  }

  public report(fault: Fault | undefined, marks?: Pick<Problem, 'malformed'>): void {
    if (fault) this.problems.push({ ...fault, ...marks, field: this.path });
  }

  public string(): string | undefined {
    return typeof this.value === 'string' || this.value === undefined
      ? this.value
      : this.mismatch('a string');
  }

  public integer(): number | undefined {
    return Number.isInteger(this.value) ? (this.value as number) : this.mismatch('a whole number');
  }

  public boolean(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : this.mismatch('true or false');
  }

  public list<T>(read: (item: Field) => T): readonly T[] {
    if (this.value === undefined) return NO_ITEMS;
    if (!Array.isArray(this.value)) return this.mismatch('a list') ?? NO_ITEMS;
    return this.value.length === 0
      ? NO_ITEMS
      : this.value.map((_, index) => read(this.item(index)));
  }

  public strings(): readonly string[] {
    return this.list((item) => item.string() ?? '');
  }

  public keys(): readonly string[] {
    return this.value === undefined ? NO_ITEMS : Object.keys(this.json());
  }

  public labels(): Labels {
    if (!this.isSet) return NO_LABELS;
    const labels = new Map<string, string>();
    const json = this.json();
    for (const key in json) {
      labels.set(key, typeof json[key] === 'string' ? json[key] : (this.get(key).string() ?? ''));
    }
    return labels;
  }

  /** A null amount is left out. */
  public resources(): Resources {
    if (!this.isSet) return NO_RESOURCES;
    const resources = new Map<string, Quantity>();
    const json = this.json();
    for (const name in json) {
      const amount = parseQuantity(json[name]);
      if (amount !== undefined) {
        resources.set(name, amount);
        continue;
      }
      const field = this.get(name);
      if (typeof field.value === 'object') {
        field.mismatch('a quantity');
      } else if (field.isSet) {
        field.report({
          message: `${quote(field.value)} is not a quantity`,
          fix: 'write it like 2, 500m, 1.5Gi or 128M',
        });
      }
    }
    return resources;
  }

  private item(index: number): Field {
    return new Field(
      Array.isArray(this.value) ? this.value[index] : undefined,
      this.problems,
      this,
      index,
    );
  }

  private json(): Json {
    return isJson(this.value) ? this.value : (this.mismatch('a mapping') ?? EMPTY);
  }

  private mismatch(expected: string): undefined {
    if (!this.isSet) return undefined;
    const field = this.path;
    const unquoted = expected === 'a string' && typeof this.value !== 'object';
    if (
      !this.problems.some((problem) => problem.malformed && String(problem.field) === String(field))
    ) {
      this.problems.push({
        field,
        malformed: true,
        message: `must be ${expected}, but is ${describe(this.value, expected)}`,
        fix: unquoted ? 'put the value in quotes' : `give ${expected}`,
      });
    }
    return undefined;
  }
}

// Only a scalar in a scalar's place is shown. Anything else may be misindented environment values.
function describe(value: unknown, expected: string): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return expected === 'a list' || expected === 'a mapping'
    ? `a ${typeof value}`
    : `the ${typeof value} ${quote(value)}`;
}
