import fc from 'fast-check';
import { formatQuantity, parseQuantity } from '../../src/model/quantity';

const SEEDED = { seed: 1, numRuns: 500 };

test.each([
  ['1', 1000n],
  [2, 2000n],
  [0.25, 250n],
  ['500m', 500n],
  ['.5', 500n],
  ['5.', 5000n],
  ['+1', 1000n],
  ['-1', -1000n],
  [' 1 ', 1000n],
  ['1k', 1_000_000n],
  ['1Ki', 1_024_000n],
  ['1.1Gi', 1_181_116_006_400n],
  ['1E3', 1_000_000n],
  ['1E', 10n ** 21n],
  ['1e-3', 1n],
  ['1n', 1n],
  ['1.9995', 2000n],
  ['1e-999999', 1n],
  ['Gi', 0n],
  ['.', 0n],
  ['9Ei', (2n ** 63n - 1n) * 1000n],
  ['1e999999', (2n ** 63n - 1n) * 1000n],
])('%j is %s thousandths', (text, amount) => {
  expect(parseQuantity(text)).toBe(amount);
});

test.each([
  '',
  '1K',
  '1ki',
  '1KB',
  '1 Gi',
  '1e1.5',
  '0x10',
  '1,5',
  'Pi',
  'e-12',
  '1'.repeat(500),
  null,
  true,
  NaN,
])('%j is not a quantity', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});

test.each([
  ['memory', '512Mi'],
  ['memory', '1G'],
  ['memory', '1536Mi'],
  ['cpu', '1500m'],
  ['cpu', '2048'],
  ['hugepages-2Mi', '1Gi'],
])('%s %s is printed as it was written', (resource, text) =>
  expect(formatQuantity(resource, parseQuantity(text))).toBe(text),
);

test('a printed amount reads back as itself', () => {
  const amounts = fc.tuple(
    fc.bigInt(-99_999n, 99_999n),
    fc.constantFrom(1n, 1000n, 1_024_000n, 10n ** 9n, 2n ** 30n * 1000n, 2n ** 40n * 1000n),
  );
  fc.assert(
    fc.property(fc.constantFrom('cpu', 'memory'), amounts, (resource, [count, unit]) => {
      expect(parseQuantity(formatQuantity(resource, count * unit))).toBe(count * unit);
    }),
    SEEDED,
  );
});

test('an amount is rounded up to the next thousandth, in any spelling', () => {
  fc.assert(
    fc.property(fc.bigInt(0n, 10n ** 15n), (millionths) => {
      const fraction = String(millionths % 1_000_000n).padStart(6, '0');
      const decimal = `${millionths / 1_000_000n}.${fraction}`;
      for (const text of [`${millionths}u`, `${millionths}000n`, `${millionths}e-6`, decimal]) {
        expect(parseQuantity(text)).toBe((millionths + 999n) / 1000n);
      }
    }),
    SEEDED,
  );
});
