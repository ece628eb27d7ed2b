import { Size } from 'cdk8s';
import { ClusterWideDaemonSet, Placement } from '../../../src';
import { parseQuantity } from '../../../src/model/quantity';
import { readWorkloads } from '../../../src/model/read/workload';
import { podRequests } from '../../../src/scheduling/requests';
import { findingsOf, selecting, termsIn, tolerating } from '../../support/app';
import { errorsOf, example, operatorApp, placedExample } from '../../support/operators';

const DATA = tolerating('dedicated', 'data');
const OWN = tolerating('own', 'x');
const ON_DATA = [[selecting('dedicated', 'data')]];
const GPU = { 'nvidia.com/gpu': '1' };

const placed = (name, values = {}) => placedExample(name, example(name, values)).resource.toJson();
const read = (name, values = {}) => readWorkloads(example(name, values));
const gpuPool = (pool) =>
  pool('gpu', { allocatable: { cpu: 8, memory: Size.gibibytes(32), gpus: 1 }, maxNodes: 5 });

describe('where the fields go', () => {
  test('CloudNativePG and Zalando have no affinity around the node affinity', () => {
    expect(Object.keys(placed('CnpgCluster').spec.affinity)).toEqual([
      'nodeAffinity',
      'tolerations',
    ]);
    const { spec } = placed('postgresql');
    expect([termsIn({ affinity: spec }), spec.affinity]).toEqual([ON_DATA, undefined]);
  });

  test('an absent component is never made', () => {
    expect(Object.keys(placed('Kafka').spec)).toEqual(['entityOperator', 'kafka']);
    expect(Object.keys(placed('KafkaConnect').spec.template)).toEqual(['pod']);
    expect(placed('OpenTelemetryCollector').spec.targetAllocator).toBeUndefined();
    expect(placed('VMCluster', { 'spec.vmselect': undefined }).spec.vmselect).toBeUndefined();
  });

  test("a new submitter template says all that KubeRay's own does", () => {
    expect(placed('RayJob').spec.submitterPodTemplate.spec).toMatchObject({
      restartPolicy: 'Never',
      containers: [{ name: 'ray-job-submitter', image: 'rayproject/ray:2.46.0' }],
      tolerations: [DATA],
    });
    const overHttp = placed('RayJob', { 'spec.submissionMode': 'HTTPMode' });
    expect(overHttp.spec.submitterPodTemplate).toBeUndefined();
  });

  test('a call that changes no field makes no template', () => {
    const { add } = operatorApp();
    const job = add(example('RayJob'));
    Placement.of(job).acknowledge({ rule: 'unschedulable', reason: 'it is a test' });
    expect(job.toJson().spec).toEqual(example('RayJob').spec);
  });

  test("Tekton's v1beta1 has its own paths", () => {
    const { spec } = placed('PipelineRun', {
      apiVersion: 'tekton.dev/v1beta1',
      'spec.taskRunSpecs': [{ pipelineTaskName: 'build', taskPodTemplate: { tolerations: [OWN] } }],
    });
    expect([spec.podTemplate.tolerations, spec.taskRunTemplate]).toEqual([[DATA], undefined]);
    expect(spec.taskRunSpecs[0].taskPodTemplate).toEqual({ tolerations: [OWN, DATA] });
  });

  test('a collector that is a sidecar is left alone', () => {
    const { chart, cluster, data, add } = operatorApp();
    const sidecar = example('OpenTelemetryCollector', { 'spec.mode': 'sidecar' });
    const collector = add(sidecar);
    add(example('Prometheus'), 'y');
    data.place(chart);
    expect(collector.toJson().spec).toEqual(sidecar.spec);
    expect(cluster.check()).toMatchObject({ workloadCount: 1, findings: [], unjudged: [] });
  });
});

