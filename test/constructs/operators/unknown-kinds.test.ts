import { Placement } from '../../../src';
import { checkView } from '../../../src/cli/check-view';
import { POD_MAPPINGS } from '../../../src/model/read/operators/kinds/others';
import { findingsOf, stderrOf, termsIn, tolerating } from '../../support/app';
import { declared, poolsFile, refusalOf, viewOf } from '../../support/input';
import { example, operatorApp } from '../../support/operators';

const DATA = tolerating('dedicated', 'data');
const cache = (spec) => ({
  apiVersion: 'example.com/v1',
  kind: 'Cache',
  metadata: { name: 'c' },
  spec,
});
const ofKind = (group, kind, spec) => ({ ...cache(spec), apiVersion: `${group}/v1`, kind });
const SIZED = cache({ server: { resources: { requests: { cpu: 1 } } } });
const object = (properties) => ({ type: 'object', properties });
const TOLERATIONS = { tolerations: { type: 'array' } };
const AFFINITY = object({ nodeAffinity: { type: 'object' } });
const POD = object({ ...TOLERATIONS, affinity: AFFINITY });
const crdWith = (properties) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'caches.example.com' },
  spec: {
    group: 'example.com',
    names: { kind: 'Cache' },
    versions: [{ schema: { openAPIV3Schema: object({ spec: object(properties) }) } }],
  },
});
const CRD = crdWith({ pod: POD });
const KUSTOMIZED = ofKind('argoproj.io', 'Application', { source: { kustomize: {} } });

function checkFiles(...items) {
  const list = { apiVersion: 'v1', kind: 'List', items };
  return checkView(viewOf({ 'pools.json': poolsFile([declared('data')]), 'in.json': list }));
}

