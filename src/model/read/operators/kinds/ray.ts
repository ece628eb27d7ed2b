import { Json, valueAt } from '../../../json';
import { splitPath } from '../../path-pattern';
import {
  Component,
  Count,
  countOr,
  Kinds,
  requesting,
  Row,
  template,
  unlessSuspended,
} from '../row';

/** What the schema gives a group that names no maximum. */
const NO_MAXIMUM = 2 ** 31 - 1;

/** The head and the workers of the cluster whose spec is at a path. */
function rayCluster(path: string, rest: Partial<Row> = {}): Row[] {
  const clusterOf = ({ object }: Component): Json => valueAt(object, splitPath(path));
  const whileRunning = (group: Component, count: Count): Count => {
    const levels = [group.spec, clusterOf(group), group.own];
    const isSuspended = levels.some(({ suspend }) => suspend === true);
    return unlessSuspended(isSuspended, count);
  };
  return [
    template(`${path}.headGroupSpec.template`, {
      ...rest,
      needsNoAnnotation: true,
      count: (head) => whileRunning(head, { replicas: 1 }),
      otherContainers: (head) => autoscalerOf(clusterOf(head)),
      labels: () => ({ 'ray.io/node-type': 'head' }),
    }),
    template(`${path}.workerGroupSpecs.*.template`, {
      ...rest,
      needsNoAnnotation: true,
      count: (group) => whileRunning(group, workerCount(group.own, clusterOf(group))),
      labels: ({ own }) => ({ 'ray.io/node-type': 'worker', 'ray.io/group': own.groupName }),
    }),
  ];
}

function autoscalerOf({ enableInTreeAutoscaling, autoscalerOptions }: Json): Json[] {
  if (enableInTreeAutoscaling !== true) return [];
  const resources = autoscalerOptions?.resources ?? requesting('500m', '512Mi');
  return [{ name: 'autoscaler', resources }];
}

function workerCount(group: Json, cluster: Json): Count {
  const hosts = countOr(group.numOfHosts, 1);
  const most = countOr(group.maxReplicas, NO_MAXIMUM);
  const wanted = Math.max(countOr(group.replicas, 0), countOr(group.minReplicas, 0));
  const scales = cluster.enableInTreeAutoscaling === true && most !== NO_MAXIMUM;
  return {
    replicas: Math.min(wanted, most) * hosts,
    maxReplicas: scales ? most * hosts : undefined,
  };
}

function headImage({ rayClusterSpec }: Json): unknown {
  return rayClusterSpec?.headGroupSpec?.template?.spec?.containers?.[0]?.image;
}

/** A template replaces KubeRay's own submitter whole, so a new one must repeat that one. */
function defaultSubmitter({ spec }: Component): Json {
  const resources = { limits: { cpu: '1', memory: '1Gi' }, ...requesting('500m', '200Mi') };
  return {
    containers: [{ name: 'ray-job-submitter', image: headImage(spec), resources }],
    restartPolicy: 'Never',
  };
}

function hasSubmitter({ spec }: Component): boolean {
  const isOwnPod = (spec.submissionMode ?? 'K8sJobMode') === 'K8sJobMode';
  return isOwnPod && Boolean(spec.submitterPodTemplate ?? headImage(spec));
}

export const RAY: Kinds = {
  'ray.io/RayCluster': rayCluster('spec'),
  'ray.io/RayService': rayCluster('spec.rayClusterConfig'),
  'ray.io/RayJob': [
    ...rayCluster('spec.rayClusterSpec', { job: true }),
    template('spec.submitterPodTemplate', {
      when: hasSubmitter,
      isRequired: false,
      seed: defaultSubmitter,
      isHelper: true,
      job: true,
      count: ({ spec }) => unlessSuspended(spec.suspend, { replicas: 1 }),
    }),
  ],
};
