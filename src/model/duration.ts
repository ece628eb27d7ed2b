const UNITS: Record<string, number> = {
  ns: 1e-9,
  us: 1e-6,
  µs: 1e-6,
  ms: 1e-3,
  s: 1,
  m: 60,
  h: 3600,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** A duration as Go, and so kubectl, reads one: `90s`, `1m30s`. */
export const DURATION = new RegExp(`^[+-]?(0|(${TERM.source})+)$`);

/** The seconds of a `--request-timeout`, which may also be a bare number of them. */
export function timeoutSeconds(text: string): number | undefined {
  if (/^\d+$/.test(text)) return Number(text);
  if (!DURATION.test(text)) return undefined;
  const terms = Array.from(text.matchAll(TERM), ([, amount, unit]) => Number(amount) * UNITS[unit]);
  const seconds = terms.reduce((sum, term) => sum + term, 0);
  return text.startsWith('-') ? -seconds : seconds;
}
