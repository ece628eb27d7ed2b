import { isJson, Json } from '../json';
import { Progress } from '../workload';

/** What the controller of a built-in workload that was read from a cluster reports. */
export function readProgress(object: Json, replicas: number): Progress | undefined {
  const { status } = object;
  if (!isJson(status)) return undefined;
  const conditions: unknown[] = Array.isArray(status.conditions) ? status.conditions : [];
  const failure = conditions.filter(isJson).find(isCreationFailure);
  return {
    pods: podsState(object, replicas),
    failure: failure && String(failure.message ?? failure.reason),
  };
}

function isCreationFailure({ type, status, reason }: Json): boolean {
  return type === 'ReplicaFailure' && status === 'True' && reason !== 'FailedDelete';
}

function podsState(object: Json, replicas: number): Progress['pods'] {
  const { current, desired } = podCounts(object, replicas);
  if (current > 0) return 'some';
  return desired > 0 ? 'lacking' : 'unwanted';
}

function podCounts(
  { kind, spec, status }: Json,
  replicas: number,
): { current: number; desired: number } {
  switch (kind) {
    case 'DaemonSet':
      return { current: status.currentNumberScheduled, desired: status.desiredNumberScheduled };
    case 'Job': {
      const awaitsFirstPod = !spec?.suspend && !status.failed && !status.succeeded;
      return { current: status.active, desired: awaitsFirstPod ? replicas : 0 };
    }
    case 'CronJob':
      return { current: status.replicas, desired: 0 };
    default:
      return { current: status.replicas, desired: replicas };
  }
}