describe('what cannot be reached is never passed over', () => {
  test.each([
    ['tolerations', [cache({ shards: [{ tolerations: [] }] })], '{ path: "spec.shards.*" }'],
    ['a node selector', [cache({ nodeSelector: { a: 'b' } })], '{ path: "spec" }'],
    ['a CRD that comes later', [cache({}), CRD], '{ path: "spec.pod" }'],
    ["a container's size", [SIZED], 'spec.server.resources'],
    ['a size, and a CRD that says more', [SIZED, CRD], '{ path: "spec.pod" }'],
    [
      'a kind that runs pods',
      [ofKind('argoproj.io', 'CronWorkflow', {})],
      '{ path: "spec.workflowSpec" }',
    ],
    [
      'an ApplicationSet',
      [ofKind('argoproj.io', 'ApplicationSet', {})],
      'spec.template.spec.source.helm.valuesObject',
    ],
    ['a HelmChart', [ofKind('helm.cattle.io', 'HelmChart', {})], 'spec.valuesContent'],
    ['a HelmRelease', [example('HelmRelease')], '{ path: "spec.values" }'],
    ['an Application', [example('Application')], 'spec.source.helm.valuesObject'],
    ['an Application with no chart', [KUSTOMIZED], 'check what it builds'],
    ['a CRD with no affinity', [cache({}), crdWith(TOLERATIONS)], 'nodeSelector'],
    ['a TrainJob', [example('TrainJob')], 'spec.runtimePatches'],
    [
      'a workloadRef',
      [example('Rollout', { spec: { workloadRef: { name: 'api' } } })],
      'that workload',
    ],
  ])('%s: a warning in a placed scope, and not judged in files', (_, objects, call) => {
    const { chart, cluster, data, add } = operatorApp();
    objects.forEach((each, index) => add(each, `x${index}`));
    data.place(chart);
    expect(stderrOf(() => chart.toJson())).toContain('warning unplaced-custom-resource');
    expect(cluster.check().findings).toMatchObject([
      { rule: 'unplaced-custom-resource', path: 'shop/x0', fix: expect.stringContaining(call) },
    ]);
    // An annotation takes as JSON what the call takes as an object.
    const inAnnotation = call.replace(/^\{ path: (.*) \}$/, '[{"path":$1}]');
    expect(checkFiles(...objects).unjudged).toMatchObject([
      { codes: ['unread'], reasons: [expect.stringContaining(inAnnotation)] },
    ]);
  });

  test.each([
    [cache({ size: 3, affinity: 'ClientIP' })],
    [cache({ claim: { resources: { requests: { storage: '1Gi' } } } })],
    [ofKind('tekton.dev', 'Task', SIZED.spec)],
    [{ ...cache({ nodeSelector: {} }), kind: 'NetworkPolicy' }],
    [{ ...cache({ nodeSelector: {} }), apiVersion: 'resource.k8s.io/v1', kind: 'ResourceSlice' }],
  ])('%j runs no pod', (other) => {
    const { chart, cluster, data, add } = operatorApp();
    add(other);
    add(example('Prometheus'), 'y');
    data.place(chart);
    expect(cluster.check()).toMatchObject({ findings: [], unjudged: [] });
  });

  test.each([...POD_MAPPINGS])('%s is warned of until each of %j is named', (type, paths) => {
    const { chart, cluster, data, add } = operatorApp();
    const [group, kind] = type.split('/');
    const resource = add(ofKind(group, kind, { instances: [{}] }));
    data.place(chart);
    for (const path of paths) {
      expect(cluster.check().findings[0].fix).toContain(`{ path: "${path}" }`);
      Placement.of(resource).addPodFields({ path });
    }
    expect(cluster.check()).toMatchObject({ findings: [], workloadCount: paths.length });
  });

  describe('with its CRD in the app', () => {
    function placed(spec, properties) {
      const { chart, cluster, data, add } = operatorApp();
      add(crdWith(properties), 'crd');
      const resource = add(cache(spec));
      data.place(chart);
      return {
        describe: (fields) => Placement.of(resource).addPodFields(fields),
        fixes: () => cluster.check().findings.map(({ fix }) => fix),
      };
    }

    test('each pod that it has is warned of in turn, and none that it leaves out', () => {
      const schema = { leader: POD, follower: POD, backup: POD };
      const { describe, fixes } = placed({ leader: {}, follower: {} }, schema);
      const paths = ['spec.follower', 'spec.leader'];
      for (const path of paths) {
        expect(fixes()).toEqual([expect.stringContaining(`{ path: "${path}" }`)]);
        describe({ path });
      }
      expect(fixes()).toEqual([]);
    });

    test('a component counts although it leaves out its template, and a default does not', () => {
      const component = object({ template: object({ pod: POD }) });
      const schema = { nodeSelector: { type: 'object' }, backup: component, main: component };
      const { describe, fixes } = placed({ main: {} }, schema);
      expect(fixes()).toEqual([expect.stringContaining('{ path: "spec.main.template.pod" }')]);
      describe({ path: 'spec.main.template.pod' });
      expect(fixes()).toEqual([]);
    });

    test('tolerations that the schema keeps under affinity are asked for, and put, there', () => {
      const affinity = object({ ...TOLERATIONS, ...AFFINITY.properties });
      const { describe, fixes } = placed({}, { affinity });
      const tolerations = 'spec.affinity.tolerations';
      expect(fixes()).toEqual([expect.stringContaining(`tolerations: "${tolerations}"`)]);
      describe({ path: 'spec', tolerations });
      expect(fixes()).toEqual([]);
    });

    test('an affinity that the schema keeps elsewhere is asked for there', () => {
      const pod = object({ ...TOLERATIONS, affinity: object({ advanced: AFFINITY }) });
      const nodeAffinity = 'spec.pod.affinity.advanced.nodeAffinity';
      const wrong = placed({ pod: {} }, { pod });
      wrong.describe({ path: 'spec.pod' });
      expect(wrong.fixes()).toEqual([expect.stringContaining(`nodeAffinity: "${nodeAffinity}"`)]);

      const right = placed({ pod: {} }, { pod });
      right.describe({ path: 'spec.pod', nodeAffinity });
      expect(right.fixes()).toEqual([]);
    });

    test('an affinity that the API server would drop stays a warning', () => {
      const { describe, fixes } = placed({}, TOLERATIONS);
      describe({ path: 'spec' });
      expect(fixes()).toEqual([expect.stringContaining('nodeSelector, yourself')]);
    });
  });

  test('an Application that kustomize builds takes no Helm values', () => {
    const { cluster, data, add } = operatorApp();
    const resource = add(KUSTOMIZED);
    Placement.of(resource).addPodFields({ path: 'spec.source.helm.valuesObject' });
    data.place(resource);
    expect(() => cluster.check()).toThrow('it has spec.source.kustomize, so it takes no Helm');
  });

  test('a second pod beside a named one is still reported', () => {
    const { cluster, data, add } = operatorApp();
    const release = add(example('HelmRelease', { 'spec.values.worker.tolerations': [] }));
    Placement.of(release).addPodFields({ path: 'spec.values' });
    data.place(release);
    expect(cluster.check().findings[0].fix).toContain('{ path: "spec.values.worker" }');
  });

  test('the hint for a resource with no containers is addPodFields', () => {
    const { app, data, add } = operatorApp();
    data.place(add(cache({ size: 3 })), { podTemplatePath: 'spec' });
    expect(() => app.synth()).toThrow('call addPodFields');
  });
});

