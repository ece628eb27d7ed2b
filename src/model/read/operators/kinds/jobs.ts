import { Json } from '../../../json';
import {
  Component,
  Count,
  countOr,
  flat,
  Kinds,
  mappingsIn,
  Row,
  scaled,
  template,
  unlessSuspended,
} from '../row';

function job(path: string, rest: Partial<Row>): Row {
  return template(path, { job: true, needsNoAnnotation: true, ...rest });
}

function kubeflow(key: string): Row[] {
  const count = (role: Component): Count =>
    unlessSuspended(role.spec.runPolicy?.suspend, roleCount(role));
  return [job(`spec.${key}.*.template`, { count })];
}

/** An elastic job starts with its fewest workers. */
function roleCount({ own, spec, keys }: Component): Count {
  const replicas = countOr(own.replicas, 1);
  const elastic = keys[0] === 'Worker' ? spec.elasticPolicy : undefined;
  return {
    replicas: countOr(elastic?.minReplicas, replicas),
    maxReplicas: countOr(elastic?.maxReplicas, replicas),
  };
}

/** How many pods a Job with this spec runs at once. */
function parallelPods(jobSpec: Json | undefined): number {
  return Math.min(countOr(jobSpec?.parallelism, 1), countOr(jobSpec?.completions, Infinity));
}

function schedulerOf({ spec, own }: Component): unknown {
  return own.template.spec.schedulerName || spec.schedulerName || 'volcano';
}

/** Volcano's scheduler filters nodes as the default one does, so a refusal by that one holds. */
function isForVolcano(task: Component): boolean {
  return !task.own.template.spec.schedulerName && schedulerOf(task) === 'volcano';
}

const PATCHED_JOBS = 'trainingRuntimeSpec.template.spec.replicatedJobs';
const JOB_POD = 'template.spec.template.spec';

/** The job that trains, in each of Kubeflow's own runtimes. */
export const TRAINER_JOB = 'node';

/** Every patch of a TrainJob for one job of its runtime, in order. */
export function patchesFor(spec: Json, name: unknown): { job: Json; path: string }[] {
  return mappingsIn(spec.runtimePatches).flatMap((patch, patchIndex) => {
    const jobs = mappingsIn(patch.trainingRuntimeSpec?.template?.spec?.replicatedJobs);
    const located = jobs.map((each, index) => ({
      job: each,
      path: `spec.runtimePatches.${patchIndex}.${PATCHED_JOBS}.${index}.${JOB_POD}`,
    }));
    return located.filter((each) => each.job.name === name);
  });
}

/** The pod is in the runtime, and the last patch for its job has the last word. */
const TRAIN_JOB: Row = {
  path: `spec.runtimePatches.*.${PATCHED_JOBS}.*.${JOB_POD}`,
  when: ({ spec, own }) => patchesFor(spec, own.name).at(-1)?.job === own,
  inherits: ({ spec, own }) =>
    patchesFor(spec, own.name)
      .slice(0, -1)
      .map(({ path }) => path),
  merge: 'patch',
  job: true,
  container: TRAINER_JOB,
  defaultResources: 'unknown',
  resourcesAt: ({ own }) =>
    own.name === TRAINER_JOB ? 'spec.trainer.resourcesPerNode' : undefined,
  count: ({ spec, own }) => {
    const replicas = own.name === TRAINER_JOB ? countOr(spec.trainer?.numNodes, 1) : 1;
    return unlessSuspended(spec.suspend, { replicas });
  },
};

export const JOBS: Kinds = {
  'kubeflow.org/PyTorchJob': kubeflow('pytorchReplicaSpecs'),
  'kubeflow.org/TFJob': kubeflow('tfReplicaSpecs'),
  'kubeflow.org/MPIJob': kubeflow('mpiReplicaSpecs'),
  'kubeflow.org/XGBoostJob': kubeflow('xgbReplicaSpecs'),
  'kubeflow.org/PaddleJob': kubeflow('paddleReplicaSpecs'),
  'kubeflow.org/JAXJob': kubeflow('jaxReplicaSpecs'),
  'trainer.kubeflow.org/TrainJob': [TRAIN_JOB],
  'jobset.x-k8s.io/JobSet': [
    job('spec.replicatedJobs.*.template.spec.template', {
      component: 'spec.replicatedJobs.*',
      count: ({ spec, own }) => {
        const replicas = countOr(own.replicas, 1) * parallelPods(own.template.spec);
        return unlessSuspended(spec.suspend, { replicas });
      },
    }),
  ],
  'keda.sh/ScaledJob': [
    job('spec.jobTargetRef.template', {
      count: ({ spec, own }) => {
        const pods = parallelPods(own);
        const most = countOr(spec.maxReplicaCount, undefined);
        const least = Math.min(countOr(spec.minReplicaCount, 0), most ?? Infinity);
        return scaled(least * pods, (most ?? Math.max(least, 100)) * pods);
      },
    }),
  ],
  'batch.volcano.sh/Job': [
    job('spec.tasks.*.template', {
      replicas: 'spec.tasks.*.replicas',
      podSpec: (task) => ({ schedulerName: isForVolcano(task) ? '' : schedulerOf(task) }),
      unknown: (task) =>
        isForVolcano(task) ? "volcano's queues and gang scheduling were not judged" : undefined,
    }),
  ],
  'actions.github.com/AutoscalingRunnerSet': [
    template('spec.template', {
      count: ({ spec }) => scaled(countOr(spec.minRunners, 0), countOr(spec.maxRunners, undefined)),
    }),
    template('spec.listenerTemplate', {
      isRequired: false,
      // The controller merges a container of this name into its own.
      seed: () => ({ containers: [{ name: 'listener' }] }),
      isHelper: true,
    }),
  ],
  'actions.summerwind.dev/RunnerDeployment': [
    flat('spec.template.spec', {
      component: 'spec.template',
      container: 'runner',
      replicas: 'spec.replicas',
      labels: ({ own }) => ({ ...own.metadata?.labels }),
      otherContainers: ({ own: { spec } }) => {
        const hasDocker = spec?.dockerEnabled !== false && !spec?.dockerdWithinRunnerContainer;
        const docker = { name: 'docker', resources: spec?.dockerdContainerResources };
        return [...(hasDocker ? [docker] : []), ...mappingsIn(spec?.sidecarContainers)];
      },
    }),
  ],
};
