import { setTimeout as sleep } from 'node:timers/promises';
import { createAll } from './oracle';
import { Tally } from './tally';
import { checkTargeting, keepsRunning } from '../../../src/scheduling/daemon-set';
import { evictionOf } from '../../../src/scheduling/eviction';
import { Dice, times } from '../../support/dice';
import { hostOf, inventoryOf, prepared } from '../../support/engine';
import { nodeObject, podObject, workloadObject } from '../../support/objects';
import {
  randomLabels,
  randomSelection,
  randomTaints,
  randomToleration,
  REQUIRED,
} from '../../support/random-objects';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const PODS = '/api/v1/namespaces/default/pods';
const NOT_READY = 'node.kubernetes.io/not-ready';
const TIMER_LINE =
  /Adding TimedWorkerQueue item.*?"default\/(pod-\d+)" createTime="(.*?)" firedTime="(.*?)"/g;

let plane: ControlPlane;
afterEach(() => plane.stop());

test('the DaemonSet controller makes and keeps the pods that the engine expects', async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: 'daemonset' });
  const dice = new Dice(7);
  const keys = [
    'dedicated',
    'example.com/gpu',
    NOT_READY,
    'node.kubernetes.io/disk-pressure',
    'node.kubernetes.io/network-unavailable',
  ];
  const names = times(25, (index) => `node-${index}`);
  const randomNode = (name) =>
    nodeObject(name, {
      labels: randomLabels(dice),
      taints: randomTaints(dice, 2, keys),
      unschedulable: dice.chance(0.1),
    });
  const daemonSets = times(60, (index) => {
    const { tolerations, ...selection } = randomSelection(dice, names);
    const timer = {
      key: NOT_READY,
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds: 30,
    };
    return workloadObject('DaemonSet', `agent-${index}`, {
      ...selection,
      tolerations: [
        ...dice.subset([timer, { ...timer, tolerationSeconds: undefined }], 0.3),
        ...tolerations,
      ],
      hostNetwork: dice.chance(0.3),
      nodeName: dice.maybe(0.05, () => dice.pick(names)),
    });
  });
  const pairsOn = (nodes) =>
    daemonSets.flatMap((object) => {
      const { daemon } = prepared(object);
      return nodes.map(hostOf).map((host) => ({
        id: `${object.metadata.name} on ${host.name}`,
        made: checkTargeting(daemon, host).reasons.length === 0,
        kept: keepsRunning(daemon, host),
      }));
    });
  const tally = new Tally();

  const before = names.map(randomNode);
  await createAll(plane.api, before);
  await createAll(plane.api, daemonSets);
  const first = new Set(
    pairsOn(before)
      .filter(({ made }) => made)
      .map(({ id }) => id),
  );
  const pods = await expectDaemonPods([...first]);
  tally.add('made', first.size);
  tally.add('not made', daemonSets.length * names.length - first.size);

  const stored = inventoryOf(pods).pods;
  for (const { metadata } of pods) {
    const owner = daemonSets.find((object) => object.metadata.name === metadata.labels.app);
    expect(stored.get(`default/${metadata.name}`).pod.tolerations.map(plain)).toEqual(
      prepared(owner).pod.tolerations.map(plain),
    );
  }

  const after = before.map((node) => ({
    ...randomNode(node.metadata.name),
    ...(dice.chance(0.6) && { metadata: node.metadata }),
  }));
  await inParallel(after, (node) =>
    plane.api.request('PUT', `/api/v1/nodes/${node.metadata.name}`, node),
  );
  const pairs = pairsOn(after);
  await expectDaemonPods(
    pairs.filter(({ id, made, kept }) => made || (kept && first.has(id))).map(({ id }) => id),
  );
  for (const { made, kept } of pairs.filter(({ id }) => first.has(id))) {
    const otherwise = kept ? 'only kept' : 'removed';
    tally.add(made ? 'still wanted' : otherwise);
  }
  tally.print('DaemonSets');
  expect(tally.scarce(['made', 'not made', 'still wanted', 'only kept', 'removed'], 30)).toEqual(
    [],
  );
});

