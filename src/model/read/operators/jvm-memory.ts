export const MEBIBYTE = 2 ** 20;

const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgtp])i?b?|(b))?$/i;

/**
 * The bytes of a size as Spark and Flink write it, where `512m` is 512 MiB.
 * @param bareUnit the bytes that a number with no unit counts
 */
export function jvmBytes(value: unknown, bareUnit: number): number | undefined {
  const match = SIZE.exec(String(value));
  if (!match) return undefined;
  const [, amount, prefix, bytes] = match;
  const power = prefix ? 'kmgtp'.indexOf(prefix.toLowerCase()) + 1 : 0;
  const unit = prefix || bytes ? 1024 ** power : bareUnit;
  return Math.floor(Number(amount) * unit);
}
