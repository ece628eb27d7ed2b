import { explain } from '../../src/operations/explain/explain';
import { member, NOW, pending, taint, viewOf } from '../operations/support';
import { Dice, times } from '../support/dice';
import { asking, workloadObject } from '../support/objects';
import { budgetObject, runningPod } from '../support/plan';

const POD = { nodeSelector: { team: 'db' }, ...asking({ cpu: 4 }) };

/** The first pods fill an open node, and the others wait for a tainted one. */
function fixFor(
  kind,
  {
    runs = 0,
    waits = 1,
    spare = 64,
    others = [],
    metadata = {},
    apiVersion = 'apps/v1',
    ...spec
  }: any,
) {
  const labels = { team: 'db' };
  const workload = workloadObject(kind, 'db', POD, { replicas: runs + waits, ...spec });
  const owned = { owner: `${kind}/db`, labels: { app: 'db' } };
  const objects = [
    member('open', 'open', { labels, allocatable: { cpu: `${4 * runs}` } }),
    member('db', 'db', { labels, taints: [taint('db')], allocatable: { cpu: `${4 * spare}` } }),
    member('general', 'general'),
    { ...workload, apiVersion, metadata: { ...workload.metadata, ...metadata } },
    ...times(runs, (i) => runningPod(`db-${i}`, 'open', POD, owned)),
    ...times(waits, (i) => pending(`db-${runs + i}`, POD, owned)),
    ...others,
  ];
  const { fixes } = explain(viewOf(objects), { now: NOW }).find(({ pods }) => pods.length > 0);
  const { commands, cautions } = fixes.find(({ summary }) => summary.startsWith('tolerate'));
  return { commands, said: cautions.filter((each) => !each.includes('set aside')).join('; ') };
}

const quota = (hard) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name: 'compute', namespace: 'default' },
  spec: { hard },
});
const partition = (at) => ({ updateStrategy: { rollingUpdate: { partition: at } } });

describe("a StatefulSet's partition", () => {
  test('is lowered as far as the pod that waits, and no further', () => {
    const { commands, said } = fixFor('StatefulSet', { runs: 2, ...partition(3) });
    expect(commands).toEqual([
      expect.stringContaining('"updateStrategy":{"rollingUpdate":{"partition":2}}'),
      'kubectl -n default delete pod/db-2',
    ]);
    expect(said).toContain('partition of 3 keeps db-2 on the old template');
    expect(said).not.toContain('restarts');
  });

  test('is left alone when the pod is past it, and spares the pods before it', () => {
    const { commands, said } = fixFor('StatefulSet', { runs: 3, ...partition(2) });
    expect(commands.join()).not.toContain('partition');
    expect(said).toBe('this also restarts 1 running pod');
  });
});

test('with OnDelete, no running pod is restarted', () => {
  expect(fixFor('StatefulSet', { runs: 2, updateStrategy: { type: 'OnDelete' } }).said).toBe('');
});

test("an operator's StatefulSet is never patched", () => {
  const ownerReferences = [{ kind: 'Prometheus', name: 'main', controller: true }];
  const { commands, said } = fixFor('StatefulSet', { metadata: { ownerReferences } });
  expect(commands).toEqual([expect.stringContaining('patch pod/db-0 ')]);
  expect(said).toContain('make this change in the Prometheus main');
});

test('a StatefulSet of another API group is not patched as if it were the built-in one', () => {
  const { commands } = fixFor('StatefulSet', { apiVersion: 'apps.kruise.io/v1beta1' });
  expect(commands).toEqual([expect.stringContaining('patch pod/db-0 ')]);
});

describe('a quota', () => {
  const under = (hard, more = {}) => fixFor('Deployment', { others: [quota(hard)], ...more });

  test('with room for the surge changes nothing', () => {
    expect(under({ 'requests.cpu': 8 })).toEqual(fixFor('Deployment', {}));
  });

  test('that is full makes the Pending pod go first', () => {
    expect(under({ 'requests.cpu': 4 }).commands).toEqual([
      expect.stringContaining('"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}'),
    ]);
  });

  test('that is full is no obstacle to Recreate', () => {
    expect(under({ pods: 1 }, { strategy: { type: 'Recreate' } }).said).toBe('');
  });

  test('that is overdrawn is raised first', () => {
    expect(under({ 'requests.cpu': 2 }).commands).toEqual([
      `kubectl -n default patch resourcequota/compute -p '{"spec":{"hard":{"requests.cpu":"8"}}}'`,
      expect.not.stringContaining('maxSurge'),
    ]);
  });
});

test.each([
  ['Deployment', {}, false],
  ['Deployment', { strategy: { type: 'Recreate' } }, true],
  ['StatefulSet', {}, true],
  ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, false],
])('the restart of a %s with %j breaks a budget of all its pods: %s', (kind, spec, breaks) => {
  const others = [budgetObject('db', { maxUnavailable: 0 })];
  const { said } = fixFor(kind, { runs: 2, others, ...spec });
  expect(said.includes('the budget default/db')).toBe(breaks);
});

test.each(times(10, (seed) => seed))('a fix counts the pods that it frees (seed %i)', (seed) => {
  const dice = new Dice(seed);
  const [waits, spare] = [dice.pick([2, 5, 31]), dice.pick([1, 2, 7])];
  const kind = dice.pick(['Deployment', 'ReplicaSet', 'StatefulSet']);
  const expected = spare < waits ? `this frees only ${spare} of the ${waits} pods` : undefined;
  expect(/this frees only \d[^;]*/.exec(fixFor(kind, { waits, spare }).said)?.[0]).toBe(expected);
});

test('one more node says how many of the pods it takes', () => {
  const owned = { owner: 'ReplicaSet/db' };
  const objects = [
    member('full', 'db', { labels: { team: 'db' } }),
    runningPod('other', 'full', asking({ cpu: 8 })),
    ...times(31, (i) => pending(`db-${i}`, POD, owned)),
  ];
  expect(explain(viewOf(objects), { now: NOW })[0].fixes).toMatchObject([
    { summary: 'add a node like full to db', cautions: ['this frees only 2 of the 31 pods'] },
  ]);
});
