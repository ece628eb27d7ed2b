import * as fs from 'node:fs';
import * as path from 'node:path';
import { ApiObject, Size } from 'cdk8s';
import { load } from 'js-yaml';
import { newApp } from './app';
import { DedicatedNodePool, Placement } from '../../src';
import { splitPath } from '../../src/model/read/path-pattern';

const EXAMPLES: any = load(
  fs.readFileSync(path.join(__dirname, '../fixtures/operators.yaml'), 'utf8'),
);

export const EXAMPLE_NAMES = Object.keys(EXAMPLES);

/** A copy of an object, with values set at dotted paths. */
export function edited(object, values = {}) {
  const copy = JSON.parse(JSON.stringify(object));
  for (const [where, value] of Object.entries(values)) {
    const steps = splitPath(where);
    const parent = steps.slice(0, -1).reduce((json, step) => (json[step] ??= {}), copy);
    parent[steps.at(-1)] = value;
  }
  return copy;
}

export function example(name, values = {}) {
  return edited(EXAMPLES[name], values);
}

/** An app in which every pool is tainted, so that a pod which was not placed fails the check. */
export function operatorApp() {
  const made = newApp();
  const { chart, cluster } = made;
  const size = { cpu: 4, memory: Size.gibibytes(16) };
  const pool = (id, props = {}) =>
    new DedicatedNodePool(chart, id, { cluster, allocatable: size, maxNodes: 3, ...props });
  const add = (object, id = 'x') => new ApiObject(chart, id, object);
  return { ...made, data: pool('data'), pool, add };
}

const TRAINER = { template: { spec: { replicatedJobs: [{ name: 'node' }] } } };

function valuesAt(base) {
  return { path: base, resources: `${base}.resources`, replicas: `${base}.replicaCount` };
}

const VALUES = {
  HelmRelease: valuesAt('spec.values'),
  Application: valuesAt('spec.source.helm.valuesObject'),
};

/** An example in a placed chart, with what the warning asks for where its pods are elsewhere. */
export function placedExample(name, object) {
  const made = operatorApp();
  const patches = [{ manager: 'example.com/placement', trainingRuntimeSpec: TRAINER }];
  const resource = made.add(
    name === 'TrainJob' ? edited(object, { 'spec.runtimePatches': patches }) : object,
  );
  if (VALUES[name]) Placement.of(resource).addPodFields(VALUES[name]);
  made.data.place(made.chart);
  return { ...made, resource };
}

/** A copy in which every list of tolerations is for another pool. */
export function withWrongTolerations(object) {
  const wrong = [{ key: 'dedicated', operator: 'Equal', value: 'other', effect: 'NoSchedule' }];
  return JSON.parse(
    JSON.stringify(object, (key, value) => (key === 'tolerations' ? wrong : value)),
  );
}

/** The finding for that. As for any DaemonSet, a pool that an agent misses is a warning. */
export function refusalOf(name) {
  if (name === 'KruiseDaemonSet') return { rule: 'daemonset-misses-pool', severity: 'warning' };
  return { rule: 'unschedulable', severity: 'error' };
}

/** What makes each example that has a count ask for 100 pods of one kind. */
export const HUNDRED_PODS = {
  Alertmanager: { 'spec.replicas': 100 },
  Application: { 'spec.source.helm.valuesObject.replicaCount': 100 },
  AutoscalingRunnerSet: { 'spec.minRunners': 100, 'spec.maxRunners': 100 },
  CloneSet: { 'spec.replicas': 100 },
  CnpgCluster: { 'spec.instances': 100 },
  Elasticsearch: { 'spec.nodeSets.0.count': 100 },
  FlinkDeployment: { 'spec.taskManager.replicas': 100 },
  HelmRelease: { 'spec.values.replicaCount': 100 },
  InferenceService: { 'spec.predictor.minReplicas': 100 },
  JobSet: { 'spec.replicatedJobs.0.replicas': 50 },
  KafkaConnect: { 'spec.replicas': 100 },
  KafkaNodePool: { 'spec.replicas': 100 },
  KnativeService: {
    'spec.template.metadata.annotations': { 'autoscaling.knative.dev/min-scale': '100' },
  },
  LeaderWorkerSet: { 'spec.replicas': 25, 'spec.leaderWorkerTemplate.size': 4 },
  OpenTelemetryCollector: { 'spec.replicas': 100 },
  Pooler: { 'spec.instances': 100 },
  Prometheus: { 'spec.shards': 50 },
  PyTorchJob: { 'spec.pytorchReplicaSpecs.Worker.replicas': 100 },
  RabbitmqCluster: { 'spec.replicas': 100 },
  RayCluster: { 'spec.workerGroupSpecs.0.numOfHosts': 50 },
  RayJob: { 'spec.rayClusterSpec.workerGroupSpecs.0.numOfHosts': 50 },
  Rollout: { 'spec.replicas': 100 },
  RunnerDeployment: { 'spec.replicas': 100 },
  ScaledJob: { 'spec.minReplicaCount': 100, 'spec.maxReplicaCount': 100 },
  SparkApplication: { 'spec.executor.instances': 100 },
  ThanosRuler: { 'spec.replicas': 100 },
  TrainJob: { 'spec.trainer.numNodes': 100 },
  VMAgent: { 'spec.replicaCount': 4, 'spec.shardCount': 25 },
  VMCluster: { 'spec.vmstorage.replicaCount': 100 },
  VolcanoJob: { 'spec.tasks.0.replicas': 100 },
  postgresql: { 'spec.numberOfInstances': 100 },
};

export function errorsOf(cluster) {
  return cluster.check().findings.filter(({ severity }) => severity === 'error');
}
