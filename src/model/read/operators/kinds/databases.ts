import { Json } from '../../../json';
import { LABEL } from '../../../well-known';
import { REQUIRED } from '../../affinity';
import { Component, countOr, flat, Kinds, mappingsIn, Row, template } from '../row';

/** CloudNativePG keeps its instances apart by a preference, unless it is told to require that. */
function cloudNativePgSpec({ name, spec }: Component): Json {
  const { affinity, topologySpreadConstraints, priorityClassName, schedulerName } = spec;
  const isRequired =
    affinity?.enablePodAntiAffinity !== false && affinity?.podAntiAffinityType === 'required';
  const apart = {
    labelSelector: { matchLabels: instanceLabels(name) },
    topologyKey: affinity?.topologyKey || LABEL.hostname,
  };
  const additional = mappingsIn(affinity?.additionalPodAntiAffinity?.[REQUIRED]);
  return {
    topologySpreadConstraints,
    priorityClassName,
    schedulerName,
    affinity: {
      podAffinity: affinity?.additionalPodAffinity,
      podAntiAffinity: { [REQUIRED]: isRequired ? [...additional, apart] : additional },
    },
  };
}

function instanceLabels(cluster: string): Json {
  return { 'cnpg.io/cluster': cluster, 'cnpg.io/podRole': 'instance' };
}

const ZALANDO: Row = flat('spec', {
  nodeAffinity: 'spec.nodeAffinity',
  defaultResources: 'unknown',
  gpus: 'none',
});

/** Zalando's pooler has no placement fields of its own, and takes those of the database. */
function zalandoPooler(title: string, isEnabled: (spec: Json) => boolean): Row {
  return {
    ...ZALANDO,
    title,
    when: ({ spec }) => isEnabled(spec),
    isHelper: true,
    isDerived: true,
    resources: 'spec.connectionPooler.resources',
    podSpec: () => ({ initContainers: [], topologySpreadConstraints: [] }),
    count: ({ spec }) => ({ replicas: countOr(spec.connectionPooler?.numberOfInstances, 2) }),
  };
}

export const DATABASES: Kinds = {
  'postgresql.cnpg.io/Cluster': [
    {
      path: 'spec.affinity',
      component: 'spec',
      nodeAffinity: 'spec.affinity.nodeAffinity',
      resources: 'spec.resources',
      container: 'postgres',
      podSpec: cloudNativePgSpec,
      labels: ({ name, spec }) => ({ ...spec.inheritedMetadata?.labels, ...instanceLabels(name) }),
      count: ({ object, spec }) => {
        const hibernates = object.metadata?.annotations?.['cnpg.io/hibernation'] === 'on';
        return { replicas: hibernates ? 0 : countOr(spec.instances, 1) };
      },
    },
  ],
  'postgresql.cnpg.io/Pooler': [
    template('spec.template', {
      isRequired: false,
      seed: () => ({ containers: [] }),
      container: 'pgbouncer',
      replicas: 'spec.instances',
      labels: ({ name }) => ({ 'cnpg.io/poolerName': name }),
    }),
  ],
  'acid.zalan.do/postgresql': [
    {
      ...ZALANDO,
      container: 'postgres',
      replicas: 'spec.numberOfInstances',
      otherContainers: ({ spec }) => mappingsIn(spec.sidecars),
    },
    zalandoPooler(
      'spec.connectionPooler',
      (spec) => spec.enableConnectionPooler ?? Boolean(spec.connectionPooler),
    ),
    zalandoPooler(
      'spec.enableReplicaConnectionPooler',
      (spec) => spec.enableReplicaConnectionPooler === true,
    ),
  ],
  'elasticsearch.k8s.elastic.co/Elasticsearch': [
    template('spec.nodeSets.*.podTemplate', {
      isRequired: false,
      container: 'elasticsearch',
      size: ({ own }) => own.resources,
      defaultResources: { limits: { memory: '2Gi' }, requests: { memory: '2Gi' } },
      replicas: 'spec.nodeSets.*.count',
      labels: ({ name, own }) => ({
        'elasticsearch.k8s.elastic.co/cluster-name': name,
        'elasticsearch.k8s.elastic.co/statefulset-name': `${name}-es-${own.name}`,
      }),
    }),
  ],
  'rabbitmq.com/RabbitmqCluster': [
    flat('spec', {
      patchedBy: 'spec.override.statefulSet.spec.template.spec',
      merge: 'patch',
      container: 'rabbitmq',
      defaultResources: {
        limits: { cpu: '2', memory: '2Gi' },
        requests: { cpu: '1', memory: '2Gi' },
      },
      count: ({ spec }) => ({
        replicas: countOr(spec.override?.statefulSet?.spec?.replicas, countOr(spec.replicas, 1)),
      }),
      labels: ({ name }) => ({ 'app.kubernetes.io/name': name }),
    }),
  ],
};
