import { Draft, Format, unlessEmpty } from './format';
import { checked, MAP, TEXT, textLike } from './option-checks';
import { ProvisionerOptions } from './options';
import { SizePaths } from './overridden-size';
import { Guards, SharedList } from './overrides';
import { kubeletLabelFaults } from './platforms/kubelet';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { NOT_KARPENTER } from './settings';
import { labelWords, registeredTaints } from './spelling';
import { MACHINE_SETTINGS, notWritten } from './unsupported';
import { Json } from '../model/json';
import { formatYaml } from '../model/yaml';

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

/** kubeadm's `nodeRegistration`, and what overrides may do to it. */
interface NodeRegistration {
  readonly fields: Json;
  readonly guards: Guards;
  readonly sizePaths: SizePaths;
  readonly sharedList?: SharedList;
}

const API_VERSION = textLike('KubeadmApiVersion.V1BETA4 or V1BETA3', (text) =>
  Object.values<string>(KubeadmApiVersion).includes(text),
);
const ONE_MACHINE = 'kubeadm joins one machine that already exists';
const DEFAULT_DISCOVERY_FILE = '/etc/kubernetes/discovery.conf';

export function kubeadm(given?: KubeadmOptions): Format {
  const options = checked('kubeadm', given, {
    overrides: MAP,
    apiVersion: API_VERSION,
    discoveryFile: TEXT,
  });
  return {
    platform: Platform.SELF_MANAGED,
    options,
    cannotWrite: { ...NOT_KARPENTER, diskSizeGiB: ONE_MACHINE },
    faults: (pool) => kubeletLabelFaults(Object.keys(pool.labels)),
    draft: (pool) => draft(pool, options),
  };
}

function draft(pool: PoolSpec, options: KubeadmOptions): Draft {
  const { apiVersion = KubeadmApiVersion.V1BETA4, discoveryFile = DEFAULT_DISCOVERY_FILE } =
    options;
  const { fields, guards, sizePaths, sharedList } = nodeRegistration(
    pool,
    'nodeRegistration',
    apiVersion,
  );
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
    sizePaths,
    sharedList,
    output: (join) => ({
      files: { [`${pool.name}.kubeadm.yaml`]: formatYaml(withDiscovery(join, discoveryFile)) },
      unsupported: notWritten(pool, MACHINE_SETTINGS, ONE_MACHINE),
    }),
  };
}

/** kubeadm takes a file or a token, so the file is added only once the overrides are known. */
function withDiscovery(join: Json, kubeConfigPath: string): Json {
  if (join.discovery?.bootstrapToken) return join;
  return { ...join, discovery: { file: { kubeConfigPath }, ...join.discovery } };
}

/** @param path where it goes in the config */
export function nodeRegistration(
  pool: PoolSpec,
  path: string,
  version: KubeadmApiVersion,
): NodeRegistration {
  const labels = unlessEmpty(labelWords(pool.labels))?.join(',');
  const flags = [
    { name: 'node-labels', value: labels },
    { name: 'max-pods', value: pool.maxPods?.toString() },
  ].filter(({ value }) => value !== undefined);
  const taints = unlessEmpty(registeredTaints(pool));
  const guards = { [`${path}.taints`]: 'taints' };
  const args = `${path}.kubeletExtraArgs`;
  const sizePaths = { maxPods: `${args}.max-pods` };

  // The kubelet's flags are a map in v1beta3, and a list from v1beta4 on.
  if (version === KubeadmApiVersion.V1BETA3) {
    const byName = Object.fromEntries(flags.map(({ name, value }) => [name, value]));
    return {
      fields: { kubeletExtraArgs: unlessEmpty(byName), taints },
      sizePaths,
      guards: {
        ...guards,
        [`${args}.node-labels`]: 'labels',
        [`${args}.register-with-taints`]: 'taints',
      },
    };
  }
  return {
    fields: { kubeletExtraArgs: unlessEmpty(flags), taints },
    sizePaths,
    guards,
    sharedList: { path: args, by: 'name', reserved: ['node-labels', 'register-with-taints'] },
  };
}
