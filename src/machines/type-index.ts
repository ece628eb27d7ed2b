// A platform has a thousand machine types, but a label has few values among them. So each key gets
// a column: its distinct values, and which of them each type has. A requirement is then tested once
// for each value, and a type costs one look-up for each requirement. What a requirement leaves
// is kept, so the pods of a pool share the work of the pool's own requirements, which come first.

import { labelRules, LabelValue, UNKNOWN } from './label-rules';
import { MachineType } from './machine-type';
import { PlatformName } from './platform';
import { memoized } from '../model/collections';
import { Requirement, satisfies, Selector } from '../model/selector';

/** Places in the index's list of types. */
type Rows = readonly number[];

interface Column {
  readonly values: readonly LabelValue[];
  /** For each type, the place of its value in `values`. */
  readonly cells: readonly number[];
}

export interface Selection {
  /** The types that meet the requirements, or may. */
  readonly types: readonly MachineType[];
  /** Those of them that may not, since we do not know one of their labels. */
  readonly uncertain: ReadonlySet<MachineType>;
}

export class TypeIndex {
  private readonly columns = new Map<string, Column>();
  private readonly allRows: Rows;
  private readonly narrowingsOf = memoized((_: Rows) => new Map<string, Rows>());
  private readonly typesAt = memoized((rows: Rows) => rows.map((row) => this.types[row]));

  constructor(
    public readonly types: readonly MachineType[],
    public readonly platform: PlatformName,
  ) {
    this.allRows = types.map((_, row) => row);
  }

  public decides(key: string): boolean {
    return labelRules(this.platform).has(key);
  }

  /** @param requirements on keys that the type decides */
  public select(requirements: Selector): Selection {
    let rows = this.allRows;
    for (const requirement of requirements) rows = this.narrow(rows, requirement);

    const uncertain = new Set<MachineType>();
    for (const { key } of requirements) {
      const { values, cells } = this.column(key);
      const unknownCell = values.indexOf(UNKNOWN);
      if (unknownCell < 0) continue;
      for (const row of rows) {
        if (cells[row] === unknownCell) uncertain.add(this.types[row]);
      }
    }
    return { types: this.typesAt(rows), uncertain };
  }

  /** The values of a label that are known among some types, in natural order. */
  public valuesOf(key: string, types: readonly MachineType[] = this.types): string[] {
    const values = new Set(types.map(labelRules(this.platform).get(key)!));
    const known = [...values].filter((value) => typeof value === 'string');
    return known.sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));
  }

  /** Whether some type is known to have this label. */
  public has(key: string, value: string): boolean {
    return this.column(key).values.includes(value);
  }

  private narrow(rows: Rows, requirement: Requirement): Rows {
    const narrowings = this.narrowingsOf(rows);
    const question = JSON.stringify(requirement);
    if (!narrowings.has(question)) narrowings.set(question, this.rowsMeeting(rows, requirement));
    return narrowings.get(question)!;
  }

  private rowsMeeting(rows: Rows, requirement: Requirement): Rows {
    const { values, cells } = this.column(requirement.key);
    const isAllowed = values.map((value) => value === UNKNOWN || satisfies(requirement, value));
    if (!isAllowed.includes(false)) return rows;
    const left = rows.filter((row) => isAllowed[cells[row]]);
    return left.length === rows.length ? rows : left;
  }

  private column(key: string): Column {
    if (!this.columns.has(key)) {
      const rule = labelRules(this.platform).get(key)!;
      const places = new Map<LabelValue, number>();
      const cells = this.types.map((type) => {
        const value = rule(type);
        if (!places.has(value)) places.set(value, places.size);
        return places.get(value)!;
      });
      this.columns.set(key, { values: [...places.keys()], cells });
    }
    return this.columns.get(key)!;
  }
}
