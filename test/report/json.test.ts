import fc from 'fast-check';
import { formatJson } from '../../src/report/json';
import { safeText } from '../../src/report/plain-text';

test('the lines are those of JSON.stringify, made safe for a terminal', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', '\n', '\u001b', '\u009b', '\u202e') });
  const leaf = fc.oneof(text, fc.double(), fc.boolean(), fc.constantFrom(null, undefined));
  fc.assert(
    fc.property(fc.object({ key: text, values: [leaf], maxDepth: 3 }), (report) => {
      const whole = safeText(JSON.stringify(report, undefined, 2));
      expect([...formatJson(report)].join('\n')).toBe(whole);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('an item is not written out before the one ahead of it has been taken', () => {
  const toJSON = jest.fn(() => 'item');
  const lines = formatJson({ items: [{ toJSON }, { toJSON }] })[Symbol.iterator]();
  const firstThree = [lines.next(), lines.next(), lines.next()].map(({ value }) => value);
  expect(firstThree).toEqual(['{', '  "items": [', '    "item",']);
  expect(toJSON).toHaveBeenCalledTimes(1);
});