describe('templates that combine', () => {
  test("an Argo template's own field is placed too, since it replaces the workflow's", () => {
    const { spec } = placed('Workflow', { 'spec.templates.0.tolerations': [OWN] });
    expect([spec.tolerations, spec.templates[0].tolerations]).toEqual([[DATA], [OWN, DATA]]);
    expect(spec.templates[0].affinity).toBeUndefined();
  });

  test.each([
    ['step', (call) => ({ steps: [[call]] })],
    ['task', (call) => ({ dag: { tasks: [call] } })],
  ])("an Argo %s's inline template is placed and judged", (_, holding) => {
    const findings = (cpu) => {
      const container = { image: 'app', resources: { requests: { cpu } } };
      const call = { name: 'a', inline: { container, tolerations: [OWN] } };
      const values = { 'spec.templates': [{ name: 'main', ...holding(call) }] };
      return placedExample('Workflow', example('Workflow', values)).cluster.check();
    };
    expect(findings('1')).toMatchObject({ findings: [], unjudged: [], workloadCount: 1 });
    expect(findings('64').findings).toMatchObject([{ rule: 'unschedulable' }]);
  });

  test('a parameter in a selector is not judged, and is no error', () => {
    const values = { 'spec.templates.0.nodeSelector': { disk: '{{inputs.parameters.disk}}' } };
    const { findings, unjudged } = placedExample(
      'Workflow',
      example('Workflow', values),
    ).cluster.check();
    expect([findings, unjudged[0].reasons]).toEqual([[], [expect.stringContaining('parameters')]]);
  });

  test("RabbitMQ's override gets the fields that it would hide", () => {
    const patch = 'spec.override.statefulSet.spec.template.spec';
    const { spec } = placed('RabbitmqCluster', { [patch]: { containers: [], tolerations: [OWN] } });
    expect(spec.override.statefulSet.spec.template.spec.tolerations).toEqual([OWN, DATA]);
    expect(termsIn(spec)).toEqual(ON_DATA);
  });

  test("Flink's roles repeat the common list, which they merge with by position", () => {
    const { spec } = placed('FlinkDeployment', { 'spec.podTemplate.spec.tolerations': [OWN] });
    expect(spec.taskManager.podTemplate.spec.tolerations).toEqual([OWN, DATA]);
  });

  test("Spark's tolerations add to its template's, and its affinity replaces that one", () => {
    const { affinity } = placed('Rollout').spec.template.spec;
    const template = { spec: { tolerations: [OWN], affinity: { podAffinity: {} } } };
    expect(
      placed('SparkApplication', { 'spec.driver.template': template }).spec.driver,
    ).toMatchObject({
      tolerations: [DATA],
      affinity: { ...affinity, podAffinity: {} },
    });
  });

  test('a problem is reported where it was written', () => {
    const bad = [{ key: 'a', operator: 'Maybe' }];
    const fieldOf = (name, path) => read(name, { [path]: bad })[0].problems[0].field.join('.');
    for (const [name, path] of [
      ['Workflow', 'spec.tolerations'],
      ['CnpgCluster', 'spec.affinity.tolerations'],
      ['SparkApplication', 'spec.driver.template.spec.tolerations'],
    ]) {
      expect(fieldOf(name, path)).toBe(`${path}.0`);
    }
  });
});

