/** Enough to reach from a validation to the caller of a chart's own `toJson`. */
const FRAMES = 25;

/**
 * The AWS CDK calls `chart.toJson()` once and keeps the result, while a test calls it and may then
 * go on to change the app. Only the caller's name tells the two apart.
 */
export function isInsideAddCdk8sChart(): boolean {
  const usualLimit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES;
  const { stack } = new Error();
  Error.stackTraceLimit = usualLimit;
  return /^\s*at \S+\.addCdk8sChart /m.test(String(stack));
}
