import { isJson, Json, valueAt } from '../../../json';
import { Kinship } from '../../../workload';
import { Component, Kinds, Row } from '../row';

export const KAFKA = 'kafka.strimzi.io/Kafka';
export const BROKER_TEMPLATE = ['spec', 'kafka', 'template', 'pod'];

const CLUSTER_LABEL = 'strimzi.io/cluster';

/** @param suffix ends the `strimzi.io/name` label of its pods */
function strimzi(component: string, suffix: string, rest: Partial<Row> = {}): Row {
  return {
    path: `${component}.template.pod`,
    component,
    resources: `${component}.resources`,
    labels: ({ name, own }) => labelsOf(own, name, suffix),
    ...rest,
  };
}

function labelsOf(own: Json, cluster: string, suffix: string): Json {
  return {
    ...own.template?.pod?.metadata?.labels,
    [CLUSTER_LABEL]: cluster,
    'strimzi.io/name': `${cluster}-${suffix}`,
  };
}

/** Before v1, a Kafka could have brokers of its own. */
function usesNodePools({ object, own }: Component): boolean {
  const isEnabled = object.metadata?.annotations?.['strimzi.io/node-pools'] === 'enabled';
  return isEnabled || own.replicas === undefined;
}

function kafkaOf(pool: Json): string {
  return String(pool.metadata?.labels?.[CLUSTER_LABEL] ?? '');
}

function poolKinship({ object, spec }: Component): Kinship {
  const hasOwn = isJson(valueAt(spec, ['template', 'pod']));
  return { role: hasOwn ? 'declines' : 'borrows', lender: kafkaOf(object) };
}

function entityOperators({ own }: Component): Json[] {
  const present = ['topicOperator', 'userOperator', 'tlsSidecar'].filter((name) => own[name]);
  return present.map((name) => ({ name, resources: own[name].resources }));
}

export const STRIMZI: Kinds = {
  [KAFKA]: [
    strimzi('spec.kafka', 'kafka', {
      when: (kafka) => !usesNodePools(kafka),
      replicas: 'spec.kafka.replicas',
    }),
    strimzi('spec.kafka', 'kafka', {
      when: usesNodePools,
      kinship: ({ name }) => ({ role: 'lends', lender: name }),
      count: () => ({ replicas: 0 }),
      gpus: 'none',
    }),
    strimzi('spec.zookeeper', 'zookeeper', { isHelper: true, replicas: 'spec.zookeeper.replicas' }),
    strimzi('spec.entityOperator', 'entity-operator', {
      when: ({ own }) => Boolean(own.topicOperator ?? own.userOperator),
      isHelper: true,
      resources: undefined,
      otherContainers: entityOperators,
    }),
    strimzi('spec.cruiseControl', 'cruise-control', { isHelper: true }),
    strimzi('spec.kafkaExporter', 'kafka-exporter', { isHelper: true }),
  ],
  'kafka.strimzi.io/KafkaNodePool': [
    strimzi('spec', 'kafka', {
      kinship: poolKinship,
      replicas: 'spec.replicas',
      labels: ({ object, name, own }) => ({
        ...labelsOf(own, kafkaOf(object), 'kafka'),
        'strimzi.io/pool-name': name,
      }),
    }),
  ],
  'kafka.strimzi.io/KafkaConnect': [
    strimzi('spec', 'connect', { replicas: 'spec.replicas' }),
    {
      path: 'spec.template.buildPod',
      component: 'spec.build',
      resources: 'spec.build.resources',
      isHelper: true,
      job: true,
    },
  ],
};
