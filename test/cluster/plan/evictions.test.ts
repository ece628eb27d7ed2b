import { CHOSEN_CLUSTERS } from './chosen-clusters';
import { randomCluster, TIMER_SECONDS } from './random-cluster';
import {
  isSettled,
  liveView,
  nodeStates,
  paste,
  pasteAndWait,
  setStatus,
  tendPods,
} from './support';
import { planChange } from '../../../src/operations/plan/plan';
import { cli } from '../../support/cli';
import { Dice, times } from '../../support/dice';
import { changeFrom } from '../../support/plan';
import { sampleSize } from '../../support/sample';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const CLUSTERS = sampleSize(24, 48);
const BOUND = ['fits', 'may-return', 'returns'];

const dice = new Dice(Number(process.env.PLAN_SEED ?? 6));
const clusters: any[] = [
  ...times(CLUSTERS, (index) => randomCluster(dice, `c${index}`)),
  ...CHOSEN_CLUSTERS,
];
let plane, original, before, view;

const idOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;
const workloadOf = ({ metadata }) => `${metadata.namespace}/${metadata.labels?.app}`;
const versions = async () =>
  (await Promise.all(['/api/v1/nodes', '/api/v1/pods'].map((path) => plane.api.list(path))))
    .flat()
    .map((object) => `${idOf(object)} ${object.metadata.resourceVersion}`);

/**
 * Waits until every controller has made its pods, the scheduler has judged them, and the budgets
 * have counted them.
 */
async function settle() {
  const all = (path) => plane.api.list(`/apis/${path}`);
  await until(
    'the clusters to settle',
    async () => {
      const pods = await tendPods(plane);
      const of = ({ metadata }) =>
        pods.filter((pod) => workloadOf(pod) === `${metadata.namespace}/${metadata.name}`);
      const counted = [
        ...(await all('apps/v1/deployments')),
        ...(await all('apps/v1/statefulsets')),
        ...(await all('apps/v1/daemonsets')),
      ];
      return (
        pods.every(isSettled) &&
        counted.every(
          (one) =>
            one.status.observedGeneration &&
            of(one).length === (one.spec.replicas ?? one.status.desiredNumberScheduled),
        ) &&
        (await all('policy/v1/poddisruptionbudgets')).every(
          (budget) =>
            budget.status.expectedPods === of(budget).length &&
            budget.status.currentHealthy === of(budget).filter(({ spec }) => spec.nodeName).length,
        )
      );
    },
    300,
  );
}

beforeAll(async () => {
  plane = await ControlPlane.start();
  await inParallel(clusters, async ({ name, nodes }) => {
    for (const object of [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }, ...nodes]) {
      await plane.api.create(object);
    }
  });
  await inParallel(clusters, async ({ objects }) => {
    for (const object of objects) await plane.api.create(object);
  });
  await settle();
  await inParallel(
    (await tendPods(plane)).filter(({ metadata }) => metadata.name === 'finished'),
    (pod) => setStatus(plane, pod, { phase: 'Succeeded', conditions: [] }),
  );
  original = await nodeStates(plane);
  before = await tendPods(plane);
  view = await liveView(plane);
  for (const cluster of clusters) {
    cluster.plan = planChange(
      view,
      changeFrom([...cluster.args, `--kubeconfig=${plane.kubeconfig}`, '--context=local']),
    );
  }
});
afterAll(async () => {
  clusters.forEach(({ run }) => run?.child.kill());
  await plane?.stop();
});

test('the command gives the same plans, and changes nothing', async () => {
  const earlier = await versions();
  for (const verb of ['taint', 'label', 'drain']) {
    const { args, plan } = clusters.find((cluster) => cluster.args[0] === verb);
    const { status, stdout } = cli(
      ['plan', ...args, `--kubeconfig=${plane.kubeconfig}`, '--context=local', '-o', 'json'],
      { env: plane.env },
    );
    expect(JSON.parse(stdout)).toEqual(plan);
    expect(status).toBe(Number(plan.findings.some(({ severity }) => severity === 'error')));
  }
  expect(await versions()).toEqual(earlier);
});

test.each(CHOSEN_CLUSTERS)(
  'the plan for the cluster $name is the one expected',
  ({ plan, expected }: any) => {
    expect(
      plan.pods.map(({ fate, replacement }) => `${fate} ${replacement?.outcome ?? ''}`.trim()),
    ).toEqual(expected);
  },
);

