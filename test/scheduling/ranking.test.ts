import { scores } from '../../src/scheduling/ranking';
import { hostOf, prepared } from '../support/engine';
import { nodeObject, podObject } from '../support/objects';
import { PREFERRED } from '../support/random-objects';

const preferring = (weights) =>
  prepared(
    podObject('pod', {
      affinity: {
        nodeAffinity: {
          [PREFERRED]: Object.entries(weights).map(([key, weight]) => ({
            weight,
            preference: { matchExpressions: [{ key, operator: 'Exists' }] },
          })),
        },
      },
    }),
  ).pod;
const host = (labels, softKeys = []) =>
  hostOf(
    nodeObject('node', {
      labels,
      taints: softKeys.map((key) => ({ key, effect: 'PreferNoSchedule' })),
    }),
  );

test('soft taints and preferences are scaled to the worst and the best host', () => {
  expect(scores(preferring({}), [host({}), host({}, ['a']), host({}, ['a', 'b', 'c'])])).toEqual([
    300, 201, 0,
  ]);
  expect(
    scores(preferring({ a: 10, b: 20 }), [host({}), host({ a: '' }), host({ a: '', b: '' })]),
  ).toEqual([300, 366, 500]);
});

test('one soft taint outweighs the strongest preference', () => {
  expect(scores(preferring({ a: 100 }), [host({}), host({ a: '' }, ['x'])])).toEqual([300, 200]);
});
