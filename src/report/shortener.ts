import { list } from '../model/text';

const MOST_NAMES = 4;

/** Cuts long lists, and remembers that it did, so that the report can say so once. */
export class Shortener {
  public hasCut = false;

  /** @param wide nothing is cut */
  constructor(public readonly wide: boolean) {}

  public first<T>(items: readonly T[], most: number): readonly T[] {
    if (this.wide || items.length <= most) return items;
    this.hasCut = true;
    return items.slice(0, most);
  }

  /** `a, b, c, d and 40 more`. */
  public names(names: readonly string[]): string {
    const shown = this.first(names, MOST_NAMES);
    const rest = names.length - shown.length;
    return list(rest > 0 ? [...shown, `${rest} more`] : shown);
  }
}
