import { createAll } from './oracle';
import { QuotaUsage } from '../../../src/scheduling/admission/quota';
import { preemptionFor } from '../../../src/simulation/victims';
import { forClasses, priorityClass, quotaObject } from '../../support/admission';
import { Dice, times } from '../../support/dice';
import { inventoryOf, prepared, snapshotOf } from '../../support/engine';
import { asking, nodeObject, podObject } from '../../support/objects';
import { apart, budgetObject } from '../../support/plan';
import { limitRangeObject, namespaceObject } from '../../support/random-objects';
import { sampleSize } from '../../support/sample';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const CLASSES = [
  priorityClass('low', -5),
  priorityClass('usual', 10, { globalDefault: true }),
  priorityClass('patient', 500, { preemptionPolicy: 'Never' }),
  priorityClass('high', 1000),
];
const CLASS_PATH = '/apis/scheduling.k8s.io/v1/priorityclasses';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await ControlPlane.start({ controllers: false });
  await createAll(plane.api, CLASSES);
});
afterAll(() => plane?.stop());

function setStatus(collection, { metadata }, status) {
  const url = `${collection.replace('*', metadata.namespace)}/${metadata.name}/status`;
  return plane.api.request('PATCH', url, { status });
}

describe('admission', () => {
  const COUNTS = { pods: ['1', '4'], 'count/pods': ['2', '6'] };
  const COMPUTE = {
    cpu: ['2', '5'],
    'requests.memory': ['2Gi', '6Gi'],
    'limits.cpu': ['3', '8'],
    'limits.memory': ['4Gi'],
  };
  const OTHERS = { 'requests.example.com/gpu': ['0', '2'], 'limits.ephemeral-storage': ['3Gi'] };
  const SCOPES = [
    ...['Terminating', 'NotTerminating', 'NotBestEffort', 'CrossNamespacePodAffinity'].map(
      (scope) => ({ scopes: [scope] }),
    ),
    forClasses('In', ['high', 'usual']),
    forClasses('NotIn', ['low']),
    forClasses('Exists'),
    forClasses('DoesNotExist'),
  ];
  const REFUSALS = [/exceeded quota/, /must specify/, /no PriorityClass/, /must not be provided/];

  function randomQuota(dice, namespace, name) {
    const scope = dice.pick([{}, {}, { scopes: ['BestEffort'] }, ...SCOPES]);
    const hard = {
      pods: '6',
      ...dice.record(COUNTS, 0.4),
      ...(scope.scopes?.[0] !== 'BestEffort' && dice.record(COMPUTE, 0.25)),
      ...(Object.keys(scope).length === 0 && dice.record(OTHERS, 0.6)),
    };
    return quotaObject(hard, { namespace, name, ...scope });
  }

  function randomPod(dice, namespace, name) {
    const container = (role) => ({
      name: role,
      image: 'app',
      resources: dice.maybe(0.8, () => ({
        requests: dice.record({ cpu: ['0', '250m', '1'], memory: ['512Mi', '1Gi'] }, 0.6),
        limits: {
          ...dice.record({ cpu: ['1', '2'], memory: ['1Gi', '2Gi'] }, 0.8),
          ...dice.record({ 'example.com/gpu': ['1'], 'ephemeral-storage': ['2Gi'] }, 0.3),
        },
      })),
    });
    const podAffinityTerm = { topologyKey: 'zone', namespaces: dice.pick([[], ['other']]) };
    const preferred = [{ weight: 1, podAffinityTerm }];
    const spec = {
      containers: [container('main')],
      initContainers: dice.maybe(0.3, () => [
        { ...container('init'), restartPolicy: dice.pick([undefined, 'Always']) },
      ]),
      resources: dice.maybe(0.1, () => ({ limits: { cpu: '4' } })),
      activeDeadlineSeconds: dice.maybe(0.3, () => 600),
      affinity: dice.maybe(0.4, () => ({
        podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: preferred },
      })),
      priorityClassName: dice.maybe(0.6, () =>
        dice.pick(['low', 'high', 'high', 'patient', 'system-node-critical', 'absent']),
      ),
      priority: dice.maybe(0.05, () => dice.pick([10, 1000])),
      preemptionPolicy: dice.maybe(0.05, () => dice.pick(['Never', 'PreemptLowerPriority'])),
      schedulerName: 'nobody',
    };
    return podObject(name, spec, { namespace });
  }

  it('refuses the pods that the API server refuses, and gives the rest their priority', async () => {
    const dice = new Dice(14);
    const defaults = [{ type: 'Container', default: { cpu: '2', memory: '2Gi' } }];
    const teams = times(sampleSize(40, 400), (index) => {
      const namespace = `team-${index}`;
      return {
        namespace,
        quotas: dice.list(1, 2, (i) => randomQuota(dice, namespace, `quota-${i}`)),
        ranges: dice.chance(0.3) ? [limitRangeObject(namespace, ...defaults)] : [],
        pods: times(10, (i) => randomPod(dice, namespace, `pod-${i}`)),
      };
    });
    const policies = teams.flatMap(({ quotas, ranges }) => [...quotas, ...ranges]);
    await createAll(plane.api, [...teams.map((t) => namespaceObject(t.namespace)), ...policies]);
    // The controller would start each quota so. From then on, the API server keeps the count.
    await inParallel(
      teams.flatMap(({ quotas }) => quotas),
      (quota) => {
        const { hard } = quota.spec;
        const used = Object.fromEntries(Object.keys(hard).map((entry) => [entry, '0']));
        return setStatus('/api/v1/namespaces/*/resourcequotas', quota, { hard, used });
      },
    );
    const inventory = inventoryOf([...(await plane.api.list(CLASS_PATH)), ...policies]);
    inventory.completeKinds.add('LimitRange');

    const usage = QuotaUsage.of(inventory);
    const messages = [];
    const wrong = [];
    await inParallel(teams, async ({ pods, quotas }) => {
      for (const object of pods) {
        const { pod, refusals } = prepared(object, inventory);
        const isAdmitted = refusals.length + usage.excesses(pod).length === 0;
        const stored = await plane.api.create(object).catch((error) => {
          if (![403, 422].includes(error.status)) throw error;
          messages.push(error.message);
          return { refusal: error.message };
        });
        const { spec } = stored;
        if (spec) usage.add(pod);
        const ours = isAdmitted && [pod.priorityClassName, pod.priority, pod.neverPreempts];
        const real = !!spec && [
          spec.priorityClassName,
          spec.priority,
          spec.preemptionPolicy === 'Never',
        ];
        if (String(ours) === String(real)) continue;
        wrong.push(
          JSON.stringify({ ours, refusals, real: stored.refusal ?? real, object, quotas }),
        );
      }
    });

    expect(wrong.slice(0, 3)).toEqual([]);
    expect(REFUSALS.filter((kind) => !messages.some((text) => kind.test(text)))).toEqual([]);
    expect(messages.length).toBeLessThan(teams.length * 8);
  });
});

