/* eslint-disable no-bitwise -- the generator mixes 32-bit words */

/** Seeded choices, for generators that build thousands of related objects and need no shrinking. */
export class Dice {
  constructor(private state) {}

  /** In [0, 1). */
  public fraction() {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  public chance(probability) {
    return this.fraction() < probability;
  }

  /** Both ends are possible. */
  public between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  public pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  public maybe(probability, make) {
    return this.chance(probability) ? make() : undefined;
  }

  public list(least, most, make) {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  public subset(items, probability) {
    return items.filter(() => this.chance(probability));
  }

  /** Some of the keys of `choices`, each with one of its values. */
  public record(choices, probability): Record<string, any> {
    return Object.fromEntries(
      this.subset(Object.keys(choices), probability).map((key) => [key, this.pick(choices[key])]),
    );
  }
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
