/** What the incidents are made of. `$` is the name of the scene, and `app` the workload in trouble. */
import { isRefused, isRunning } from './scene';
import { nodeObject, podObject, podSpec, workloadObject } from '../../support/objects';

export interface Incident {
  readonly title: string;
  /** In order: objects to create, words for kubectl, and functions of the scene. */
  readonly cause: readonly any[];
  /** How many pods of `app` the scheduler then refuses. One unless it is given. */
  readonly pending?: number;
  /** For each fix that is a command, in order: a pattern for its summary and cautions. */
  readonly fixes: readonly string[];
  /** Done again and again once the fix is made, in place of a controller or of time. */
  readonly meanwhile?: (scene) => Promise<unknown>;
  /** How many pods of `app` run in the end, where that is not those before and those freed. */
  readonly runs?: number;
  /** How many that ran have gone by then, where that is not as many as the fix says it restarts. */
  readonly replaces?: number;
}

export const GPU = 'nvidia.com/gpu';
export const ZONE = 'topology.kubernetes.io/zone';
export const GUARDED = {
  labels: { team: 'search' },
  taints: [{ key: 'team', value: 'search', effect: 'NoSchedule' }],
};
export const OF_TEAM = { nodeSelector: { team: 'search' } };

export function node(name = 'a', options: any = {}) {
  return nodeObject(`$-${name}`, { ...options, labels: { agentpool: name, ...options.labels } });
}

export const deployment = (spec = {}, rest = {}) => workloadObject('Deployment', 'app', spec, rest);
export const statefulSet = (spec = {}, rest = {}) =>
  workloadObject('StatefulSet', 'app', spec, rest);
export const daemonSet = (spec = {}, rest = {}) => workloadObject('DaemonSet', 'app', spec, rest);
export const replicaSet = (spec = {}, rest = {}) => workloadObject('ReplicaSet', 'app', spec, rest);
export const pod = (spec = {}, name = 'app') => podObject(name, spec, { labels: { app: name } });

export function replicationController(spec) {
  const { template } = replicaSet(spec).spec;
  return object('v1', 'ReplicationController', 'app', { spec: { template } });
}

export function job(spec, rest = {}) {
  const template = {
    metadata: { labels: { app: 'app' } },
    spec: podSpec({ restartPolicy: 'Never', ...spec }),
  };
  return object('batch/v1', 'Job', 'app', { spec: { template, ...rest } });
}

export function cronJob(spec) {
  const jobTemplate = { spec: job(spec).spec };
  return object('batch/v1', 'CronJob', 'app', {
    spec: { schedule: '0 0 1 1 *', suspend: true, jobTemplate },
  });
}

export function quota(hard, scopes = {}) {
  return object('v1', 'ResourceQuota', 'compute', { spec: { hard, ...scopes } });
}

export function object(apiVersion, kind, name, rest): any {
  return { apiVersion, kind, metadata: { name }, ...rest };
}

/** A step that waits until so many pods of a workload run. */
export function running(count, app = 'app') {
  return (scene) =>
    scene.until(
      `${count} pods of ${app} to run`,
      async () => (await scene.pods(app)).filter(isRunning).length === count,
    );
}

/** A step that waits until the scheduler has refused so many pods of `app`. */
export function refused(count) {
  return (scene) =>
    scene.until(
      `${count} pods to be refused`,
      async () => (await scene.pods()).filter(isRefused).length === count,
    );
}
