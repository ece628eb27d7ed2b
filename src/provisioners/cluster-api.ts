import { createHash } from 'node:crypto';
import { Draft, Format, unlessEmpty } from './format';
import { KubeadmApiVersion, nodeRegistration } from './kubeadm';
import { checked, OBJECT_NAME, required, SIZED_POOL, TEXT, textLike } from './option-checks';
import { ClusterNameOptions, SizedPoolOptions } from './options';
import { kubeletLabelFaults } from './platforms/kubelet';
import { clusterObjectFaults, nameFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { sized, SizedPool, sizeFaults } from './sizing';
import { labelWords, taintWords } from './spelling';
import { notWritten } from './unsupported';
import { fingerprint, isJson, Json } from '../model/json';
import { isInDomain } from '../model/names';
import { Fault } from '../model/problem';
import { list } from '../model/text';
import { LABEL } from '../model/well-known';

/**
 * Options of Cluster API. `overrides` has two keys, `machineDeployment` and
 * `kubeadmConfigTemplate`, each merged into that object.
 */
export interface ClusterApiOptions extends SizedPoolOptions, ClusterNameOptions {
  /** The nodes' Kubernetes version, such as `v1.34.0`. */
  readonly kubernetesVersion: string;

  /** The kind of your infrastructure provider's machine template, such as `AWSMachineTemplate`. */
  readonly machineTemplateKind: string;

  /**
   * The name of your machine template, which holds the instance type and the image. It is referred
   * to, not emitted.
   * @default - `<clusterName>-<platformName>`, so one for each pool
   */
  readonly machineTemplateName?: string;
}

const PARTS = ['machineDeployment', 'kubeadmConfigTemplate'];
const SIZE = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-';
const CAPACITY = 'capacity.cluster-autoscaler.kubernetes.io/';
const CAPACITY_NAMES = {
  cpu: 'cpu',
  memory: 'memory',
  'ephemeral-storage': 'ephemeral-disk',
  pods: 'maxPods',
};

export function clusterApi(given: ClusterApiOptions): Format {
  const options = checked('clusterApi', given, {
    ...SIZED_POOL,
    clusterName: TEXT,
    kubernetesVersion: required(
      textLike('a version such as "v1.34.0"', (text) =>
        /^v\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(text),
      ),
    ),
    machineTemplateKind: required(
      textLike('a kind such as "AWSMachineTemplate"', (text) =>
        /^[A-Z][A-Za-z0-9]{0,54}Template$/.test(text),
      ),
    ),
    machineTemplateName: OBJECT_NAME,
  });
  return {
    platform: Platform.SELF_MANAGED,
    options,
    faults: (pool) => faults(pool, options),
    draft: (pool) => draft(sized(pool, options), options),
  };
}

/** Cluster API copies these labels from a Machine to its Node, which the kubelet could not set. */
function isSynced(key: string): boolean {
  return (
    key.startsWith('node-role.kubernetes.io/') || isInDomain(key, 'node-restriction.kubernetes.io')
  );
}

function* faults(pool: PoolSpec, options: ClusterApiOptions): Iterable<Fault> {
  const { clusterName } = sized(pool, options);
  yield* clusterObjectFaults('Cluster', clusterName);
  // The MachineDeployment's name, which begins with the cluster's, becomes a label value.
  const room = Math.max(62 - clusterName.length, 0);
  yield* nameFaults(
    'Cluster API',
    pool,
    new RegExp(`^(?=.{0,${room}}$)[a-z0-9]+((-+|\\.)[a-z0-9]+)*$`),
    `at most ${room} lower-case letters, digits, "-" or ".", after this cluster's name`,
  );
  yield* sizeFaults('Cluster API', pool, options);
  if (pool.zones.length > 1) {
    yield {
      message: `a MachineDeployment has one failure domain, but zones has ${list(pool.zones)}`,
      fix: 'declare a pool for each zone',
    };
  }
  yield* kubeletLabelFaults(Object.keys(pool.labels).filter((key) => !isSynced(key)));
  for (const [key, value] of [options.overrides ?? {}, pool.overrides].flatMap((overrides) =>
    Object.entries(overrides),
  )) {
    if (!PARTS.includes(key) || !(isJson(value) || value === undefined)) {
      yield {
        message: `overrides.${key} is not a map of fields for one of the two objects`,
        fix: `put the fields under ${list(PARTS, 'or')}`,
      };
    }
  }
}

function draft(pool: SizedPool, options: ClusterApiOptions): Draft {
  const name = `${pool.clusterName}-${pool.platformName}`;
  const machineTemplate = options.machineTemplateName ?? name;
  const labelsWhere = (synced: boolean): Record<string, string> =>
    Object.fromEntries(Object.entries(pool.labels).filter(([key]) => isSynced(key) === synced));
  const path = 'kubeadmConfigTemplate.spec.template.spec.joinConfiguration.nodeRegistration';
  const { fields, guards, sharedList } = nodeRegistration(
    { ...pool, labels: labelsWhere(false) },
    path,
    KubeadmApiVersion.V1BETA4,
  );
  const selector = {
    'cluster.x-k8s.io/cluster-name': pool.clusterName,
    'cluster.x-k8s.io/deployment-name': name,
  };
  const fixed = pool.minNodes === pool.maxNodes;
  const bare = Object.values(fields).every((field) => field === undefined);
  return {
    config: {
      kubeadmConfigTemplate: {
        apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta2',
        kind: 'KubeadmConfigTemplate',
        metadata: { name },
        // The CRD refuses an empty map, so a pool with nothing to register states kubeadm's
        // default.
        spec: {
          template: {
            spec: {
              joinConfiguration: {
                nodeRegistration: bare ? { imagePullPolicy: 'IfNotPresent' } : fields,
              },
            },
          },
        },
      },
      machineDeployment: {
        apiVersion: 'cluster.x-k8s.io/v1beta2',
        kind: 'MachineDeployment',
        metadata: { name, annotations: fixed ? undefined : autoscalerAnnotations(pool) },
        spec: {
          clusterName: pool.clusterName,
          replicas: fixed ? pool.minNodes : undefined,
          selector: { matchLabels: selector },
          template: {
            metadata: { labels: { ...selector, ...labelsWhere(true) } },
            spec: {
              clusterName: pool.clusterName,
              version: options.kubernetesVersion,
              failureDomain: pool.zones[0],
              bootstrap: {
                configRef: {
                  apiGroup: 'bootstrap.cluster.x-k8s.io',
                  kind: 'KubeadmConfigTemplate',
                  name,
                },
              },
              infrastructureRef: {
                apiGroup: 'infrastructure.cluster.x-k8s.io',
                kind: options.machineTemplateKind,
                name: machineTemplate,
              },
            },
          },
        },
      },
    },
    guards: {
      ...guards,
      'kubeadmConfigTemplate.metadata.name': 'platformName',
      'machineDeployment.spec.replicas': 'minNodes and maxNodes',
      'machineDeployment.spec.template.metadata.labels': 'labels',
      'machineDeployment.spec.template.spec.taints': 'taints',
      'machineDeployment.spec.template.spec.failureDomain': 'zones',
      'machineDeployment.spec.template.spec.bootstrap': 'overrides.kubeadmConfigTemplate',
      [`machineDeployment.metadata.annotations[${SIZE}min-size]`]: 'minNodes',
      [`machineDeployment.metadata.annotations[${SIZE}max-size]`]: 'maxNodes',
      [`machineDeployment.metadata.annotations[${CAPACITY}labels]`]: 'labels',
      [`machineDeployment.metadata.annotations[${CAPACITY}taints]`]: 'taints',
    },
    sharedList,
    output: (config) => ({
      objects: withHashedName(config.kubeadmConfigTemplate, config.machineDeployment),
      unsupported: notWritten(
        pool,
        ['instanceTypes', 'spot', 'gpuType'],
        `it belongs in your ${options.machineTemplateKind} ${machineTemplate}`,
      ),
      maxNodes: pool.maxNodes,
    }),
  };
}

/** Editing a template rolls nothing out, but pointing at a new one does. */
function withHashedName(template: Json, deployment: Json): Json[] {
  template.metadata.name += `-${createHash('sha256').update(fingerprint(template.spec)).digest('hex').slice(0, 10)}`;
  deployment.spec.template.spec.bootstrap.configRef.name = template.metadata.name;
  return [template, deployment];
}

/**
 * The sizes, and the node that the autoscaler imagines for an empty pool. That node is past its
 * startup taints.
 */
function autoscalerAnnotations(pool: SizedPool): Record<string, string | undefined> {
  const capacity = {
    labels: labelWords({
      [LABEL.os]: pool.os,
      [LABEL.arch]: pool.architecture,
      ...pool.labels,
    }).join(','),
    taints: unlessEmpty(taintWords(pool.taints))?.join(','),
    ...Object.fromEntries(
      Object.entries(CAPACITY_NAMES).map(([resource, name]) => [name, pool.allocatable[resource]]),
    ),
    ...(pool.gpus > 0 && { 'gpu-type': pool.gpuResource, 'gpu-count': String(pool.gpus) }),
  };
  return {
    [`${SIZE}min-size`]: String(pool.minNodes),
    [`${SIZE}max-size`]: String(pool.maxNodes),
    ...(pool.minNodes === 0 &&
      Object.fromEntries(
        Object.entries(capacity).map(([name, value]) => [CAPACITY + name, value]),
      )),
  };
}
