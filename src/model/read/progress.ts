import { Field } from './field';
import { readTime } from './metadata';
import { CreationFailure, Progress } from '../workload';

type Counts = Omit<Progress, 'failure' | 'uid'>;

/** With any of these conditions, a Job starts no more pods. */
const JOB_ENDINGS = ['Complete', 'Failed', 'SuccessCriteriaMet', 'FailureTarget'];

/** What the controller of a built-in workload that was read from a cluster reports. */
export function readProgress(root: Field, replicas: number): Progress | undefined {
  if (!root.get('status').isSet) return undefined;
  const failure = conditionsOf(root).find(isCreationFailure);
  return {
    ...readCounts(root, replicas),
    failure: failure && readFailure(failure),
    uid: root.get('metadata').get('uid').string(),
  };
}

function conditionsOf(root: Field): readonly Field[] {
  return root.get('status').get('conditions').items();
}

function isCreationFailure(condition: Field): boolean {
  const reason = condition.get('reason').value;
  if (reason === 'ReplicaSetCreateError') return true;
  return holds(condition, 'ReplicaFailure') && reason !== 'FailedDelete';
}

function readFailure(condition: Field): CreationFailure | undefined {
  const type = condition.get('type').string();
  const message = condition.get('message').string() ?? condition.get('reason').string();
  return type === undefined || message === undefined ? undefined : { type, message };
}

function holds(condition: Field, type: string): boolean {
  return condition.get('type').value === type && condition.get('status').value === 'True';
}

function readCounts(root: Field, replicas: number): Counts {
  const spec = root.get('spec');
  const status = root.get('status');
  const count = (key: string): number => status.get(key).integer() ?? 0;
  const isBeingDeleted = root.get('metadata').get('deletionTimestamp').isSet;
  if (isBeingDeleted || spec.get('suspend').value === true) return { wanted: 0, present: 0 };

  switch (root.get('kind').value) {
    case 'DaemonSet': {
      const wanted = count('desiredNumberScheduled');
      const surge = spec.at(['updateStrategy', 'rollingUpdate', 'maxSurge']).value;
      const maySurge = Number.parseInt(String(surge), 10) > 0;
      const isSurging = maySurge && count('updatedNumberScheduled') < wanted;
      return { wanted, present: count('currentNumberScheduled'), isSurging };
    }
    case 'Job': {
      // After a failure, its controller waits up to six minutes before it tries again.
      const mayPause = count('failed') + count('terminating') > 0;
      const replacesLate = spec.get('podReplacementPolicy').value === 'Failed';
      const awaitsEnding = replacesLate && count('terminating') > 0;
      return { wanted: podsOfJob(root), present: count('active'), mayPause, awaitsEnding };
    }
    case 'CronJob':
      return { wanted: 0, present: 0, lastRun: readTime(status.get('lastScheduleTime')) ?? 0 };
    case 'StatefulSet': {
      const isOrdered = spec.get('podManagementPolicy').value !== 'Parallel';
      const awaitsReadiness = isOrdered && count('readyReplicas') < count('replicas');
      return { wanted: replicas, present: count('replicas'), awaitsReadiness };
    }
    default:
      return { wanted: replicas, present: count('replicas') };
  }
}

/** How many pods a Job's controller wants to be running now. */
function podsOfJob(root: Field): number {
  const isEnding = (condition: Field): boolean => JOB_ENDINGS.some((end) => holds(condition, end));
  if (conditionsOf(root).some(isEnding)) return 0;

  const parallelism = root.get('spec').get('parallelism').integer() ?? 1;
  const completions = root.get('spec').get('completions').integer();
  const status = root.get('status');
  const justEnded = status.get('uncountedTerminatedPods').get('succeeded').items().length;
  const succeeded = (status.get('succeeded').integer() ?? 0) + justEnded;
  // With no count of completions, the first success ends the work.
  if (completions === undefined) return succeeded > 0 ? 0 : parallelism;
  return Math.max(0, Math.min(parallelism, completions - succeeded));
}
