import { compareNames } from '../../src/model/collections';
import { nameSplitter } from '../../src/report/map/name-parts';
import { Dice, times } from '../support/dice';

const WORDS = ['pool', 'a', '-', '-', '.', '0', '1', '2', '10', 'é', 'reconciliationservice'];
const randomNames = (dice) =>
  times(20, () => times(dice.between(1, 6), () => dice.pick(WORDS)).join(''));

test('numbers in names are ordered by value, however long', () => {
  const sorted = ['a', 'a-2', 'a-2-b', 'a-10', `a-${'9'.repeat(30)}`, `a-1${'0'.repeat(30)}`, 'b'];
  expect([...sorted].reverse().sort(compareNames)).toEqual(sorted);
});

test('any names have one order', () => {
  for (let seed = 0; seed < 100; seed++) {
    const sorted = [...new Set<string>(randomNames(new Dice(seed)))].sort(compareNames);
    const isBeforeTheRest = (name, i) =>
      sorted.slice(i + 1).every((later) => compareNames(name, later) < 0);
    expect(sorted.every(isBeforeTheRest)).toBe(true);
  }
});

test('the parts of a name make it up, and its telling parts are like those of no other', () => {
  for (let seed = 0; seed < 100; seed++) {
    // A name that another merely continues has no word to tell it by.
    const names = [...new Set<string>(randomNames(new Dice(seed)))].map((name) => `${name}/`);
    const split = names.map(nameSplitter(names));
    expect(split.map((parts) => parts.join(''))).toEqual(names);
    const telling = split.map((parts) => parts.filter((_, i) => i % 2 === 1).join('…'));
    expect(new Set(telling).size).toBe(names.length);
  }
});

test('two telling words in a row are each a part, so that neither is cut for the other', () => {
  const names = ['stack-kube-state', 'stack-prometheus-node', 'stack-prometheus-operator'];
  expect(nameSplitter(names)(names[2])).toEqual(['stack-', 'prometheus-', '', 'operator']);
});
