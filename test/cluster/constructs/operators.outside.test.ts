import * as fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { load } from 'js-yaml';
import { objectsOf } from './nodes-from-config';
import { checkView } from '../../../src/cli/check-view';
import { schemaMappings } from '../../../src/model/read/operators/crd-schema';
import { synthExample } from '../../support/examples';
import { declared, poolsFile, viewOf } from '../../support/input';
import {
  edited,
  EXAMPLE_NAMES,
  HUNDRED_PODS,
  placedExample,
  refusalOf,
  withWrongTolerations,
} from '../../support/operators';
import { outsideFile } from '../../support/tools';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

// The licences of these two CRDs keep them out of the outside files.
const WITH_SCHEMA = EXAMPLE_NAMES.filter(
  (name) => !['Elasticsearch', 'RabbitmqCluster'].includes(name),
);

const exampleOf = (name) =>
  load(fs.readFileSync(outsideFile('data', 'operators', `${name}.yaml`), 'utf8'));
const placed = (name, values = {}) =>
  placedExample(name, edited(exampleOf(name), values)).resource.toJson();

function crdOf(name) {
  const file = outsideFile('schemas', 'operators', `${name}.json.gz`);
  const crd = JSON.parse(gunzipSync(fs.readFileSync(file)).toString());
  // Its webhook is in the operator, which does not run here.
  delete crd.spec.conversion;
  return crd;
}

describe("on the real API server, with each operator's CRD", () => {
  let plane;
  const plurals = new Map();

  beforeAll(async () => {
    plane = await ControlPlane.start();
    const install = async (name) => {
      const { spec } = await plane.api.create(crdOf(name));
      plurals.set(name, spec.names.plural);
    };
    // These CRDs are large, and more at once make a busy server time out.
    await inParallel(WITH_SCHEMA, install, 3);
  }, 300_000);
  afterAll(() => plane?.stop());

  /** It waits for the kind to be served. */
  const stored = (name, object) => {
    const path = `/apis/${object.apiVersion}/namespaces/default/${plurals.get(name)}`;
    const create = () =>
      plane.api
        .request('POST', `${path}?dryRun=All&fieldValidation=Strict`, object)
        .catch((error) => {
          if (error.status === 404) return undefined;
          return { refused: error.message };
        });
    return until(`${name} to be served`, create);
  };

  test.each([
    ...WITH_SCHEMA.map((name): [string, object] => [name, {}]),
    ['Pooler', { 'spec.template': undefined }],
    ['Kafka', { 'spec.cruiseControl': {}, 'spec.kafkaExporter': {} }],
    ['KafkaConnect', { 'spec.build': { output: { type: 'docker', image: 'a' }, plugins: [] } }],
    [
      'OpenTelemetryCollector',
      { 'spec.mode': 'statefulset', 'spec.targetAllocator.enabled': true },
    ],
    ['VMCluster', { 'spec.requestsLoadBalancer.enabled': true }],
    ['Workflow', { 'spec.templates.0.tolerations': [{ key: 'a', operator: 'Exists' }] }],
  ])('a placed %s with %j is accepted, and nothing is pruned', async (name, values) => {
    const object = placed(name, values);
    expect(JSON.stringify(object)).toContain('"tolerations"');
    const answer = await stored(name, object);
    expect(answer.refused).toBeUndefined();
    expect(answer.spec).toMatchObject(object.spec);
  });

  // With no conversion webhook, only the storage version keeps its fields. So it gets its own CRD.
  test("a placed PipelineRun of Tekton's v1beta1 is accepted, and nothing is pruned", async () => {
    const { versions } = crdOf('PipelineRun').spec;
    const old = { ...versions.find(({ name }) => name === 'v1beta1'), storage: true };
    await plane.api.create(
      edited(crdOf('PipelineRun'), {
        metadata: { name: 'oldruns.tekton.dev' },
        'spec.names': { kind: 'OldRun', plural: 'oldruns' },
        'spec.versions': [old],
      }),
    );
    plurals.set('OldRun', 'oldruns');
    const taskRunSpecs = [
      { pipelineTaskName: 'a', taskPodTemplate: { tolerations: [{ key: 'a' }] } },
    ];
    const spec = { pipelineRef: { name: 'build' }, taskRunSpecs };
    const object = placed('PipelineRun', { apiVersion: 'tekton.dev/v1beta1', spec });
    expect(object.spec.taskRunSpecs[0].taskPodTemplate.tolerations).toHaveLength(2);
    expect((await stored('OldRun', { ...object, kind: 'OldRun' })).spec).toMatchObject(object.spec);
  });

  test('each resource of our example is accepted, and nothing is pruned', async () => {
    const objects = objectsOf(synthExample('operators'));
    expect(objects).toHaveLength(4);
    for (const object of objects) {
      const answer = await stored(object.kind === 'Cluster' ? 'CnpgCluster' : object.kind, object);
      expect(answer.refused).toBeUndefined();
      expect(answer.spec).toMatchObject(object.spec);
    }
  });

  test('a field in the wrong place is refused', async () => {
    const object = edited(exampleOf('CnpgCluster'), { 'spec.tolerations': [] });
    expect((await stored('CnpgCluster', object)).refused).toContain('unknown field');
  });
});

describe('the check of the files', () => {
  const pool = declared('data', { allocatable: { cpu: '4', memory: '16Gi' }, maxNodes: 3 });
  const findingsOf = (object) =>
    checkView(viewOf({ 'pools.json': poolsFile([pool]), 'in.json': object })).findings;
  const errorsOf = (object) => findingsOf(object).filter(({ severity }) => severity === 'error');

  test.each(EXAMPLE_NAMES)('passes a placed %s, and not with a wrong toleration', (name) => {
    const object = placed(name);
    expect(errorsOf(object)).toEqual([]);
    const wrong = withWrongTolerations(object);
    expect(findingsOf(wrong)).toContainEqual(expect.objectContaining(refusalOf(name)));
  });

  test.each(Object.keys(HUNDRED_PODS))('counts 100 pods of a %s', (name) => {
    const messages = errorsOf(placed(name, HUNDRED_PODS[name])).map(({ message }) => message);
    expect(messages).toContainEqual(expect.stringContaining('wants 100 replicas'));
  });
});

test.each(['Prometheus', 'CnpgCluster', 'Kafka', 'PipelineRun'])(
  'the CRD of a %s would give it away under another name',
  (name) => {
    const [, [first]] = schemaMappings(edited(crdOf(name), { 'spec.names.kind': 'Other' }));
    expect(['tolerations', 'affinity']).toContain(first.key);
    expect(first.nodeAffinity).toEqual(['affinity', 'nodeAffinity']);
  },
);
