import { Fault } from '../model/problem';
import { parseInt64, Requirement, satisfiesAll, Selector } from '../model/selector';

export interface PoolRequirement extends Requirement {
  /** Karpenter launches a node only if the types left to choose from have so many values. */
  readonly minValues?: number;
}

/** Something that is wrong with a pool's requirements, or may be. */
export interface RequirementProblem extends Fault {
  readonly kind:
    | 'contradiction' // The requirements on one key exclude each other.
    | 'no-such-value' // `arm` for `arm64`, or a name in the wrong case.
    | 'unknown-name' // A type, family or GPU that we do not know.
    | 'not-offered' // A type that the platform does not launch.
    | 'no-such-machine' // Each requirement may be met, but not all at once.
    | 'no-windows'
    | 'other-os' // The node class's image is for another system.
    | 'too-few-values'
    | 'wrong-key'; // Another product's key, which narrows nothing.
  /** The pool can launch nothing for certain. Otherwise this is a doubt, or a harmless slip. */
  readonly definite: boolean;
  readonly key: string;
  /** The value at fault, where there is one. */
  readonly value?: string;
  /** The value, or for `wrong-key` the key, that was probably meant. */
  readonly suggestion?: string;
}

/** No label has this value, so no requirement names it. */
const UNNAMED_VALUE = '?';

/**
 * Whether some value of a label, or its absence, meets all the requirements on it.
 *
 * With an `In`, that value is among those listed. With none, only `NotIn` excludes single values,
 * so one of the first numbers past a bound is left if any is. With no bound, any other word is.
 */
export function canAllHold(onOneKey: Selector): boolean {
  const listed = onOneKey.flatMap(({ values = [] }) => values);
  const candidates: (string | undefined)[] = [undefined, UNNAMED_VALUE, ...listed];
  for (const { operator, values = [] } of onOneKey) {
    const bound = parseInt64(values[0]);
    if (bound === undefined || (operator !== 'Gt' && operator !== 'Lt')) continue;
    const direction = operator === 'Gt' ? 1n : -1n;
    for (let step = 1; step <= listed.length; step++) {
      candidates.push(String(bound + direction * BigInt(step)));
    }
  }
  return candidates.some((value) => satisfiesAll(onOneKey, value));
}
