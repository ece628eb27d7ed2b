import { Pace } from './types';
import { UserError } from '../../model/problem';

export interface PaceFlags {
  readonly maxUnavailable?: string;
  readonly surge?: string;
  readonly podSelector?: string;
}

/** Undefined for a change that takes all its nodes at once. */
export function paceOf({ maxUnavailable, surge, podSelector }: PaceFlags): Pace | undefined {
  if (maxUnavailable === undefined && surge === undefined) return undefined;
  const pace = { maxUnavailable: Number(maxUnavailable ?? 0), surge: Number(surge ?? 0) };
  if (nodesPerStep(pace) === 0) {
    throw UserError.at(surge === undefined ? '--max-unavailable' : '--surge', {
      message: 'with no node unavailable and none added, no node can be replaced',
      fix: 'give --max-unavailable or --surge a value of at least 1',
    });
  }
  if (podSelector) {
    throw UserError.at('--pod-selector', {
      message: 'cannot be used in a rolling upgrade, since a node that is replaced keeps no pod',
      fix: 'leave it out, or leave out --max-unavailable and --surge',
    });
  }
  return pace;
}

export function nodesPerStep({ maxUnavailable, surge }: Pace): number {
  return maxUnavailable + surge;
}

/** As the flags that ask for it. */
export function describePace({ maxUnavailable, surge }: Pace): string {
  const flags = [
    ...(maxUnavailable > 0 ? [`--max-unavailable ${maxUnavailable}`] : []),
    ...(surge > 0 ? [`--surge ${surge}`] : []),
  ];
  return flags.join(' ');
}
