import { createHash } from 'node:crypto';
import { AUTOSCALER_GUARDS, autoscalerAnnotations } from './cluster-api-autoscaler';
import { Draft, Format } from './format';
import { KubeadmApiVersion, nodeRegistration } from './kubeadm';
import { checked, OBJECT_NAME, required, SIZED_POOL, TEXT, textMatching } from './option-checks';
import { ClusterNameOptions, SizedPoolOptions } from './options';
import { kubeletLabelFaults } from './platforms/kubelet';
import { clusterObjectFaults, nameFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { NOT_KARPENTER } from './settings';
import { sized, SizedPool, sizeFaults } from './sizing';
import { notWritten } from './unsupported';
import { fingerprint, isJson, Json } from '../model/json';
import { isInDomain } from '../model/names';
import { Fault } from '../model/problem';
import { list } from '../model/text';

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

/** The keys of `overrides`, one for each object. */
const OVERRIDE_KEYS = ['machineDeployment', 'kubeadmConfigTemplate'];
const NODE_REGISTRATION =
  'kubeadmConfigTemplate.spec.template.spec.joinConfiguration.nodeRegistration';
const BOOTSTRAP_GROUP = 'bootstrap.cluster.x-k8s.io';
const LONGEST_LABEL_VALUE = 63;

const VERSION = textMatching('a version such as "v1.34.0"', /^v\d+\.\d+\.\d+([-+][\w.+-]+)?$/);
const TEMPLATE_KIND = textMatching(
  'a kind such as "AWSMachineTemplate"',
  /^[A-Z][A-Za-z0-9]{0,54}Template$/,
);

const GUARDS = {
  'kubeadmConfigTemplate.metadata.name': 'platformName',
  'machineDeployment.spec.replicas': 'minNodes and maxNodes',
  'machineDeployment.spec.template.metadata.labels': 'labels',
  'machineDeployment.spec.template.spec.taints': 'taints',
  'machineDeployment.spec.template.spec.failureDomain': 'zones',
  'machineDeployment.spec.template.spec.bootstrap': 'overrides.kubeadmConfigTemplate',
  ...AUTOSCALER_GUARDS,
};

export function clusterApi(given: ClusterApiOptions): Format {
  const options = checked('clusterApi', given, {
    ...SIZED_POOL,
    clusterName: TEXT,
    kubernetesVersion: required(VERSION),
    machineTemplateKind: required(TEMPLATE_KIND),
    machineTemplateName: OBJECT_NAME,
  });
  return {
    platform: Platform.SELF_MANAGED,
    options,
    cannotWrite: {
      ...NOT_KARPENTER,
      diskSizeGiB: `it belongs in your ${options.machineTemplateKind}`,
    },
    faults: (pool) => faults(pool, options),
    draft: (pool) => draft(sized(pool, options), options),
  };
}

/** Cluster API copies these labels from a Machine to its Node, which the kubelet could not set. */
function isCopiedFromMachine(key: string): boolean {
  if (key.startsWith('node-role.kubernetes.io/')) return true;
  return isInDomain(key, 'node-restriction.kubernetes.io');
}

function kubeletLabels({ labels }: PoolSpec): Record<string, string> {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => !isCopiedFromMachine(key)));
}

function machineLabels({ labels }: PoolSpec): Record<string, string> {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => isCopiedFromMachine(key)));
}

function* faults(pool: PoolSpec, options: ClusterApiOptions): Iterable<Fault> {
  const { clusterName } = sized(pool, options);
  yield* clusterObjectFaults('Cluster', clusterName);
  // The MachineDeployment's name, which begins with the cluster's, becomes a label value.
  const room = Math.max(LONGEST_LABEL_VALUE - `${clusterName}-`.length, 0);
  yield* nameFaults('Cluster API', pool, {
    pattern: new RegExp(`^(?=.{0,${room}}$)[a-z0-9]+((-+|\\.)[a-z0-9]+)*$`),
    allowed: `at most ${room} lower-case letters, digits, "-" or ".", after this cluster's name`,
  });
  yield* sizeFaults('Cluster API', pool, options);
  if (pool.zones.length > 1) {
    yield {
      message: `a MachineDeployment has one failure domain, but zones has ${list(pool.zones)}`,
      fix: 'declare a pool for each zone',
    };
  }
  if (pool.architectures) {
    yield {
      message: `a machine template has one architecture, but the pool has ${list(pool.architectures)}`,
      fix: 'declare a pool for each',
    };
  }
  yield* kubeletLabelFaults(Object.keys(kubeletLabels(pool)));
  yield* overrideKeyFaults(options.overrides ?? {});
  yield* overrideKeyFaults(pool.overrides);
}

