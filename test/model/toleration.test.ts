import * as yaml from 'js-yaml';
import { EFFECTS, parseTaint, Taint } from '../../src/model/taint';
import {
  formatToleration,
  includes,
  tolerates,
  tolerationFault,
  tolerationOf,
  tolerationYaml,
} from '../../src/model/toleration';

test.each([
  [{ key: 'k', value: 'v', effect: 'NoSchedule' }, 'k=v:NoSchedule', true],
  [{ key: 'k', value: 'v', effect: 'NoExecute' }, 'k=v:NoSchedule', false],
  [{ key: 'k', value: 'v' }, 'k=v:NoExecute', true],
  [{ key: 'k', value: 'V' }, 'k=v:NoExecute', false],
  [{ key: 'k' }, 'k=v:NoSchedule', false],
  [{ key: 'k' }, 'k:NoSchedule', true],
  [{ key: 'k', operator: 'Exists' }, 'k=v:NoSchedule', true],
  [{ key: 'j', operator: 'Exists' }, 'k=v:NoSchedule', false],
  [{ operator: 'Exists' }, 'k=v:NoExecute', true],
  [{ operator: 'Exists', effect: 'NoSchedule' }, 'k=v:NoExecute', false],
  [
    { key: 'k', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 0 },
    'k:NoExecute',
    true,
  ],
  [{ key: 'k', operator: 'Gt', value: '1' }, 'k=1:NoSchedule', false],
])('%j against %s: %s', (toleration, taint, expected) => {
  expect(tolerates(toleration, parseTaint(taint) as Taint)).toBe(expected);
});

test.each([
  [{}, 'must have the operator Exists'],
  [{ key: 'k', operator: 'exists' }, 'did you mean "Exists"'],
  [{ key: 'k', operator: 'Exists', value: 'v' }, 'takes no value'],
  [{ key: 'k', value: '-1' }, 'is not valid'],
  [{ key: 'k', tolerationSeconds: 0 }, 'the effect is not set'],
  [{ key: 'k', effect: 'NoSchedule', tolerationSeconds: 5 }, 'needs the effect NoExecute'],
])('%j is refused: %s', (toleration, message) => {
  expect(tolerationFault(toleration).message).toContain(message);
});

/** Every object that has one of the choices for each field. */
function combinations(choices: Record<string, readonly unknown[]>): any[] {
  let objects = [{}];
  for (const [field, values] of Object.entries(choices)) {
    objects = objects.flatMap((object) => values.map((value) => ({ ...object, [field]: value })));
  }
  return objects;
}

describe('over every toleration and taint of a small vocabulary', () => {
  const taints = combinations({
    key: ['a', 'b', 'other'],
    value: ['', 'x', 'other'],
    effect: EFFECTS,
  });
  const tolerations = combinations({
    key: ['', 'a', 'b'],
    operator: ['', 'Equal', 'Exists'],
    value: ['', 'x'],
    effect: ['', ...EFFECTS],
  }).filter((toleration) => !tolerationFault(toleration));

  test('one includes another exactly when it matches all of its taints', () => {
    const matchesAllOf = (wide, narrow) =>
      taints.every((taint) => !tolerates(narrow, taint) || tolerates(wide, taint));
    const pairs = combinations({ wide: tolerations, narrow: tolerations });
    const wrong = pairs.filter(
      ({ wide, narrow }) => includes(wide, narrow) !== matchesAllOf(wide, narrow),
    );
    expect(tolerations).toHaveLength(44);
    expect(wrong).toEqual([]);
  });

  test('the toleration of a taint is valid and matches it', () => {
    expect(taints).toHaveLength(27);
    for (const taint of taints) {
      expect(tolerationFault(tolerationOf(taint))).toBeUndefined();
      expect(tolerates(tolerationOf(taint), taint)).toBe(true);
    }
  });
});

test('a toleration is printed as kubectl describes it, and as YAML that keeps text as text', () => {
  const toleration = {
    key: 'on',
    operator: 'Equal',
    value: '010',
    effect: 'NoExecute',
    tolerationSeconds: 0,
  };
  expect(formatToleration(toleration)).toBe('on=010:NoExecute for 0s');
  expect(yaml.load(tolerationYaml(toleration))).toEqual(toleration);
});
