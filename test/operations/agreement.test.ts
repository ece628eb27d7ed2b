/**
 * An app runs on the nodes of its witness, and one more pod wants a place. `explain` meets that pod
 * Pending, `plan` meets it on a node that is being drained, and `check` meets it as a manifest.
 */
import { NOW, pending } from './support';
import { checkView } from '../../src/cli/check-view';
import { explain } from '../../src/operations/explain/explain';
import { Dice, times } from '../support/dice';
import { asking, nodeObject } from '../support/objects';
import { planOn, running, runningPod, viewOf } from '../support/plan';
import {
  controllerOf,
  declaredPoolsOf,
  judge,
  labelsOf,
  manifestsOf,
  nodeOf,
  randomApp,
  specOf,
} from '../support/random-apps';
import { sampleSize } from '../support/sample';

const SEEDS = sampleSize(100, 300);

function answersFor(seed) {
  const whole = randomApp(new Dice(seed), 'shop');
  const probe = { ...whole.workloads.at(-1), replicas: 1 };
  const app = { ...whole, workloads: whole.workloads.slice(0, -1) };
  const witness: any = judge(app);
  if (witness.verdict !== 'yes') return [];

  const metadataOf = (kind, workload) => ({
    namespace: app.id,
    labels: labelsOf(workload),
    owner: `${kind}/${workload.name}`,
  });
  const podOn = (nodeName, kind, workload, suffix) =>
    runningPod(
      `${workload.name}-${suffix}`,
      nodeName,
      specOf(app, workload),
      metadataOf(kind, workload),
    );
  const agentsOn = (node) =>
    app.agents
      .filter(({ zone }) => (zone ?? node.zone) === node.zone)
      .map((agent) => podOn(node.name, 'DaemonSet', agent, node.name));
  const cluster = [
    ...witness.nodes.flatMap((node) => [nodeOf(app, node), ...agentsOn(node)]),
    ...witness.pods.map(({ workload, node }, index) =>
      podOn(node.name, 'ReplicaSet', workload, index),
    ),
    ...manifestsOf(app),
    controllerOf(app, 'ReplicaSet', probe),
  ];
  const pools = declaredPoolsOf(app);

  const waiting = pending('probe', specOf(app, probe), metadataOf('ReplicaSet', probe));
  const [explanation] = explain(viewOf([...cluster, waiting], pools), { now: NOW });
  const plan = planOn(
    [...cluster, nodeObject('old'), podOn('old', 'ReplicaSet', probe, 0)],
    'drain old',
    pools,
  );
  const aboutRoom = ['unschedulable', 'replicas-do-not-fit', 'pool-too-small'];
  const errorsOf = (objects) =>
    checkView(viewOf(objects, pools)).findings.filter(({ rule }) => aboutRoom.includes(rule));
  const manifests = cluster.filter(({ kind }) => kind !== 'Node' && kind !== 'Pod');
  return {
    seed,
    explain: explanation.state,
    plan: plan.pods[0].replacement.outcome,
    failsOnCluster: errorsOf(cluster).length > 0,
    failsOnPools: errorsOf(manifests).length > 0,
  };
}

const answers = times(SEEDS, answersFor).flat();

test.each([
  ['fits', 'fits'],
  ['needs-node', 'new-node'],
  ['unschedulable', 'pending'],
])('explain says %s just where plan says %s', (state, outcome) => {
  expect(answers.filter((each) => (each.explain === state) !== (each.plan === outcome))).toEqual(
    [],
  );
  expect(answers.filter((each) => each.explain === state).length).toBeGreaterThan(SEEDS / 10);
});

test('check fails only where explain finds the pod no place, with the nodes in sight or not', () => {
  const failing = answers.filter(
    ({ failsOnCluster, failsOnPools }) => failsOnCluster || failsOnPools,
  );
  expect(failing.filter((each) => each.explain !== 'unschedulable')).toEqual([]);
  expect(failing.length).toBeGreaterThan(SEEDS / 20);
});

test("none of the three takes today's nodes for all that Karpenter can add", () => {
  const spec = asking({ cpu: '12' });
  const small = nodeObject('small', { labels: { 'karpenter.sh/nodepool': 'k' } });
  const old = nodeObject('old', { allocatable: { cpu: '16' } });
  const caveat = 'k might add a node for it: its Karpenter NodePool is not in the input';

  const plan = planOn([small, old, running('ReplicaSet', 'x', ['old'], spec)], 'drain old');
  expect(plan.pods[0].replacement).toEqual({
    outcome: 'may-stay-pending',
    reason: caveat,
    codes: ['unseen-node'],
  });
  const view = viewOf([small, pending('x', spec)]);
  expect(explain(view, { now: NOW })[0].notes).toContain(`${caveat}.`);
  expect(checkView(view)).toMatchObject({
    findings: [],
    unjudged: [{ reasons: [`${caveat} (to settle it, add that NodePool to the input)`] }],
  });
});