test('the printed commands evict exactly the pods foreseen, and the new pods land as foreseen', async () => {
  const planned = new Map<string, any>(
    clusters.flatMap(({ plan }) => plan.pods).map((pod) => [`${pod.namespace}/${pod.name}`, pod]),
  );
  // The only timer that runs already is an hour long.
  const fateOf = (pod) =>
    planned.get(idOf(pod))?.timerRunning ? 'stays' : (planned.get(idOf(pod))?.fate ?? 'stays');
  const old = new Set(before.map(({ metadata }) => metadata.uid));
  const forecasts = forecastsOf(clusters.map(({ plan }) => plan));
  const mayHang = ({ plan }) =>
    plan.findings.some(({ rule }) => rule === 'drain-blocked' || rule === 'drain-may-stall');

  await inParallel(
    clusters,
    async (cluster) => {
      cluster.startedAt = Date.now();
      cluster.run = paste(plane, cluster.plan.commands.do);
      cluster.run.done.then((result) => {
        cluster.result = result;
      });
      if (cluster.args[0] !== 'drain') await cluster.run.done;
    },
    4,
  );

  const wrong = new Set();
  let awaited = [];
  let metAt;
  await until(
    'what was foreseen',
    async () => {
      const pods = await tendPods(plane);
      const alive = new Set(pods.map(({ metadata }) => metadata.uid));
      awaited = clusters
        .filter((cluster) => !mayHang(cluster) && !cluster.result)
        .map(({ args }) => args.join(' '));
      for (const pod of before.filter(({ spec }) => spec.nodeName)) {
        const { startedAt } = clusters.find(({ name }) => name === pod.metadata.namespace);
        if (alive.has(pod.metadata.uid)) {
          if (fateOf(pod) === 'evicted') awaited.push(`the eviction of ${idOf(pod)}`);
        } else if (!fateOf(pod).endsWith('evicted')) {
          wrong.add(`${idOf(pod)} was evicted`);
        } else if (Date.now() < startedAt + planned.get(idOf(pod)).afterSeconds * 1000) {
          wrong.add(`${idOf(pod)} was evicted early`);
        }
      }
      for (const [workload, forecast] of forecasts) {
        const waited = before
          .filter((pod) => workloadOf(pod) === workload && !pod.spec.nodeName)
          .map(({ metadata }) => metadata.uid);
        const fresh = pods.filter(
          (pod) =>
            workloadOf(pod) === workload &&
            (!old.has(pod.metadata.uid) || waited.includes(pod.metadata.uid)),
        );
        const bound = fresh.filter(({ spec }) => spec.nodeName).length;
        // A pod that is evicted over and over is between nodes at times.
        forecast.met ||=
          bound >= forecast.least &&
          fresh.length >= forecast.least + forecast.pending &&
          fresh.every(isSettled);
        if (!forecast.met) awaited.push(`${forecast.least} of ${workload} to be bound`);
        if (bound > forecast.most) {
          wrong.add(`${bound} of ${workload} were bound, not at most ${forecast.most}`);
        }
      }
      // What must not happen gets as long again as any timer, and as kubectl's pause between
      // evictions.
      metAt ??= awaited.length === 0 ? Date.now() : undefined;
      return wrong.size > 0 || Date.now() > metAt + (TIMER_SECONDS + 3) * 1000;
    },
    180,
  ).catch((error) => {
    throw new Error(`${error.message}: ${awaited.join(', ')}`);
  });

  expect([...wrong]).toEqual([]);
  expect(
    clusters
      .filter((cluster) => !mayHang(cluster) && cluster.result.status !== 0)
      .map(({ result }) => result.stderr),
  ).toEqual([]);
  const blocked = clusters.filter(({ plan }) =>
    plan.findings.some(({ rule }) => rule === 'drain-blocked'),
  );
  expect(blocked.filter(({ result }) => result?.status === 0).map(({ args }) => args)).toEqual([]);

  const pods = [...planned.values()];
  const seen = new Set([
    ...pods.map(({ fate, afterSeconds }) => `${fate}${afterSeconds ? ' later' : ''}`),
    ...pods.map(({ replacement }) => replacement?.outcome),
    ...clusters.flatMap(({ plan, args }) => plan.findings.map(({ rule }) => `${args[0]} ${rule}`)),
  ]);
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'evicted',
      'evicted later',
      'stays',
      'fits',
      'pending',
      'label daemon-pod-removed',
      'taint budget-broken',
      'drain pod-lost',
    ]),
  );
});

test("the undo restores every node's taints, labels and cordon", async () => {
  await Promise.all(clusters.map(({ run }) => run.child.kill() && run.done));
  const changed = await nodeStates(plane);
  const differing = Object.keys(original).filter(
    (name) => JSON.stringify(changed[name]) !== JSON.stringify(original[name]),
  );
  expect(differing.sort()).toEqual(
    clusters
      .flatMap(({ plan }) => plan.nodes.filter((node) => node.changed).map(({ name }) => name))
      .sort(),
  );

  await inParallel(clusters, ({ plan }) => pasteAndWait(plane, plan.commands.undo), 4);
  expect(await nodeStates(plane)).toEqual(original);
});

/**
 * For each `namespace/app` with new pods: the fewest and the most of them that the plans say are
 * bound.
 */
function forecastsOf(plans) {
  const forecasts = new Map();
  const add = ({ namespace, workload }, outcome, certain) => {
    const key = `${namespace}/${workload.name}`;
    const forecast = forecasts.get(key) ?? { least: 0, most: 0, pending: 0 };
    forecast.least += Number(certain && BOUND.includes(outcome));
    forecast.pending += Number(certain && outcome === 'pending');
    forecast.most += Number(outcome !== 'pending');
    forecasts.set(key, forecast);
  };
  for (const { pods, starting } of plans) {
    for (const pod of pods) {
      if (pod.replacement && !pod.timerRunning) {
        add(pod, pod.replacement.outcome, pod.fate === 'evicted');
      }
    }
    for (const pod of starting) add(pod, pod.outcome, true);
  }
  return forecasts;
}
