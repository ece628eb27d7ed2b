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

describe('over every toleration and taint of a small vocabulary', () => {
  const taints = ['a', 'b', 'other'].flatMap((key) =>
    ['', 'x', 'other'].flatMap((value) => EFFECTS.map((effect) => ({ key, value, effect }))),
  );
  const tolerations = ['', 'a', 'b']
    .flatMap((key) =>
      ['', 'Equal', 'Exists'].flatMap((operator) =>
        ['', 'x'].map((value) => ({ key, operator, value })),
      ),
    )
    .flatMap((toleration) => ['', ...EFFECTS].map((effect) => ({ ...toleration, effect })))
    .filter((toleration) => !tolerationFault(toleration));

  test('one includes another exactly when it matches all of its taints', () => {
    const wrong = tolerations.flatMap((wide) =>
      tolerations.filter(
        (narrow) =>
          includes(wide, narrow) !==
          taints.every((taint) => !tolerates(narrow, taint) || tolerates(wide, taint)),
      ),
    );
    expect(tolerations).toHaveLength(44);
    expect(wrong).toEqual([]);
  });

  test('the toleration of a taint is valid and matches it', () => {
    expect(
      taints.filter(
        (taint) => tolerationFault(tolerationOf(taint)) || !tolerates(tolerationOf(taint), taint),
      ),
    ).toEqual([]);
  });
});

test('a toleration is printed as kubectl describes it, and as YAML in which text stays text', () => {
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
