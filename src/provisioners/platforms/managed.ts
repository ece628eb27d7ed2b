// What the clouds' managed pools have in common: machines of one kind, a disk and a pod limit.

import { Fault } from '../../model/problem';
import { list } from '../../model/text';
import { isToken } from '../../model/tokens';
import { PoolSpec } from '../pool-spec';
import { MACHINE_CHOICES } from '../settings';

type Range = readonly [least: number, most: number];

/** What a platform takes. */
export interface NodeRanges {
  readonly diskGiB: Range;
  readonly maxPods: Range;
}

/** Settings that would give other nodes than were asked for, if they were only left out. */
export function* managedPoolFaults(
  platform: string,
  pool: PoolSpec,
  ranges: NodeRanges,
): Iterable<Fault> {
  if (pool.architectures) {
    yield {
      message: `a pool on ${platform} has one architecture, but this has ${list(pool.architectures)}`,
      fix: 'declare a pool for each, and join them with Placement.of(scope).anyOf()',
    };
  }
  if (pool.capacityTypes) {
    yield {
      message:
        `a pool on ${platform} is either spot or on-demand, ` +
        `but capacityTypes has ${list(pool.capacityTypes)}`,
      fix: 'declare a pool for each of those two, and join them with Placement.of(scope).anyOf()',
    };
  }
  const choices = MACHINE_CHOICES.filter((setting) => pool[setting] !== undefined);
  if (choices.length > 0 && pool.instanceTypes.length === 0) {
    yield {
      message: `${platform} cannot choose a pool's machines by ${list(choices)}`,
      fix: 'name them in instanceTypes instead',
    };
  }
  yield* rangeFaults(platform, 'diskSize in GiB', pool.diskSizeGiB, ranges.diskGiB);
  yield* rangeFaults(platform, 'maxPods', pool.maxPods, ranges.maxPods);
}

function* rangeFaults(
  platform: string,
  name: string,
  value: number | undefined,
  [least, most]: Range,
): Iterable<Fault> {
  if (value === undefined || isToken(value) || (value >= least && value <= most)) return;
  yield {
    message: `${name} is ${value}, but ${platform} takes ${least} to ${most}`,
    fix: `make it ${value < least ? `at least ${least}` : `at most ${most}`}`,
  };
}
