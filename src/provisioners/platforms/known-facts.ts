import { Requirement } from '../../model/selector';
import { Taint } from '../../model/taint';

/** What a platform puts on a pool's nodes by itself. */
export interface PlatformFacts {
  readonly labels: Record<string, string>;
  readonly taints: Taint[];
  readonly requirements: Requirement[];
}

/** How much is known of a pool. */
export interface PoolOrigin {
  /** We wrote its config, so what it does not declare it does not have. */
  readonly emitted: boolean;
  /** The user gave its `platformName`. */
  readonly named: boolean;
}

/** One label, taint or requirement that holds for every node of a pool. */
export type Fact = Partial<PlatformFacts>;

export function label(key: string, value: string): Fact {
  return { labels: { [key]: value } };
}

export function noLabel(key: string): Fact {
  return { requirements: [{ key, operator: 'DoesNotExist' }] };
}

export function someLabel(key: string): Fact {
  return { requirements: [{ key, operator: 'Exists' }] };
}

export function labelIsNot(key: string, value: string): Fact {
  return { requirements: [{ key, operator: 'NotIn', values: [value] }] };
}

export function noSchedule(key: string, value: string): Fact {
  return { taints: [{ key, value, effect: 'NoSchedule' }] };
}
