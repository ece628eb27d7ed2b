import { getOrCreate } from './collections';

export const CAPACITY_TYPES = ['on-demand', 'spot', 'reserved'];

/** A twelfth of a year, as the clouds count a month. */
export const HOURS_IN_MONTH = 730;

/** What machine types cost for an hour, in any one currency. */
export class Prices {
  private readonly byType = new Map<string, Map<string | undefined, number>>();

  /** @param capacityType absent for the price of any that has none of its own */
  public set(type: string, capacityType: string | undefined, hourly: number): void {
    getOrCreate(this.byType, type.toLowerCase(), () => new Map()).set(capacityType, hourly);
  }

  /** The price that was set for just this capacity type. */
  public listed(type: string, capacityType: string | undefined): number | undefined {
    return this.byType.get(type.toLowerCase())?.get(capacityType);
  }

  /** The lowest price among the capacity types that a node may have. */
  public of(type: string, capacityTypes: readonly string[]): number | undefined {
    const priceAs = (capacityType: string): number[] => {
      const price = this.listed(type, capacityType) ?? this.listed(type, undefined);
      return price === undefined ? [] : [price];
    };
    const prices = capacityTypes.flatMap(priceAs);
    return prices.length > 0 ? Math.min(...prices) : undefined;
  }
}