function* overrideKeyFaults(overrides: Json): Iterable<Fault> {
  for (const [key, value] of Object.entries(overrides)) {
    if (OVERRIDE_KEYS.includes(key) && (value === undefined || isJson(value))) continue;
    yield {
      message: `overrides.${key} is not a map of fields for one of the two objects`,
      fix: `put the fields under ${list(OVERRIDE_KEYS, 'or')}`,
    };
  }
}

function draft(pool: SizedPool, options: ClusterApiOptions): Draft {
  const registration = nodeRegistration(
    { ...pool, labels: kubeletLabels(pool) },
    NODE_REGISTRATION,
    KubeadmApiVersion.V1BETA4,
  );
  const { kind, name } = machineTemplateRef(pool, options);
  const unsupported = notWritten(
    pool,
    ['instanceTypes', 'spot', 'gpuType'],
    `it belongs in your ${kind} ${name}`,
  );
  return {
    config: {
      kubeadmConfigTemplate: kubeadmConfigTemplate(pool, registration.fields),
      machineDeployment: machineDeployment(pool, options),
    },
    guards: { ...registration.guards, ...GUARDS },
    sizePaths: registration.sizePaths,
    sharedList: registration.sharedList,
    output: (config) => ({
      objects: withHashedName(config.kubeadmConfigTemplate, config.machineDeployment),
      unsupported,
      maxNodes: pool.maxNodes,
    }),
  };
}

function nameOf(pool: SizedPool): string {
  return `${pool.clusterName}-${pool.platformName}`;
}

function machineTemplateRef(pool: SizedPool, options: ClusterApiOptions): Json {
  return {
    apiGroup: 'infrastructure.cluster.x-k8s.io',
    kind: options.machineTemplateKind,
    name: options.machineTemplateName ?? nameOf(pool),
  };
}

function kubeadmConfigTemplate(pool: SizedPool, fields: Json): Json {
  // The CRD refuses an empty map, so a pool with nothing to register states kubeadm's default.
  const isEmpty = Object.values(fields).every((field) => field === undefined);
  const registration = isEmpty ? { imagePullPolicy: 'IfNotPresent' } : fields;
  return {
    apiVersion: `${BOOTSTRAP_GROUP}/v1beta2`,
    kind: 'KubeadmConfigTemplate',
    metadata: { name: nameOf(pool) },
    spec: { template: { spec: { joinConfiguration: { nodeRegistration: registration } } } },
  };
}

function machineDeployment(pool: SizedPool, options: ClusterApiOptions): Json {
  const name = nameOf(pool);
  const hasFixedSize = pool.minNodes === pool.maxNodes;
  const selector = {
    'cluster.x-k8s.io/cluster-name': pool.clusterName,
    'cluster.x-k8s.io/deployment-name': name,
  };
  const machineSpec = {
    clusterName: pool.clusterName,
    version: options.kubernetesVersion,
    failureDomain: pool.zones[0],
    bootstrap: { configRef: { apiGroup: BOOTSTRAP_GROUP, kind: 'KubeadmConfigTemplate', name } },
    infrastructureRef: machineTemplateRef(pool, options),
  };
  return {
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDeployment',
    metadata: { name, annotations: hasFixedSize ? undefined : autoscalerAnnotations(pool) },
    spec: {
      clusterName: pool.clusterName,
      replicas: hasFixedSize ? pool.minNodes : undefined,
      selector: { matchLabels: selector },
      template: {
        metadata: { labels: { ...selector, ...machineLabels(pool) } },
        spec: machineSpec,
      },
    },
  };
}

/** Editing a template rolls nothing out, but pointing at a new one does. */
function withHashedName(template: Json, deployment: Json): Json[] {
  const hash = createHash('sha256').update(fingerprint(template.spec)).digest('hex');
  template.metadata.name += `-${hash.slice(0, 10)}`;
  deployment.spec.template.spec.bootstrap.configRef.name = template.metadata.name;
  return [template, deployment];
}
