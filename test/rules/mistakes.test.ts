import * as fs from 'node:fs';
import * as path from 'node:path';
import { ApiObject, Cron, Duration, JsonPatch, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as ts from 'typescript';
import { DedicatedNodePool, NodePool, Placement, Taint, TaintEffect, Toleration } from '../../src';
import {
  CONTAINERS,
  deployment,
  findingsOf,
  newApp,
  raw,
  stderrOf,
  tolerating,
} from '../support/app';
import { asking } from '../support/objects';
import { ROOT, scratch } from '../support/scratch';

const { Node, NodeLabelQuery: Label, NodeTaintQuery: Query } = kplus;

function setUp() {
  const { app, chart, cluster } = newApp();
  const size = { cpu: 8, memory: Size.gibibytes(32) };
  const pool = (id, taints, props) =>
    new DedicatedNodePool(chart, id, {
      cluster,
      taints: taints.map(Taint.parse),
      allocatable: size,
      ...props,
    });
  return {
    app,
    chart,
    cluster,
    system: new NodePool(chart, 'system', { cluster, allocatable: size }),
    production: pool('production', ['env=production:NoSchedule'], {
      selector: { environment: 'production' },
      maxNodes: 1,
    }),
    gpu: pool('gpu', ['nvidia.com/gpu=present:NoSchedule'], { allocatable: { ...size, gpus: 2 } }),
    spot: pool('spot', ['spot=true:PreferNoSchedule'], {}),
    a100: pool('a100', ['nvidia.com/gpu=present:NoSchedule', 'team=research:NoSchedule'], {
      allocatable: { ...size, gpus: 2 },
    }),
  };
}

const IN_PRODUCTION = { environment: 'production' };
const byHand =
  (toleration) =>
  ({ chart }) =>
    raw(chart, 'Deployment', 'x', { nodeSelector: IN_PRODUCTION, tolerations: [toleration] });

function plus({ tolerate = [], attract = [] }, props = {}) {
  return ({ chart }) => {
    const x = deployment(chart, 'x', props);
    tolerate.forEach((query) => x.scheduling.tolerate(Node.tainted(query)));
    attract.forEach((query) => x.scheduling.attract(Node.labeled(query)));
    return x;
  };
}

const ENV = Query.is('env', 'production');
const PRODUCTION = Label.is('environment', 'production');

test('the two correct controls give no finding', () => {
  const world = setUp();
  plus({ tolerate: [ENV], attract: [PRODUCTION] })(world);
  world.gpu.place(deployment(world.chart, 'model'), { gpus: 1 });
  expect(findingsOf(world.cluster)).toEqual([]);
});

test('1. a misspelt effect does not compile', () => {
  const file = path.join(scratch(path.join(ROOT, '.scratch')), 'main.ts');
  fs.writeFileSync(
    file,
    "import { TaintEffect } from '../../src/constructs/taint';\nexport const effect = TaintEffect.NO_SCHEDUL;",
  );
  const program = ts.createProgram([file], { strict: true, noEmit: true, types: [] });
  const errors = program
    .getSemanticDiagnostics(program.getSourceFile(file))
    .map(({ messageText }) => messageText);
  expect(errors).toEqual([expect.stringContaining("Did you mean 'NO_SCHEDULE'?")]);
});

test('2. a timer with NoSchedule is refused at the call', () => {
  expect(() =>
    Placement.of(setUp().chart).tolerate(
      Toleration.exists('env', {
        effect: TaintEffect.NO_SCHEDULE,
        evictAfter: Duration.seconds(9),
      }),
    ),
  ).toThrow('fix: set the effect to NoExecute');
});

test.each([
  [
    '3. a misspelt effect, by hand',
    'invalid-placement',
    /spell it NoSchedule/,
    byHand(tolerating('env', 'production', 'NoSchedul')),
  ],
  [
    '4. seconds with NoSchedule, by hand',
    'invalid-placement',
    /set the effect to NoExecute/,
    byHand({ ...tolerating('env', 'production'), tolerationSeconds: 9 }),
  ],
  [
    '5. a value with Exists',
    'invalid-placement',
    /use the operator Equal/,
    byHand({ key: 'env', operator: 'Exists', value: 'production' }),
  ],
  [
    '6. an invalid key',
    'invalid-placement',
    /the key "env" and the value "production" separately/,
    plus({ tolerate: [Query.exists('env=production')], attract: [PRODUCTION] }),
  ],
  [
    '7. half a GPU',
    'invalid-placement',
    /ask for a whole device/,
    ({ chart, gpu }) => gpu.place(raw(chart, 'Deployment', 'x', asking({ 'nvidia.com/gpu': 0.5 }))),
  ],
  [
    '8. the wrong key',
    'unschedulable',
    /did you mean the key "env"/,
    plus({ tolerate: [Query.is('environment', 'production')], attract: [PRODUCTION] }),
  ],
  [
    '9. the wrong value',
    'unschedulable',
    /did you mean the value "production"/,
    plus({ tolerate: [Query.is('env', 'prod')], attract: [PRODUCTION] }),
  ],
  [
    '10. the wrong effect',
    'unschedulable',
    /did you mean the effect NoSchedule/,
    byHand(tolerating('env', 'production', 'NoExecute')),
  ],
  [
    '11. neither value nor operator',
    'unschedulable',
    /the value "production", or the operator Exists/,
    byHand({ key: 'env' }),
  ],
  [
    '12. affinity without a toleration',
    'unschedulable',
    /call place\(\) on shop\/production, or add the toleration \{key: "env"/,
    plus({ attract: [PRODUCTION] }),
  ],
  [
    '13. a label that the pool lacks',
    'unschedulable',
    /did you mean environment=production/,
    plus({ tolerate: [ENV], attract: [Label.is('env', 'production')] }),
  ],
  [
    '14. two taints, one tolerated',
    'unschedulable',
    /add the toleration \{key: "team"/,
    plus({ tolerate: [Query.exists('nvidia.com/gpu')], attract: [Label.is('dedicated', 'a100')] }),
  ],
  [
    '15. a GPU on a pool without any',
    'unschedulable',
    /run it on a pool that has nvidia.com\/gpu/,
    ({ chart, production }) => production.place(deployment(chart, 'x'), { gpus: 1 }),
  ],
  [
    '16. 8 GPUs on 2-GPU nodes',
    'unschedulable',
    /set gpus to 2 or fewer/,
    ({ chart, gpu }) => gpu.place(deployment(chart, 'x'), { gpus: 8 }),
  ],
  [
    '17. more memory than a node has',
    'unschedulable',
    /ask for 32Gi memory or less/,
    ({ chart }) => raw(chart, 'Deployment', 'x', asking({ memory: '64Gi' })),
  ],
  [
    '18. two spread replicas on one node',
    'replicas-do-not-fit',
    /lower replicas to at most 1, or raise maxNodes on shop\/production/,
    plus({ tolerate: [ENV], attract: [PRODUCTION] }, { spread: true, replicas: 2 }),
  ],
  [
    '19. a CronJob without the toleration',
    'unschedulable',
    /call place\(\) on shop\/production/,
    ({ chart }) =>
      new kplus.CronJob(chart, 'x', {
        containers: CONTAINERS,
        schedule: Cron.daily(),
      }).scheduling.attract(Node.labeled(PRODUCTION)),
  ],
  [
    '20. a toleration without affinity',
    'toleration-without-affinity',
    /call place\(\) on shop\/production/,
    plus({ tolerate: [ENV] }),
  ],
  [
    '21. a second attract() meant as AND',
    'toleration-without-affinity',
    /are alternatives, as are calls of attract\(\)/,
    plus({ tolerate: [ENV], attract: [PRODUCTION, Label.is('kubernetes.io/arch', 'amd64')] }),
  ],
  [
    '22. a GPU limit patched with a plain number',
    'gpu-limit-null',
    /place\(workload, \{ gpus \}\)/,
    ({ chart, gpu }) => {
      const x = deployment(chart, 'x');
      gpu.place(x);
      ApiObject.of(x).addJsonPatch(
        JsonPatch.add('/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu', 1),
      );
    },
  ],
  [
    '23. a DaemonSet that misses pools',
    'daemonset-misses-pool',
    /use ClusterWideDaemonSet/,
    ({ chart }) =>
      raw(chart, 'DaemonSet', 'x', {
        tolerations: [{ key: 'nvidia.com/gpu', operator: 'Exists' }],
      }),
  ],
  [
    '24. a device plugin with affinity and no toleration',
    'gpu-plugin-blocked',
    /call allow\(\) on shop\/gpu/,
    ({ chart }) =>
      raw(chart, 'DaemonSet', 'x', {
        nodeSelector: { dedicated: 'gpu' },
        containers: [{ name: 'p', image: 'nvcr.io/nvidia/k8s-device-plugin:v1' }],
      }),
  ],
  [
    '25. assign() to a tainted node',
    'node-name-bypasses-taint',
    /remove assign\(\)/,
    ({ chart }) => deployment(chart, 'x').scheduling.assign(Node.named('gpu-1')),
  ],
])('%s is reported at synth as %s, with its fix', (_, rule, fix, make) => {
  const world = setUp();
  make(world);
  const { findings } = world.cluster.check();
  expect([...new Set(findings.map((finding) => `${finding.rule} ${finding.path}`))]).toEqual([
    `${rule} shop/x`,
  ]);
  expect(findings[0].fix).toMatch(fix);
  if (findings[0].severity === 'error') expect(() => world.app.synth()).toThrow(findings[0].fix);
  else expect(stderrOf(() => world.app.synth())).toContain(findings[0].fix);
});
