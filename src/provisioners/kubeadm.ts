import { Draft, Format, unlessEmpty, yamlFile } from './format';
import { checked, MAP, TEXT, textLike } from './option-checks';
import { ProvisionerOptions } from './options';
import { Guards, SharedList } from './overrides';
import { kubeletLabelFaults } from './platforms/kubelet';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { labelWords, registeredTaints } from './spelling';
import { notWritten } from './unsupported';
import { Json } from '../model/json';

/** A version of kubeadm's configuration format. */
export enum KubeadmApiVersion {
  /** For kubeadm before 1.31. */
  V1BETA3 = 'v1beta3',
  /** For kubeadm 1.31 and later. */
  V1BETA4 = 'v1beta4',
}

/**
 * Options of kubeadm. `overrides` merge into the `JoinConfiguration`, and add to its
 * `kubeletExtraArgs`.
 */
export interface KubeadmOptions extends ProvisionerOptions {
  /**
   * The format's version.
   * @default KubeadmApiVersion.V1BETA4
   */
  readonly apiVersion?: KubeadmApiVersion;

  /**
   * The path, on the node, of a kubeconfig with the API server's address and credentials, so that
   * no secret is synthesized.
   * @default - `/etc/kubernetes/discovery.conf`, unless `overrides` give `discovery.bootstrapToken`
   */
  readonly discoveryFile?: string;
}

const KUBELET_FLAGS = { 'node-labels': 'labels', 'register-with-taints': 'taints' };

export function kubeadm(given?: KubeadmOptions): Format {
  const options = checked('kubeadm', given, {
    overrides: MAP,
    apiVersion: textLike('KubeadmApiVersion.V1BETA4 or V1BETA3', (text) =>
      Object.values<string>(KubeadmApiVersion).includes(text),
    ),
    discoveryFile: TEXT,
  });
  return {
    platform: Platform.SELF_MANAGED,
    options,
    faults: (pool) => kubeletLabelFaults(Object.keys(pool.labels)),
    draft: (pool) => draft(pool, options),
  };
}

function draft(
  pool: PoolSpec,
  { apiVersion = KubeadmApiVersion.V1BETA4, discoveryFile }: KubeadmOptions,
): Draft {
  const { fields, guards, sharedList } = nodeRegistration(pool, 'nodeRegistration', apiVersion);
  const file = { kubeConfigPath: discoveryFile ?? '/etc/kubernetes/discovery.conf' };
  return {
    config: {
      apiVersion: `kubeadm.k8s.io/${apiVersion}`,
      kind: 'JoinConfiguration',
      nodeRegistration: fields,
    },
    guards: {
      ...guards,
      apiVersion: "the provisioner's apiVersion",
      controlPlane: 'NodePool.fromAttributes for the control plane',
    },
    sharedList,
    output: (join) => ({
      files: {
        [`${pool.name}.kubeadm.yaml`]: yamlFile(
          join.discovery?.bootstrapToken
            ? join
            : { ...join, discovery: { file, ...join.discovery } },
        ),
      },
      unsupported: notWritten(
        pool,
        ['minNodes', 'maxNodes', 'instanceTypes', 'zones', 'spot', 'gpuType'],
        'kubeadm joins one machine that already exists',
      ),
    }),
  };
}

/**
 * kubeadm's `nodeRegistration`, and what overrides may do to it.
 * @param path where it goes in the config
 */
export function nodeRegistration(
  pool: PoolSpec,
  path: string,
  version: KubeadmApiVersion,
): { fields: Json; guards: Guards; sharedList?: SharedList } {
  const labels = unlessEmpty(labelWords(pool.labels))?.join(',');
  const taints = unlessEmpty(registeredTaints(pool));
  const guards = { [`${path}.taints`]: 'taints' };
  const args = `${path}.kubeletExtraArgs`;
  if (version === KubeadmApiVersion.V1BETA3) {
    const flags = Object.entries(KUBELET_FLAGS).map(([flag, prop]) => [`${args}.${flag}`, prop]);
    return {
      fields: { kubeletExtraArgs: labels && { 'node-labels': labels }, taints },
      guards: { ...guards, ...Object.fromEntries(flags) },
    };
  }
  return {
    fields: { kubeletExtraArgs: labels && [{ name: 'node-labels', value: labels }], taints },
    guards,
    sharedList: { path: args, by: 'name', reserved: Object.keys(KUBELET_FLAGS) },
  };
}
