import * as path from 'node:path';
import { stderrOf } from '../support/app';
import { filesIn } from '../support/examples';
import { scratch } from '../support/scratch';

/** A fresh copy of this library and of cdk8s-plus, on one version of cdk8s. */
function loadWith(cdk8sPackage) {
  const cdk8s = jest.requireActual(cdk8sPackage);
  jest.resetModules();
  jest.doMock('cdk8s', () => cdk8s);
  const loaded = {
    cdk8s,
    kplus: jest.requireActual('cdk8s-plus-28'),
    lib: jest.requireActual('../../src'),
  };
  jest.dontMock('cdk8s');
  return loaded;
}

const containers = [{ image: 'app' }];

test('the two versions of cdk8s are the oldest that we allow and a newer one', () => {
  const versionOf = (name) => jest.requireActual(`${name}/package.json`).version;
  expect(`^${versionOf('cdk8s')}`).toBe(
    jest.requireActual('../../package.json').peerDependencies.cdk8s,
  );
  expect(versionOf('cdk8s-newest')).not.toBe(versionOf('cdk8s'));
});

describe.each(['cdk8s', 'cdk8s-newest'])('on %s', (cdk8sPackage) => {
  const { cdk8s, kplus, lib } = loadWith(cdk8sPackage);
  const OUTPUT_TYPES = [
    'FILE_PER_APP',
    'FILE_PER_CHART',
    'FILE_PER_RESOURCE',
    'FOLDER_PER_CHART_FILE_PER_RESOURCE',
  ];

  function build({ checked = true, type = 'FILE_PER_CHART' } = {}) {
    const folder = scratch();
    const app = new cdk8s.App({
      outdir: path.join(folder, 'dist'),
      yamlOutputType: cdk8s.YamlOutputType[type],
      recordConstructMetadata: true,
    });
    const cluster = checked
      ? new lib.Cluster(app, 'prod', { poolsOutdir: path.join(folder, 'pools') })
      : undefined;
    if (checked) new lib.NodePool(app, 'general', { cluster });
    const charts = ['a', 'b', 'c'].map((id) => new cdk8s.Chart(app, id));
    const workloads = charts.map(
      (chart) => new kplus.Deployment(chart, 'api', { containers, spread: true }),
    );
    // The same term twice, on purpose.
    workloads[0].scheduling.spread();
    new kplus.CronJob(charts[1], 'job', { containers, spread: true, schedule: cdk8s.Cron.daily() });
    return { app, cluster, charts, workloads };
  }

  test.each(OUTPUT_TYPES)('the check leaves no footprint in %s', (type) => {
    const [plain, checked] = [false, true].map((on) => {
      const { app, cluster, charts, workloads } = build({ checked: on, type });
      cluster?.check();
      let patched = false;
      charts[2].node.addValidation({
        validate: () => {
          if (!patched) {
            cdk8s.ApiObject.of(workloads[2]).addJsonPatch(
              cdk8s.JsonPatch.replace('/spec/replicas', 7),
            );
          }
          patched = true;
          return [];
        },
      });
      app.synth();
      return filesIn(app.outdir);
    });
    expect(checked).toEqual(plain);
    expect(Object.values(checked).join()).toContain('replicas: 7');
  });

  test('nor in synthYaml or Testing.synth', () => {
    expect(build().app.synthYaml()).toBe(build({ checked: false }).app.synthYaml());
    expect(cdk8s.Testing.synth(build().charts[0])).toEqual(
      cdk8s.Testing.synth(build({ checked: false }).charts[0]),
    );
  });

  test.each(OUTPUT_TYPES)(
    'in %s, each object renders once and each warning prints once',
    (type) => {
      const { app, charts, workloads } = build({ type });
      const produce = jest.fn(() => ({ a: 'b' }));
      new cdk8s.ApiObject(charts[0], 'config', {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        data: cdk8s.Lazy.any({ produce }),
      });
      lib.Placement.of(workloads[1]).tolerate(lib.Toleration.everything());
      expect(stderrOf(() => app.synth()).match(/warning universal-toleration/g)).toHaveLength(1);
      expect(produce).toHaveBeenCalledTimes(1);
    },
  );

  test('rendering chart by chart does not repeat a warning', () => {
    const { charts, workloads } = build();
    lib.Placement.of(workloads[1]).tolerate(lib.Toleration.everything());
    expect(
      stderrOf(() => charts.forEach((chart) => cdk8s.Testing.synth(chart))).match(
        /warning universal-toleration/g,
      ),
    ).toHaveLength(1);
  });

  test.each([
    ['synth', ({ app }) => app.synth()],
    ['synthYaml', ({ app }) => app.synthYaml()],
    ['Testing.synth', ({ charts }) => cdk8s.Testing.synth(charts[0])],
  ])('a second %s sees a change, for worse and for better', (_, synth) => {
    const world = build();
    synth(world);
    const late = new kplus.Deployment(world.charts[0], 'late', { containers });
    late.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('dedicated', 'ml')));
    expect(() => synth(world)).toThrow('error unschedulable: a/late');
    new lib.DedicatedNodePool(world.app, 'ml', { cluster: world.cluster }).place(late);
    synth(world);
    expect(world.app.synthYaml()).toContain('value: ml');
  });
});

test('two copies of the library share one app', () => {
  const [one, two] = [loadWith('cdk8s'), loadWith('cdk8s')];
  expect(one.lib.Cluster).not.toBe(two.lib.Cluster);
  const chart = new one.cdk8s.Chart(new one.cdk8s.App(), 'c');
  const cluster = new one.lib.Cluster(chart, 'prod');
  const pool = new two.lib.DedicatedNodePool(chart, 'a', {
    cluster,
    taints: [one.lib.Taint.noSchedule('k')],
  });
  const api = new one.kplus.Deployment(chart, 'api', { containers });
  one.lib.Placement.of(api).anyOf(pool);
  two.lib.Placement.of(api).tolerate(one.lib.Toleration.everything());
  const stderr = stderrOf(() =>
    expect(one.cdk8s.Testing.synth(chart)[0].spec.template.spec.affinity).toBeDefined(),
  );
  expect(stderr.match(/warning universal-toleration/g)).toHaveLength(1);
  expect(two.lib.Cluster.of(api)).toBe(cluster);
});

test('a rule that was added through a second copy of the library gets the manifest', () => {
  const [one, two] = [loadWith('cdk8s'), loadWith('cdk8s')];
  const chart = new one.cdk8s.Chart(new one.cdk8s.App(), 'c');
  one.lib.Placement.of(new one.kplus.Deployment(chart, 'api', { containers })).tolerate(
    one.lib.Toleration.exists('k'),
  );
  const cluster = new two.lib.Cluster(chart, 'prod');
  new two.lib.NodePool(chart, 'a', { cluster });
  const kinds = [];
  cluster.addRule({
    id: 'acme-kinds',
    severity: two.lib.Severity.ERROR,
    check: ({ manifest }) => {
      kinds.push(manifest?.kind);
      return [];
    },
  });
  one.cdk8s.Testing.synth(chart);
  expect(new Set(kinds)).toEqual(new Set(['Deployment']));
});
