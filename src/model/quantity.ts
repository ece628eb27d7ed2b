/** An amount of a resource in thousandths of its unit, the precision that the API server keeps. */
export type Quantity = bigint;

export const ONE: Quantity = 1000n;

const GRAMMAR = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))?$/;
const MILLIS = /^\d{1,15}m$/;
const DECIMAL_EXPONENTS: Record<string, number> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};
const BINARY_PREFIXES = 'KMGTPE';
const LARGEST: Quantity = (2n ** 63n - 1n) * ONE;
const LONGEST_TEXT = 200;

// A cluster repeats a few dozen spellings many thousands of times.
const parsed = new Map<string, Quantity | undefined>();
const MOST_REMEMBERED = 10_000;

/** Reads a Kubernetes quantity, rounding up to a thousandth. Undefined when it is not one. */
export function parseQuantity(value: unknown): Quantity | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value);
  let amount = parsed.get(text);
  if (amount === undefined) {
    if (parsed.size >= MOST_REMEMBERED) parsed.clear();
    amount = MILLIS.test(text) ? BigInt(text.slice(0, -1)) : parse(text.trim());
    parsed.set(text, amount);
  }
  return amount;
}

function parse(text: string): Quantity | undefined {
  const match = text === '' || text.length > LONGEST_TEXT ? null : GRAMMAR.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', binary, exponent, decimal] = match;
  const digits =
    BigInt(whole + fraction) * 1024n ** BigInt(binary ? BINARY_PREFIXES.indexOf(binary) + 1 : 0);
  const power =
    3 - fraction.length + (decimal ? DECIMAL_EXPONENTS[decimal] : Number(exponent ?? 0));
  // The API server reads a bare unit as zero, but only one that its 64-bit arithmetic can scale by.
  if (whole + fraction === '' && (binary === 'P' || binary === 'E' || power < -6)) return undefined;
  // Past this, more zeros change nothing: the result is already the smallest or the largest amount.
  const scale = 10n ** BigInt(Math.min(Math.abs(power), 2 * LONGEST_TEXT));
  const size = power >= 0 ? digits * scale : divideRoundingUp(digits, scale);
  const capped = size > LARGEST ? LARGEST : size;
  return sign === '-' ? -capped : capped;
}

/** To a whole unit, which is how the scheduler counts all but cpu. */
export function roundUp(amount: Quantity): Quantity {
  return divideRoundingUp(amount, ONE) * ONE;
}

function divideRoundingUp(amount: bigint, divisor: bigint): bigint {
  return (amount + divisor - 1n) / divisor;
}

/** Writes an amount exactly, in the unit that people use for the resource. */
export function formatQuantity(resource: string, amount: Quantity): string {
  if (amount % ONE !== 0n) return `${amount}m`;
  const units = amount / ONE;
  if (units !== 0n && /^(memory|ephemeral-storage|hugepages-)/.test(resource)) {
    for (const [base, suffixes] of [
      [1024n, ['Ki', 'Mi', 'Gi', 'Ti']],
      [1000n, ['k', 'M', 'G', 'T']],
    ] as const) {
      // A round decimal amount such as 1G divides by 1024 too, but 976562.5Ki is nobody's spelling.
      if (base === 1024n && units % 1_000_000n === 0n && units % 1_048_576n !== 0n) continue;
      for (let power = suffixes.length; power > 0; power--) {
        if (units % base ** BigInt(power) === 0n) {
          return `${units / base ** BigInt(power)}${suffixes[power - 1]}`;
        }
      }
    }
  }
  return String(units);
}
