import { append, getOrCreate, minBy, sumBy, unique } from '../model/collections';
import { Pod } from '../model/pod';
import { Labels, Selector, selects } from '../model/selector';

/** Items by label key, and then by value. */
type ByLabel<T> = Map<string, Map<string, T[]>>;

/** Finds pods by their labels, and by whom their anti-affinity selects, without trying them all. */
export class PodIndex<T extends { readonly pod: Pod }> {
  public readonly all: T[] = [];
  /** Only for the keys that have been asked for. */
  private readonly byLabel: ByLabel<T> = new Map();
  /** Each anti-affinity term is filed under one label that it requires. */
  private readonly byAvoidedLabel: ByLabel<T> = new Map();
  /** Those with a term that requires no one label. */
  private readonly avoidingBroadly: T[] = [];

  constructor(items: Iterable<T> = []) {
    for (const item of items) this.add(item);
  }

  public add(item: T): void {
    this.all.push(item);
    for (const [key, byValue] of this.byLabel) fileUnderLabel(item, key, byValue);
    for (const { selector } of item.pod.antiAffinity) {
      if (selector) this.fileUnderSelector(item, selector);
    }
  }

  public matching(selector: Selector | undefined): T[] {
    if (!selector) return [];
    const shortLists = selector
      .filter(({ operator }) => operator === 'In')
      .map(({ key, values = [] }) => unique(values).map((value) => this.withLabel(key, value)));
    const shortest = minBy(shortLists, (lists) => sumBy(lists, ({ length }) => length));
    return (shortest?.flat() ?? this.all).filter(({ pod }) => selects(selector, pod.labels));
  }

  /** Those whose anti-affinity selects these labels, in some namespace. */
  public avoiding(labels: Labels): T[] {
    const filed = [...labels].flatMap(
      ([key, value]) => this.byAvoidedLabel.get(key)?.get(value) ?? [],
    );
    const avoids = ({ pod }: T): boolean =>
      pod.antiAffinity.some(({ selector }) => selector && selects(selector, labels));
    return unique([...filed, ...this.avoidingBroadly]).filter(avoids);
  }

  private withLabel(key: string, value: string): readonly T[] {
    const byValue = getOrCreate(this.byLabel, key, () => {
      const index = new Map<string, T[]>();
      for (const item of this.all) fileUnderLabel(item, key, index);
      return index;
    });
    return byValue.get(value) ?? [];
  }

  private fileUnderSelector(item: T, selector: Selector): void {
    const required = selector.find(({ operator }) => operator === 'In');
    if (!required) {
      this.avoidingBroadly.push(item);
      return;
    }
    const byValue = getOrCreate(this.byAvoidedLabel, required.key, () => new Map<string, T[]>());
    for (const value of required.values ?? []) append(byValue, value, item);
  }
}

function fileUnderLabel<T extends { readonly pod: Pod }>(
  item: T,
  key: string,
  byValue: Map<string, T[]>,
): void {
  const value = item.pod.labels.get(key);
  if (value !== undefined) append(byValue, value, item);
}
