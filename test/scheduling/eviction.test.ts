import { parseTaint, Taint } from '../../src/model/taint';
import { daemonPod, keepsRunning } from '../../src/scheduling/daemon-set';
import { evictionOf } from '../../src/scheduling/eviction';
import { hostOf, prepared } from '../support/engine';
import { nodeObject, podObject } from '../support/objects';

const timer = (key, tolerationSeconds = undefined) => ({
  key,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds,
});

test.each([
  ['an untolerated taint evicts at once', [timer('a', 8)], ['a', 'b'], 0],
  ['the first matching toleration sets the timer', [timer('a', 8), timer('a', 3)], ['a'], 8],
  ['a wildcard in front hides a timer', [{ operator: 'Exists' }, timer('a', 3)], ['a'], undefined],
  ['a wildcard behind does not', [timer('a', 3), { operator: 'Exists' }], ['a'], 3],
  ['the soonest taint wins', [timer('a', 8), timer('b', 3), timer('c')], ['a', 'b', 'c'], 3],
  ['a negative timer is now', [timer('a', -1)], ['a'], 0],
  ['no taint, no eviction', [], [], undefined],
])('%s', (_title, tolerations, keys, seconds) => {
  const taints = [...keys.map((key) => `${key}:NoExecute`), 'other:NoSchedule'].map(
    parseTaint,
  ) as Taint[];
  expect(evictionOf(tolerations, taints)?.afterSeconds).toBe(seconds);
});

test.each([
  [{ labels: { k: 'v' }, taints: [parseTaint('a:NoSchedule')] }, true],
  [{ labels: { k: 'v' }, taints: [parseTaint('a:NoExecute')] }, false],
  [{ labels: { k: 'other' } }, false],
])('whether a daemon pod that selects k=v stays on %j: %s', (node, stays) => {
  expect(
    keepsRunning(
      daemonPod(prepared(podObject('pod', { nodeSelector: { k: 'v' } })).pod),
      hostOf(nodeObject('node', node)),
    ),
  ).toBe(stays);
});
