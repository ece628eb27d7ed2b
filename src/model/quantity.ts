/** An amount of a resource in thousandths of its unit, the precision that the API server keeps. */
export type Quantity = bigint;

export const ONE: Quantity = 1000n;

/** A sign, digits, a fraction, then a binary suffix, an exponent or a decimal suffix. */
const GRAMMAR = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))?$/;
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

/** The resources that are counted in bytes, and the suffixes for them, from the largest. */
const BYTES = /^(memory|ephemeral-storage|hugepages-)/;
const BINARY_UNITS = { Ti: 1024n ** 4n, Gi: 1024n ** 3n, Mi: 1024n ** 2n, Ki: 1024n };
const DECIMAL_UNITS = { T: 1000n ** 4n, G: 1000n ** 3n, M: 1000n ** 2n, k: 1000n };

/** Reads a Kubernetes quantity, rounding up to a thousandth. Undefined when it is not one. */
export function parseQuantity(value: unknown): Quantity | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value).trim();
  if (text === '' || text.length > LONGEST_TEXT) return undefined;
  const match = GRAMMAR.exec(text);
  if (!match) return undefined;

  // In thousandths, the amount is the digits, times the binary suffix, times ten to this power.
  const [, sign, whole, fraction = '', binary, exponent = '0', decimal] = match;
  const digits = whole + fraction;
  const suffixPower = decimal ? DECIMAL_EXPONENTS[decimal] : Number(exponent);
  const power = 3 - fraction.length + suffixPower;
  // The API server reads a bare unit as zero, but only one that its 64-bit arithmetic can scale by.
  if (digits === '' && (binary === 'P' || binary === 'E' || power < -6)) return undefined;

  const binaryPower = binary ? BINARY_PREFIXES.indexOf(binary) + 1 : 0;
  const size = timesPowerOfTen(BigInt(digits) * 1024n ** BigInt(binaryPower), power);
  const capped = size > LARGEST ? LARGEST : size;
  return sign === '-' ? -capped : capped;
}

function timesPowerOfTen(amount: bigint, power: number): bigint {
  // Past this, more zeros change nothing: the result is already the smallest or the largest amount.
  const zeros = Math.min(Math.abs(power), 2 * LONGEST_TEXT);
  const scale = 10n ** BigInt(zeros);
  return power >= 0 ? amount * scale : divideRoundingUp(amount, scale);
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
  return units !== 0n && BYTES.test(resource) ? formatBytes(units) : String(units);
}

function formatBytes(bytes: bigint): string {
  // A round decimal amount such as 16G divides by 1024 too, but 15625000Ki is nobody's spelling.
  const isRoundDecimal = bytes % DECIMAL_UNITS.M === 0n && bytes % BINARY_UNITS.Mi !== 0n;
  const units = isRoundDecimal ? DECIMAL_UNITS : { ...BINARY_UNITS, ...DECIMAL_UNITS };
  for (const [suffix, size] of Object.entries(units)) {
    if (bytes % size === 0n) return `${bytes / size}${suffix}`;
  }
  return String(bytes);
}

export function smaller(a: Quantity, b: Quantity): Quantity {
  return a < b ? a : b;
}

export function larger(a: Quantity, b: Quantity): Quantity {
  return a > b ? a : b;
}

/** Writes an estimate: bytes to a tenth of a Gi, rounded away from the side that it vouches for. */
export function formatEstimate(resource: string, amount: Quantity, round: 'up' | 'down'): string {
  const gibibytes = Number(amount / ONE) / Number(BINARY_UNITS.Gi);
  if (!BYTES.test(resource) || gibibytes < 1) return formatQuantity(resource, amount);
  const tenths = round === 'up' ? Math.ceil(gibibytes * 10) : Math.floor(gibibytes * 10);
  return `${tenths / 10}Gi`;
}
