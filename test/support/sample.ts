/** How many seeded cases a long comparison runs: a sample, or all with `PLACEMENT_FULL=1`. */
export function sampleSize(sample: number, full: number): number {
  return process.env.PLACEMENT_FULL ? full : sample;
}
