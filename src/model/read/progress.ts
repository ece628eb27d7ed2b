import { isJson, Json } from '../json';
import { Progress } from '../workload';

/** What the controller of a built-in workload that was read from a cluster reports. */
export function readProgress({ kind, spec, status }: Json, replicas: number): Progress | undefined {
  if (!isJson(status)) return undefined;
  const conditions: Json[] = Array.isArray(status.conditions)
    ? status.conditions.filter(isJson)
    : [];
  const failure = conditions.find(
    (each) =>
      each.type === 'ReplicaFailure' && each.status === 'True' && each.reason !== 'FailedDelete',
  );
  const [made, wanted] =
    kind === 'DaemonSet'
      ? [status.currentNumberScheduled, status.desiredNumberScheduled]
      : kind === 'Job'
        ? [status.active, spec?.suspend || status.failed || status.succeeded ? 0 : replicas]
        : [status.replicas, kind === 'CronJob' ? 0 : replicas];
  return {
    pods: made > 0 ? 'some' : wanted > 0 ? 'lacking' : 'unwanted',
    failure: failure && String(failure.message ?? failure.reason),
  };
}
