import { unique } from '../../model/collections';
import { DeclaredPool, DeclaredRequirement } from '../../model/pool';
import { holdsToken, isToken, unlessToken } from '../../model/tokens';
import { unlessEmpty } from '../../provisioners/format';

interface Opened {
  readonly requirements: DeclaredRequirement[];
  /** The label keys whose values are not known. */
  readonly keys: string[];
}

const NUMBERS = ['minNodes', 'maxNodes', 'maxPods', 'weight'] as const;

/** A pool that is silent on whatever its tokens decide, and lists that as `deferred`. */
export function withOpenTokens(pool: DeclaredPool): DeclaredPool {
  const ofLabels = openLabels(pool.labels);
  const own = openRequirements(pool.requirements);
  const limits = Object.entries(pool.limits ?? {});
  const deferred = unique([
    ...own.keys,
    ...ofLabels.keys,
    ...NUMBERS.filter((name) => isToken(pool[name])),
    ...limits.filter(([, amount]) => isToken(amount)).map(([name]) => `limits.${name}`),
  ]);
  if (deferred.length === 0) return pool;
  return {
    ...pool,
    ...Object.fromEntries(NUMBERS.map((name) => [name, unlessToken(pool[name])])),
    labels: ofLabels.labels,
    requirements: [...own.requirements, ...ofLabels.requirements],
    limits: unlessEmpty(Object.fromEntries(limits.filter(([, amount]) => !isToken(amount)))),
    deferred,
  };
}

/** Of a label whose value is a token, we know only that it exists. */
export function openLabels(
  all: Readonly<Record<string, string>>,
): Opened & { labels: Record<string, string> } {
  const keys = Object.keys(all).filter((key) => isToken(all[key]));
  return {
    labels: Object.fromEntries(Object.entries(all).filter(([key]) => !keys.includes(key))),
    requirements: keys.map(exists),
    keys,
  };
}

export function openRequirements(all: readonly DeclaredRequirement[]): Opened {
  const unknown = all.filter(holdsToken);
  // A node that lacks the label meets NotIn.
  const present = unknown.filter(({ operator }) => operator !== 'NotIn');
  return {
    requirements: [
      ...all.filter((each) => !unknown.includes(each)),
      ...present.map(({ key }) => exists(key)),
    ],
    keys: unknown.map(({ key }) => key),
  };
}

function exists(key: string): DeclaredRequirement {
  return { key, operator: 'Exists' };
}
