import { Cost } from './measure';

/** The most memory that a command may take, on the largest input of any benchmark. */
const MOST_MB = 600;
/** How many times as long a command may take for ten times the input. */
const MOST_GROWTH = 15;

/** One line of the results. A row without a target is only reported. */
export interface Row {
  readonly name: string;
  readonly measured: string;
  readonly target?: { readonly text: string; readonly met: boolean };
}

type Time = Pick<Cost, 'seconds'>;

/** How many times as long one thing takes as another. Without `most`, there is no target. */
export function ratioRow(name: string, ours: Time, theirs: Time, most?: number): Row {
  const ratio = ours.seconds / theirs.seconds;
  const measured = `${ratio.toFixed(2)} times (${bothTimes(ours, theirs)})`;
  if (most === undefined) return { name, measured };
  return { name, measured, target: { text: `at most ${most} times`, met: ratio <= most } };
}

/** A ratio far below one, whose target is one part in `parts`. */
export function fractionRow(name: string, ours: Time, theirs: Time, parts: number): Row {
  const inverse = theirs.seconds / ours.seconds;
  return {
    name,
    measured: `1/${inverse.toFixed(1)} (${bothTimes(ours, theirs)})`,
    target: { text: `at most 1/${parts}`, met: inverse >= parts },
  };
}

export function growthRow(name: string, whole: Time, tenth: Time): Row {
  return ratioRow(`${name}, against a tenth of that`, whole, tenth, MOST_GROWTH);
}

export function memoryRow(name: string, { peakMb }: Cost, mostMb: number = MOST_MB): Row {
  return {
    name: `${name}, peak memory`,
    measured: `${peakMb.toFixed(0)} MB`,
    target: { text: `under ${mostMb} MB`, met: peakMb < mostMb },
  };
}

/** `5,000`, in any locale. */
export function figure(count: number): string {
  return count.toLocaleString('en-US');
}

function bothTimes(ours: Time, theirs: Time): string {
  return `${ours.seconds.toFixed(2)} s against ${theirs.seconds.toFixed(2)} s`;
}
