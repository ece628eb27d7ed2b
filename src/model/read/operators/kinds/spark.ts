import { isJson, Json } from '../../../json';
import { jvmBytes, MEBIBYTE } from '../jvm-memory';
import { Component, Count, countOr, Kinds, mappingsIn, Row, unlessSuspended } from '../row';

type Role = 'driver' | 'executor';

const LEAST_OVERHEAD = 384;
const SETS_SIZE = /\.offHeap\.size$|\.pyspark\.memory$|\.resource\.|\.minMemoryOverhead$/;
const SETS_PLACEMENT = /\.node\.selector\.|\.podTemplateFile$/;

function sparkRole(role: Role, count: (component: Component) => Count): Row {
  return {
    path: `spec.${role}`,
    component: `spec.${role}`,
    inherits: () => [`spec.${role}.template.spec`, 'spec'],
    merge: 'append',
    job: true,
    gpus: 'field',
    container: `spark-kubernetes-${role}`,
    size: (component) => sizeOf(role, component),
    otherContainers: ({ own }) => mappingsIn(own.sidecars),
    podSpec: ({ spec }) => ({ schedulerName: spec.batchScheduler }),
    labels: ({ name, own }) => ({
      ...own.template?.metadata?.labels,
      ...own.labels,
      'spark-role': role,
      'sparkoperator.k8s.io/app-name': name,
    }),
    count: (component) => unlessSuspended(component.spec.suspend, count(component)),
    unknown: (component) => {
      const isRead = mebibytesOf(role, component) !== undefined;
      return isRead ? settingIn(component, SETS_SIZE) : 'its memory is not a size such as 512m';
    },
    unseen: (component) => settingIn(component, SETS_PLACEMENT),
  };
}

function settingsOf({ spec }: Component): Json {
  return isJson(spec.sparkConf) ? spec.sparkConf : {};
}

function settingIn(component: Component, pattern: RegExp): string | undefined {
  const key = Object.keys(settingsOf(component)).find((each) => pattern.test(each));
  return key && `${key} in its sparkConf changes the pod, and was not judged`;
}

function sizeOf(role: Role, component: Component): Json {
  const { coreRequest, cores, gpu } = component.own;
  const settings = settingsOf(component);
  const request = coreRequest ?? settings[`spark.kubernetes.${role}.request.cores`];
  const cpu = request ?? cores ?? settings[`spark.${role}.cores`] ?? 1;
  const mebibytes = mebibytesOf(role, component);
  return {
    requests: { cpu, ...(mebibytes !== undefined && { memory: `${mebibytes}Mi` }) },
    limits: gpu?.name ? { [gpu.name]: gpu.quantity } : {},
  };
}

/** The heap and the overhead, which Spark adds up for the pod's request. */
function mebibytesOf(role: Role, component: Component): number | undefined {
  const { own, spec } = component;
  const settings = settingsOf(component);
  const heap = wholeMebibytes(own.memory ?? settings[`spark.${role}.memory`] ?? '1g');
  if (heap === undefined) return undefined;

  const given = own.memoryOverhead ?? settings[`spark.${role}.memoryOverhead`];
  const factor =
    settings[`spark.${role}.memoryOverheadFactor`] ??
    spec.memoryOverheadFactor ??
    settings['spark.kubernetes.memoryOverheadFactor'] ??
    (spec.type === 'Python' || spec.type === 'R' ? 0.4 : 0.1);
  const byFactor = Math.max(Math.floor(heap * Number(factor)), LEAST_OVERHEAD);
  const overhead = given === undefined ? byFactor : wholeMebibytes(given);
  return Number.isFinite(overhead) ? heap + overhead! : undefined;
}

function wholeMebibytes(size: unknown): number | undefined {
  const bytes = jvmBytes(size, MEBIBYTE);
  return bytes === undefined ? undefined : Math.floor(bytes / MEBIBYTE);
}

function executorCount(component: Component): Count {
  const { own, spec } = component;
  const instances = own.instances ?? settingsOf(component)['spark.executor.instances'];
  if (spec.dynamicAllocation?.enabled !== true) return { replicas: countOr(instances, 1) };
  const { initialExecutors, minExecutors, maxExecutors } = spec.dynamicAllocation;
  const starts = [instances, initialExecutors, minExecutors].map((each) => countOr(each, 1));
  return { replicas: Math.max(...starts), maxReplicas: countOr(maxExecutors, undefined) };
}

export const SPARK: Kinds = {
  'sparkoperator.k8s.io/SparkApplication': [
    sparkRole('driver', () => ({ replicas: 1 })),
    sparkRole('executor', executorCount),
  ],
};
