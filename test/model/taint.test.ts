import fc from 'fast-check';
import { validKey, validValue } from './arbitraries';
import { EFFECTS, formatTaint, parseTaint, plainTaint } from '../../src/model/taint';

test.each([
  ['k=v:NoSchedule', { key: 'k', value: 'v', effect: 'NoSchedule' }],
  ['k=:NoExecute', { key: 'k', effect: 'NoExecute' }],
  ['example.com/k:PreferNoSchedule', { key: 'example.com/k', effect: 'PreferNoSchedule' }],
])('%s is read as kubectl reads it', (text, taint) => {
  expect(parseTaint(text)).toStrictEqual(taint);
});

test.each([
  ['k', 'key=value:Effect'],
  ['k=v', 'key=value:Effect'],
  ['k=v=w:NoSchedule', 'key=value:Effect'],
  [undefined, 'key=value:Effect'],
  ['=v:NoSchedule', 'give a key'],
  ['a/b/c:NoSchedule', 'example.com/team'],
  ['k=a b:NoSchedule', '"a-b"'],
  ['k=v:NO_SCHEDULE', 'spell it NoSchedule'],
  ['k=v:noexecute', 'spell it NoExecute'],
])('%j is refused, with a fix that says %s', (text, fix) => {
  expect(parseTaint(text)).toMatchObject({ fix: expect.stringContaining(fix) });
});

test('a printed taint reads back as itself', () => {
  fc.assert(
    fc.property(
      fc.record({ key: validKey, value: validValue, effect: fc.constantFrom(...EFFECTS) }),
      (taint) => {
        expect(parseTaint(formatTaint(taint))).toStrictEqual(plainTaint(taint));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
