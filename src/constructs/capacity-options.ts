import { CAPACITY_TYPES, Prices } from '../model/prices';
import { UserError } from '../model/problem';
import { list, quote } from '../model/text';
import { CapacityType } from '../provisioners/pool-spec';

/** What a machine type costs. */
export interface MachinePrice {
  /** The machine type. For a pool that names none, the pool's name. */
  readonly type: string;

  /** For one node and one hour, in any one currency. */
  readonly hourly: number;

  /**
   * The capacity type that it is for.
   * @default - any that has no price of its own
   */
  readonly capacityType?: CapacityType;
}

/** Options for `Cluster.capacity`. */
export interface CapacityOptions {
  /**
   * With these, it packs for cost, and gives the monthly cost.
   * @default - it packs for the fewest nodes
   */
  readonly prices?: MachinePrice[];
}

export function readCapacityOptions(
  place: string,
  { prices }: CapacityOptions,
): Prices | undefined {
  if (prices === undefined) return undefined;
  const refusal = (value: unknown): UserError =>
    UserError.at(place, {
      message: `capacity() cannot use the price ${quote(value)}`,
      fix: `list each with a type, an hourly price of zero or more, and perhaps the capacityType ${list(CAPACITY_TYPES, 'or')}`,
    });
  if (!Array.isArray(prices)) throw refusal(prices);
  const table = new Prices();
  for (const price of prices) {
    if (!isValid(price)) throw refusal(price);
    table.set(price.type, price.capacityType, price.hourly);
  }
  return table;
}

function isValid(price?: MachinePrice): boolean {
  if (typeof price?.type !== 'string') return false;
  const { hourly, capacityType } = price;
  return (
    Number.isFinite(hourly) && hourly >= 0 && [undefined, ...CAPACITY_TYPES].includes(capacityType)
  );
}
