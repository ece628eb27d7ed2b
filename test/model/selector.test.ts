import fc from 'fast-check';
import { validKey, validValue } from './arbitraries';
import { parseLabelSelector } from '../../src/model/label-selector-syntax';
import { formatSelector, selects, Selector } from '../../src/model/selector';

test.each([
  ['', undefined, true],
  ['k=a', 'a', true],
  ['k=a', 'b', false],
  ['k=a', undefined, false],
  ['k=', '', true],
  ['k=', undefined, false],
  ['k in ()', '', true],
  ['k != a', 'a', false],
  ['k!=a', undefined, true],
  ['k notin (a,b)', 'c', true],
  ['k in (a, b)', 'b', true],
  ['k', '', true],
  ['k', undefined, false],
  ['!k', '', false],
  ['!k', undefined, true],
  ['k>5', '007', true],
  ['k>5', '5', false],
  ['k<5', '4', true],
  ['k<5', '1.5', false],
  ['k<5', undefined, false],
  ['k>9223372036854775806', '9223372036854775807', true],
  ['k>1', '9223372036854775808', false],
  ['k,k!=a', 'a', false],
  ['k,k!=a', 'b', true],
])('%j on the label value %j: %s', (text, value, expected) => {
  const labels = new Map(value === undefined ? [] : [['k', value]]);
  expect(selects(parseLabelSelector(text) as Selector, labels)).toBe(expected);
});

test.each([
  ['k In (a)', 'an operator'],
  ['k>=1', 'whole numbers'],
  ['k>a', 'whole numbers'],
  ['k=a,', 'a label key'],
  ['k in a', '"("'],
  ['k in (a', 'has ended'],
  ['k in (a,,)', 'a value'],
  ['!k=a', '","'],
  ['-k', 'not valid'],
  ['k=a/b', 'not valid'],
])('%j is refused with %j', (text, message) => {
  expect(parseLabelSelector(text)).toMatchObject({ message: expect.stringContaining(message) });
});

test('a printed selector reads back as itself', () => {
  const requirement = fc.oneof(
    fc.record({
      key: validKey,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.uniqueArray(validValue, { minLength: 1, maxLength: 3 }),
    }),
    fc.record({ key: validKey, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    fc.record({
      key: validKey,
      operator: fc.constantFrom('Gt', 'Lt'),
      values: fc.tuple(fc.nat().map(String)),
    }),
  );
  fc.assert(
    fc.property(fc.array(requirement, { maxLength: 4 }), (selector) => {
      expect(parseLabelSelector(formatSelector(selector as Selector))).toEqual(selector);
    }),
    { seed: 1, numRuns: 500 },
  );
});