describe('addPodFields', () => {
  const shards = () =>
    cache({ shards: [{ size: 2 }, { size: 100 }], limits: { requests: { cpu: 1 } } });

  test('places each item, and the command line reads the same pods', () => {
    const { chart, cluster, data, add } = operatorApp();
    const resource = add(shards());
    Placement.of(chart).addPodFields({
      kind: 'Cache',
      path: 'spec.shards.*.pod',
      tolerations: 'spec.shards.*.accepts',
      nodeAffinity: 'spec.shards.*.pod.nodeAffinity',
      resources: 'spec.limits',
      replicas: 'spec.shards.*.size',
    });
    data.place(chart);
    const json = resource.toJson();
    expect(json.spec.shards[0].accepts).toEqual([DATA]);
    expect(termsIn({ affinity: json.spec.shards[1].pod })).toHaveLength(1);
    expect(findingsOf(cluster)).toEqual([
      'replicas-do-not-fit shop/x (spec.shards[1].pod) on data',
    ]);
    expect(checkFiles(json)).toMatchObject({ workloadCount: 2, findings: [] });
  });

  test("judges an Application's pods in the namespace that they go to", () => {
    const { cluster, pool, add } = operatorApp();
    const application = add(example('Application', { 'metadata.namespace': 'argocd' }));
    Placement.of(application).addPodFields({ path: 'spec.source.helm.valuesObject' });
    pool('reserved', { reservedFor: ['demo'] }).place(application);
    expect(findingsOf(cluster)).toEqual([]);
  });

  test("reaches into one of an Application's sources", () => {
    const { data, add } = operatorApp();
    const application = add(example('Application', { spec: { sources: [{}, { chart: 'app' }] } }));
    Placement.of(application).addPodFields({ path: 'spec.sources.1.helm.valuesObject.server' });
    data.place(application);
    expect(application.toJson().spec.sources[1].helm.valuesObject.server.tolerations).toEqual([
      DATA,
    ]);
  });

  test.each([
    [{ helm: { values: 'a: 1' } }, 'spec.source.helm.valuesObject', /would replace the text/],
    [{}, 'spec.sources.0.helm.valuesObject', /there is no spec.sources/],
    [{}, 'spec.sources.*.helm.valuesObject', /found no custom resource/],
  ])('a source of %j is refused for %s', (source, path, message) => {
    const { app, data, add } = operatorApp();
    const application = add(example('Application', { 'spec.source': source }));
    Placement.of(application).addPodFields({ path });
    data.place(application);
    expect(() => app.synth()).toThrow(message);
  });

  const MASTER = cache({ master: { size: 9, resources: {} }, replica: {}, worker1: {} });
  const placing = (json, fields) => {
    const { data, add } = operatorApp();
    const resource = add(json);
    Placement.of(resource).addPodFields(fields);
    data.place(resource);
    return () => resource.toJson();
  };

  test.each([
    [{ path: 'spec.mastr' }, MASTER, 'no spec.mastr (did you mean "master"?)'],
    [{ path: 'spec.master', replicas: 'spec.master.sise' }, MASTER, 'did you mean "size"?'],
    [{ path: 'spec.master', resources: 'spec.master.resource' }, MASTER, '"resources"?'],
    [{ path: 'spec.master' }, example('HelmRelease'), 'begin the path with spec.values'],
    [{ path: 'spec.source.helm' }, example('Application'), 'with spec.source.helm.valuesObject'],
    [
      { path: 'spec.source.helm.valuesObject' },
      example('Application', { spec: { sources: [{ chart: 'app' }] } }),
      'did you mean "sources"?',
    ],
  ])('%j is refused where nothing would read it', (fields, json, message) => {
    expect(placing(json, fields)).toThrow(message);
  });

  test.each([[{ path: 'spec.worker2' }], [{ path: 'spec', replicas: 'spec.replicas' }]])(
    '%j is no slip for a key that is there',
    (fields) => {
      expect(JSON.stringify(placing(MASTER, fields)())).toContain('"tolerations"');
    },
  );

  test.each([
    [{ kind: 'Cache' }, /has no path/],
    [{ path: 'spec' }, /has no kind/],
    [{ kind: 'Cache', path: 'spec', replica: 'a' }, /did you mean .?replicas/],
    [{ kind: 'Cache', path: 'spec', replicas: 'spec.*.size' }, /do not match/],
    [{ kind: 'Cache', path: 'spec.__proto__' }, /not a path/],
  ])('%j is refused at the call', (fields: any, message) => {
    expect(() => Placement.of(operatorApp().chart).addPodFields(fields)).toThrow(message);
  });

  test('an annotation that cannot be read is refused', () => {
    const annotations = { 'cdk8s-placement/pod-fields': '{' };
    const broken = { ...cache({}), metadata: { name: 'c', annotations } };
    expect(refusalOf(broken)).toMatch(/pod-fields.*is not a JSON list/);
  });
});

test('exclude leaves an object out of the calls around it, and not out of the check', () => {
  const { chart, cluster, data, add } = operatorApp();
  const database = add(example('CnpgCluster'));
  const release = add(example('HelmRelease'), 'release');
  add(example('Prometheus'), 'y');
  Placement.of(database).exclude();
  Placement.of(release).exclude();
  data.place(chart);
  expect(database.toJson()).toEqual(example('CnpgCluster'));
  expect(findingsOf(cluster)).toEqual(['unschedulable shop/x on data']);
  data.place(database);
  expect(findingsOf(cluster)).toEqual([]);
});