describe('preemption', () => {
  /** Three full nodes of their own, and a pod that fits none of them. */
  function randomIsland(dice, index) {
    const namespace = `island-${index}`;
    const island = { island: namespace };
    const nodes = times(3, (i) =>
      nodeObject(`${namespace}-${i}`, { labels: island, allocatable: { cpu: '4' } }),
    );
    const residents = nodes.flatMap(({ metadata: { name: nodeName } }) =>
      dice
        .pick(['1111', '112', '22', '13'])
        .split('')
        .map((cpu, i) => {
          const priorityClassName = dice.pick(['low', 'low', 'usual', 'patient', 'high']);
          const labels = { app: dice.pick(['guarded', 'rival', 'plain']) };
          const spec = { ...asking({ cpu }), nodeName, priorityClassName };
          return podObject(`${nodeName}-${i}`, spec, { namespace, labels });
        }),
    );
    const spec = {
      ...asking({ cpu: dice.pick(['1', '2', '3']) }),
      ...dice.maybe(0.3, () => apart('rival')),
      nodeSelector: island,
      priorityClassName: dice.pick(['usual', 'patient', 'high', 'high', 'high']),
    };
    return {
      namespace,
      nodes,
      residents,
      budget: budgetObject('guarded', { minAvailable: 1 }, namespace),
      disruptionsAllowed: dice.between(0, 1),
      pod: podObject('incoming', spec, { namespace }),
    };
  }

  it("chooses the scheduler's node and victims", async () => {
    const dice = new Dice(15);
    const islands = times(sampleSize(25, 200), (index) => randomIsland(dice, index));
    const { api } = plane;
    const nodes = islands.flatMap((island) => island.nodes);
    const residents = islands.flatMap((island) => island.residents);
    await createAll(api, [
      ...islands.flatMap(({ namespace, budget }) => [namespaceObject(namespace), budget]),
      ...nodes,
      ...residents,
    ]);
    await inParallel(nodes, ({ metadata }) =>
      api.request('PATCH', `/api/v1/nodes/${metadata.name}`, { spec: { taints: null } }),
    );
    await inParallel(islands, ({ budget, disruptionsAllowed }) =>
      setStatus('/apis/policy/v1/namespaces/*/poddisruptionbudgets', budget, {
        disruptionsAllowed,
      }),
    );
    // No two start at once, since the scheduler settles a full tie by chance.
    const starts = residents.map((pod, i) => ({ pod, second: dice.between(0, 99) * 10_000 + i }));
    await inParallel(starts, ({ pod, second }) => {
      const startTime = new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
      return setStatus('/api/v1/namespaces/*/pods', pod, { phase: 'Running', startTime });
    });

    const paths = [
      CLASS_PATH,
      '/api/v1/nodes',
      '/api/v1/pods',
      '/apis/policy/v1/poddisruptionbudgets',
    ];
    const inventory = inventoryOf((await inParallel(paths, (path) => api.list(path))).flat());
    const snapshot = snapshotOf(inventory);
    const ours = islands.map(({ pod }) => {
      const victims = preemptionFor(prepared(pod, inventory), snapshot);
      return { node: victims?.node.name, gone: victims?.pods.map(({ name }) => name).sort() ?? [] };
    });

    const real = await inParallel(islands, async ({ namespace, pod, residents: before }) => {
      await api.create(pod);
      const pods = `/api/v1/namespaces/${namespace}/pods`;
      const { spec } = await until(`the scheduler to settle ${namespace}`, async () => {
        const now = await api.request('GET', `${pods}/incoming`);
        const said = now.status.conditions?.[0]?.message ?? '';
        const isRefused = /preemption: (0\/|not eligible due to preemptionPolicy)/.test(said);
        return (now.spec.nodeName || isRefused) && now;
      });
      const left = (await api.list(pods)).map(({ metadata }) => metadata.name);
      const gone = before.map(({ metadata }) => metadata.name).filter((n) => !left.includes(n));
      return { node: spec.nodeName, gone: gone.sort() };
    });

    expect(ours).toEqual(real);
    expect(real.filter(({ gone }) => gone.length > 1).length).toBeGreaterThan(0);
    expect(real.filter(({ node }) => node === undefined).length).toBeGreaterThan(0);
  });
});
