import { Json } from '../../../json';
import { Component, Count, countOr, flat, Kinds, mappingsIn, requesting, Row } from '../row';

/** The Prometheus operator adds it to every pod, with these requests unless its flags differ. */
const RELOADER = { name: 'config-reloader', resources: requesting('10m', '50Mi') };

function prometheusKind(container: string, rest: Partial<Row> = {}): Row {
  return flat('spec', {
    container,
    replicas: 'spec.replicas',
    otherContainers: () => [RELOADER],
    labels: ({ name, spec }) => ({
      ...spec.podMetadata?.labels,
      'app.kubernetes.io/name': container,
      'app.kubernetes.io/instance': name,
      [container]: name,
    }),
    ...rest,
  });
}

function thanosSidecar({ thanos }: Json): Json[] {
  return thanos ? [{ name: 'thanos-sidecar', resources: thanos.resources }] : [];
}

/** An autoscaler that the operator makes replaces the fixed count. */
function autoscaled(replicas: unknown, autoscaler: Json | undefined): Count {
  const maxReplicas = countOr(autoscaler?.maxReplicas, undefined);
  const fixed = countOr(replicas, 1);
  if (maxReplicas === undefined) return { replicas: fixed };
  return { replicas: countOr(autoscaler?.minReplicas, fixed), maxReplicas };
}

function victoriaMetrics(path: string, container: string, rest: Partial<Row> = {}): Row {
  return flat(path, {
    container,
    defaultResources: 'unknown',
    count: ({ own }) => autoscaled(own.replicaCount, own.hpa),
    labels: ({ name, own }) => ({
      ...own.podMetadata?.labels,
      'app.kubernetes.io/name': container,
      'app.kubernetes.io/instance': name,
    }),
    ...rest,
  });
}

function sharded(replicas: unknown, shards: unknown): Count {
  return { replicas: countOr(replicas, 1) * (countOr(shards, 1) || 1) };
}

function collectorDaemonSet({ name, spec }: Component): string | undefined {
  return spec.mode === 'daemonset' ? `${name}-collector` : undefined;
}

export const MONITORING: Kinds = {
  'monitoring.coreos.com/Prometheus': [
    prometheusKind('prometheus', {
      count: ({ spec }) => sharded(spec.replicas, spec.shards),
      otherContainers: ({ spec }) => [RELOADER, ...thanosSidecar(spec)],
    }),
  ],
  'monitoring.coreos.com/Alertmanager': [prometheusKind('alertmanager')],
  'monitoring.coreos.com/ThanosRuler': [prometheusKind('thanos-ruler')],
  'opentelemetry.io/OpenTelemetryCollector': [
    flat('spec', {
      // A sidecar runs in other pods, and the operator refuses placement fields for it.
      when: ({ spec }) => spec.mode !== 'sidecar',
      container: 'otc-container',
      otherContainers: ({ spec }) => mappingsIn(spec.additionalContainers),
      // v1alpha1 has the bounds in `spec` itself too.
      count: ({ spec }) => autoscaled(spec.replicas, { ...spec, ...spec.autoscaler }),
      daemonSet: collectorDaemonSet,
    }),
    flat('spec.targetAllocator', {
      when: ({ own }) => own.enabled === true,
      isHelper: true,
      replicas: 'spec.targetAllocator.replicas',
    }),
  ],
  'operator.victoriametrics.com/VMAgent': [
    victoriaMetrics('spec', 'vmagent', {
      count: ({ spec }) => sharded(spec.replicaCount, spec.shardCount),
      daemonSet: ({ name, spec }) => (spec.daemonSetMode === true ? `vmagent-${name}` : undefined),
    }),
  ],
  'operator.victoriametrics.com/VMCluster': [
    victoriaMetrics('spec.vmstorage', 'vmstorage'),
    victoriaMetrics('spec.vmselect', 'vmselect'),
    victoriaMetrics('spec.vminsert', 'vminsert'),
    victoriaMetrics('spec.requestsLoadBalancer.spec', 'vmauth', {
      component: 'spec.requestsLoadBalancer',
      when: ({ own }) => own.enabled === true,
      count: ({ own }) => autoscaled(own.spec?.replicaCount, own.spec?.hpa),
      labels: ({ own }) => ({ ...own.spec?.podMetadata?.labels }),
    }),
  ],
};