describe("Strimzi's node pools", () => {
  const kafka = () =>
    example('Kafka', {
      'spec.kafka.template.pod': { tolerations: [OWN], priorityClassName: 'high' },
    });

  test("a placed pool keeps its Kafka's settings, but not its placement", () => {
    const { cluster, data, pool, add } = operatorApp();
    const brokers = add(example('KafkaNodePool'), 'brokers');
    pool('spare').place(add(kafka()));
    data.place(brokers);
    const { pod } = brokers.toJson().spec.template;
    expect(pod).toMatchObject({ tolerations: [OWN, DATA], priorityClassName: 'high' });
    expect(termsIn(pod)).toEqual(ON_DATA);
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('a pool with no template is judged by that of its Kafka', () => {
    const { cluster, data, add } = operatorApp();
    const brokers = add(example('KafkaNodePool', { 'spec.replicas': 100 }), 'brokers');
    data.place(add(kafka()));
    expect(cluster.where(brokers)).toHaveLength(1);
    expect(findingsOf(cluster)).toEqual(['replicas-do-not-fit shop/brokers on data']);
  });

  test.each([
    ['nothing', () => undefined, 1],
    ['place()', (brokers, data) => data.place(brokers), 0],
    ['exclude()', (brokers) => Placement.of(brokers).exclude(), 0],
  ])('a pool with its own template, and %s, is not left behind in silence', (_, call, warnings) => {
    const { cluster, data, add } = operatorApp();
    const brokers = add(example('KafkaNodePool', { 'spec.template.pod': {} }), 'brokers');
    data.place(add(kafka()));
    call(brokers, data);
    const { findings } = cluster.check();
    expect(findings.filter(({ rule }) => rule === 'unplaced-custom-resource')).toHaveLength(
      warnings,
    );
  });

  test('a pool that gets a template without its Kafka in the app is a warning', () => {
    const { cluster, data, add } = operatorApp();
    data.place(add(example('KafkaNodePool'), 'brokers'));
    expect(cluster.check().findings).toMatchObject([{ rule: 'kafka-template-dropped' }]);
  });

  test('without its Kafka, a refusal is only a warning', () => {
    const { cluster, add } = operatorApp();
    add(example('KafkaNodePool'));
    expect(cluster.check()).toMatchObject({
      findings: [{ rule: 'unschedulable', severity: 'warning' }],
      unjudged: [{ codes: ['operator'] }],
    });
  });

  test('a v1beta2 Kafka has brokers and ZooKeeper of its own', () => {
    const values = {
      apiVersion: 'kafka.strimzi.io/v1beta2',
      'spec.kafka.replicas': 5,
      'spec.zookeeper.replicas': 3,
    };
    expect(read('Kafka', values).map(({ replicas }) => replicas)).toEqual([5, 3, 1]);
  });
});

describe('sizes and counts', () => {
  test.each([
    ['SparkApplication', {}, '896Mi'],
    ['SparkApplication', { 'spec.driver.memory': '10g' }, '14Gi'],
    ['SparkApplication', { 'spec.driver.memory': '10g', 'spec.type': 'Scala' }, '11Gi'],
    ['SparkApplication', { 'spec.driver.memoryOverhead': '512' }, '1Gi'],
    ['FlinkDeployment', {}, '2Gi'],
    ['RabbitmqCluster', { 'spec.resources': undefined }, '2Gi'],
    ['Prometheus', { 'spec.thanos.resources.requests.memory': '100Mi' }, '662Mi'],
    [
      'Prometheus',
      { 'spec.containers': [{ name: 'prometheus', resources: { requests: { memory: '1Gi' } } }] },
      '1074Mi',
    ],
  ])('a %s with %j asks for %s', (name, values, memory) => {
    expect(podRequests(read(name, values)[0].pod).get('memory')).toBe(parseQuantity(memory));
  });

  test('flat resources may hold what pod-level resources may not', () => {
    const values = { 'spec.containers': [], 'spec.resources.requests.ephemeral-storage': '1Gi' };
    expect(read('Prometheus', values)[0].problems).toEqual([]);
    const annotations = { 'cdk8s-placement/pod-templates': 'spec' };
    const unknown = {
      ...values,
      apiVersion: 'example.com/v1',
      'metadata.annotations': annotations,
    };
    expect(read('Prometheus', unknown)).toMatchObject([{ problems: [], replicas: 2 }]);
  });

  test.each([
    ['RayCluster', { 'spec.workerGroupSpecs.0.suspend': true }, 0, 2],
    ['RayCluster', { 'spec.enableInTreeAutoscaling': true }, 2, 4],
    ['JobSet', { 'spec.suspend': true }, 0, 4],
    ['ScaledJob', {}, 1, 5],
    ['OpenTelemetryCollector', { 'spec.autoscaler': { minReplicas: 3, maxReplicas: 9 } }, 3, 9],
  ])('a %s with %j has %i pods, and at most %i', (name, values, replicas, maxReplicas) => {
    expect(read(name, values).at(-1)).toMatchObject({ replicas, maxReplicas });
  });

  test.each([
    ['VirtualMachine', {}, /KubeVirt adds/],
    ['InferenceService', {}, /runtime/],
    ['VolcanoJob', {}, /volcano/],
    ['postgresql', { 'spec.resources': undefined }, /size was not judged/],
    ['TaskRun', { 'spec.taskSpec': undefined }, /defined in a Task/],
    ['Workflow', { 'spec.podSpecPatch': '{}' }, /podSpecPatch/],
  ])('a %s with %j is not called fine', (name, values, reason) => {
    const { cluster } = placedExample(name, example(name, values));
    expect(cluster.check().unjudged[0].reasons[0]).toMatch(reason);
  });

  test('CloudNativePG needs a node for each instance only when that is required', () => {
    const errors = (affinity) =>
      errorsOf(
        placedExample(
          'CnpgCluster',
          example('CnpgCluster', { 'spec.instances': 4, 'spec.affinity': affinity }),
        ).cluster,
      );
    expect(errors({})).toEqual([]);
    expect(errors({ podAntiAffinityType: 'required', enablePodAntiAffinity: false })).toEqual([]);
    expect(errors({ podAntiAffinityType: 'required' })[0].message).toContain('anti-affinity');
  });
});

describe('several pods in one object', () => {
  test.each([
    [
      'SparkApplication',
      'spec.executor',
      ({ spec }) => spec.executor.gpu,
      { name: 'nvidia.com/gpu', quantity: 1 },
    ],
    [
      'RayCluster',
      'spec.workerGroupSpecs.*',
      ({ spec }) => spec.workerGroupSpecs[0].template.spec.containers[0].resources.limits,
      GPU,
    ],
    [
      'FlinkDeployment',
      'spec.taskManager',
      ({ spec }) => spec.taskManager.podTemplate.spec.containers[0].resources.limits,
      GPU,
    ],
    [
      'Workflow',
      'spec.templates.0',
      ({ spec }) => spec.templates[0].container.resources.limits,
      GPU,
    ],
    [
      'InferenceService',
      'spec.predictor',
      ({ spec }) => spec.predictor.model.resources.limits,
      GPU,
    ],
    [
      'AutoscalingRunnerSet',
      undefined,
      ({ spec }) => spec.template.spec.containers[0].resources.limits,
      GPU,
    ],
  ])('only the pods of a %s at %s go to the GPU pool', (name, podTemplatePath, gpusOf, gpus) => {
    const { chart, cluster, data, pool, add } = operatorApp();
    const resource = add(example(name));
    data.allow(chart);
    gpuPool(pool).place(resource, { podTemplatePath, gpus: 1 });
    expect(gpusOf(resource.toJson())).toEqual(gpus);
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('a kind that takes no GPU limit says so', () => {
    const { pool, add } = operatorApp();
    const machine = add(example('VirtualMachine'));
    gpuPool(pool).place(machine, { gpus: 1 });
    expect(() => machine.toJson()).toThrow('no field of it is known to take a GPU limit');
  });

  test('findings name the pod, and a helper does not rename the main one', () => {
    expect(read('SparkApplication').map(({ template }) => template)).toEqual([
      'spec.driver',
      'spec.executor',
    ]);
    expect(read('AutoscalingRunnerSet').map(({ template }) => template)).toEqual([
      undefined,
      'spec.listenerTemplate',
    ]);
  });

  test('a wrong path lists the right ones', () => {
    const { app, data, add } = operatorApp();
    data.place(add(example('SparkApplication')), { podTemplatePath: 'spec.executors' });
    expect(() => app.synth()).toThrow('the pods here are at spec.driver and spec.executor');
  });
});

test.each([
  ['OpenTelemetryCollector', { 'spec.mode': 'daemonset' }, 'demo-collector'],
  ['VMAgent', { 'spec.daemonSetMode': true }, 'vmagent-demo'],
  ['KruiseDaemonSet', {}, 'demo'],
])('a %s with %j is an agent, which cover takes to every pool', (name, values, daemonSet) => {
  const { chart, cluster, pool, add } = operatorApp();
  pool('reserved', { reservedFor: ['team'] });
  const agent = add(example(name, values));
  ClusterWideDaemonSet.cover(agent, { cluster });
  expect(cluster.where(agent).map(({ verdict }) => verdict)).toEqual(['yes', 'yes']);
  expect(JSON.stringify(chart.toJson())).toContain(`default/${daemonSet}`);
  expect(errorsOf(cluster)).toEqual([]);
});
