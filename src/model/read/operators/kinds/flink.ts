import { Json } from '../../../json';
import { jvmBytes } from '../jvm-memory';
import { Component, Count, countOr, Kinds, Row, scaled, template, unlessSuspended } from '../row';

type Role = 'jobManager' | 'taskManager';

/** Both roles run, even if the object says nothing of one. */
function flinkRole(role: Role, count: (component: Component) => Count): Row {
  return template(`spec.${role}.podTemplate`, {
    component: 'spec',
    title: `spec.${role}`,
    isRequired: false,
    inherits: () => ['spec.podTemplate.spec'],
    merge: 'by-position',
    container: 'flink-main-container',
    size: ({ spec }) => sizeOf(spec[role]),
    labels: ({ name, spec }) => ({
      ...spec.podTemplate?.metadata?.labels,
      app: name,
      component: role.toLowerCase(),
    }),
    count: (component) =>
      unlessSuspended(component.spec.job?.state === 'suspended', count(component)),
    unknown: ({ spec }) =>
      sizeOf(spec[role])?.requests?.memory === undefined
        ? "its memory comes from Flink's configuration, and was not judged"
        : undefined,
  });
}

function sizeOf(role: Json | undefined): Json | undefined {
  if (role?.resources) return role.resources;
  if (!role?.resource) return undefined;
  const { cpu, memory, ephemeralStorage } = role.resource;
  const amounts = { cpu, memory: jvmBytes(memory, 1), 'ephemeral-storage': ephemeralStorage };
  const requests = Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount));
  // Flink replaces the limits of a template too.
  return { requests, limits: requests };
}

/** A session cluster starts task managers only for the jobs that it is given. */
function taskManagerCount({ spec }: Component): Count {
  const replicas = countOr(spec.taskManager?.replicas, undefined);
  if (replicas !== undefined) return { replicas };
  if (!spec.job) return scaled(0, undefined);
  const settings = spec.flinkConfiguration;
  const slots =
    settings?.['taskmanager.numberOfTaskSlots'] ?? settings?.taskmanager?.numberOfTaskSlots;
  const parallelism =
    countOr(spec.job.parallelism, 0) || countOr(settings?.['parallelism.default'], 1);
  return { replicas: Math.ceil(parallelism / (countOr(slots, 1) || 1)) };
}

export const FLINK: Kinds = {
  'flink.apache.org/FlinkDeployment': [
    flinkRole('jobManager', ({ spec }) => ({ replicas: countOr(spec.jobManager?.replicas, 1) })),
    flinkRole('taskManager', taskManagerCount),
  ],
};