test('the taint controller evicts when the engine says: now, on a timer or never', async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
  const dice = new Dice(11);
  const keys = ['a', 'b', NOT_READY];
  const nodes = times(40, (index) =>
    nodeObject(`node-${index}`, {
      taints: randomTaints(dice, 3, keys, ['NoExecute', 'NoExecute', 'NoExecute', 'NoSchedule']),
    }),
  );
  const cases = times(600, (index) => {
    const node = dice.pick(nodes);
    const tolerations = dice.list(1, 7, () => ({
      ...randomToleration(dice, [], keys),
      ...randomTimer(dice),
    }));
    const pod = podObject(`pod-${index}`, { nodeName: node.metadata.name, tolerations });
    const admitted = prepared(pod).pod.tolerations;
    const after = (list) => evictionOf(list, hostOf(node).taints)?.afterSeconds;
    return {
      pod,
      name: pod.metadata.name,
      ours: after(admitted),
      reversed: after([...admitted].reverse()),
    };
  });
  await createAll(plane.api, nodes);
  plane.startControllers('taint-eviction-controller', ['--vmodule=timed_workers=4']);
  await untilTaintsAreKnown();
  await createAll(
    plane.api,
    cases.map(({ pod }) => pod),
  );

  // Long timers are read from the controller's log, which is exact on a machine of any speed. Short
  // ones are also seen to fire.
  const doomed = cases.filter(({ ours }) => ours <= 2).map(({ name }) => name);
  const podNames = async () => (await plane.api.list(PODS)).map(({ metadata }) => metadata.name);
  const survivors = await settled(podNames, (left) => !left.some((name) => doomed.includes(name)));
  expect(survivors.sort()).toEqual(
    cases
      .map(({ name }) => name)
      .filter((name) => !doomed.includes(name))
      .sort(),
  );

  const timers = new Map();
  for (const [, name, from, to] of plane.log('kube-controller-manager').matchAll(TIMER_LINE)) {
    if (!timers.has(name)) timers.set(name, Math.round(monotonic(to) - monotonic(from)));
  }
  expect(
    cases
      .filter(({ name, ours }) => ours !== timers.get(name))
      .map((wrong) => ({ ...wrong, real: timers.get(wrong.name) })),
  ).toEqual([]);

  const tally = new Tally();
  for (const { ours, reversed } of cases) {
    const timer = { 0: 'now', 2: 'short timer' }[ours] ?? 'long timer';
    tally.add(ours === undefined ? 'never' : timer);
    if (ours !== reversed) tally.add('decided by order');
  }
  tally.print('evictions');
  expect(
    tally.scarce(['never', 'now', 'short timer', 'long timer', 'decided by order'], 20),
  ).toEqual([]);
});

/**
 * Run alone, the controller lacks the index by which it finds a node's pods, so it never evicts a
 * pod that it meets before its node. It has met every node once it evicts from the newest.
 */
async function untilTaintsAreKnown() {
  await plane.api.create(nodeObject('newest', { taints: [{ key: 'a', effect: 'NoExecute' }] }));
  let probes = 0;
  await until('the taint controller', async () => {
    const left = await plane.api.list('/api/v1/namespaces/kube-system/pods');
    if (left.length < probes) return true;
    const metadata = { namespace: 'kube-system' };
    await plane.api.create(podObject(`probe-${probes++}`, { nodeName: 'newest' }, metadata));
    return false;
  });
}

function randomTimer(dice) {
  return dice.chance(0.6)
    ? { effect: 'NoExecute', tolerationSeconds: dice.pick([-5, 0, 2, 2, 1000, 2000, 3000]) }
    : { effect: dice.pick([undefined, 'NoExecute', 'NoSchedule']), tolerationSeconds: undefined };
}

/** Go prints a time with its monotonic clock last, as `m=+1.5`. */
function monotonic(time) {
  return Number(time.split('m=')[1]);
}

function plain({ key, operator, value, effect, tolerationSeconds }: any) {
  return [key || '', operator || '', value || '', effect || '', tolerationSeconds];
}

/**
 * Waits for a state that `isDone`, then a little longer for anything that should not happen. The
 * caller's assertion shows what differs.
 */
async function settled(read, isDone) {
  await until('the controller', async () => isDone(await read()), 90, 1000).catch(() => undefined);
  await sleep(3000);
  return read();
}

async function expectDaemonPods(expected) {
  const idsOf = (pods) =>
    pods
      .map(
        ({ metadata, spec }) =>
          `${metadata.labels.app} on ${spec.affinity.nodeAffinity[REQUIRED].nodeSelectorTerms[0].matchFields[0].values[0]}`,
      )
      .sort();
  const pods = await settled(
    () => plane.api.list(PODS),
    (now) => String(idsOf(now)) === String(expected.sort()),
  );
  expect(idsOf(pods)).toEqual(expected);
  return pods;
}
