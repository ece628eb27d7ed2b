import { choiceOf, PoolChoice, RequirementProblem } from '../../machines';
import { Pool } from '../../model/pool';
import { RuleContext } from '../rule';

/** Each declared pool, with what it says of its machines. */
export function poolChoices({ pools, inventory }: RuleContext): [Pool, PoolChoice][] {
  const declared = pools.filter((pool) => pool.declared);
  return declared.map((pool) => [pool, choiceOf(pool.declared!, inventory)]);
}

/** Whether a problem is about one value of several, or one that we may merely not know. */
export function isStrayValue({ definite, kind }: RequirementProblem): boolean {
  return !definite && ['unknown-name', 'no-such-value', 'not-offered'].includes(kind);
}
