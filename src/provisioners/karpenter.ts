import { Draft, Format, unlessEmpty } from './format';
import { checked, FLAG, MAP, OBJECT_NAME } from './option-checks';
import { ProvisionerOptions } from './options';
import {
  CAPACITY_LABEL,
  capacityType,
  Flavour,
  gpuMaker,
  karpenterFaults,
} from './platforms/karpenter';
import { PoolSpec } from './pool-spec';
import { plainTaints } from './spelling';
import { notWritten } from './unsupported';
import { Json } from '../model/json';
import { Requirement } from '../model/selector';
import { LABEL } from '../model/well-known';

/**
 * Options of Karpenter and of the products built on it. `overrides` merge into the `NodePool`, and
 * add to its requirements.
 */
export interface KarpenterOptions extends ProvisionerOptions {
  /**
   * The name of your node class, which holds the image, the role and the subnets. It is referred
   * to, not emitted.
   * @default "default"
   */
  readonly nodeClassName?: string;

  /**
   * Allow any label under `kubernetes.io` and `k8s.io`, such as `node-role.kubernetes.io/gpu`. It
   * needs Karpenter 1.9 or later.
   * @default false
   */
  readonly allowKubernetesLabels?: boolean;
}

const GUARDS = {
  'metadata.name': 'platformName',
  'spec.template.metadata.labels': 'labels',
  'spec.template.spec.taints': 'taints',
  'spec.template.spec.startupTaints': 'startupTaints',
  'spec.limits.nodes': 'maxNodes',
};

export function karpenter(factory: string, flavour: Flavour, given?: KarpenterOptions): Format {
  const options = checked(factory, given, {
    overrides: MAP,
    nodeClassName: OBJECT_NAME,
    allowKubernetesLabels: FLAG,
  });
  return {
    platform: flavour.platform,
    options,
    faults: (pool) => karpenterFaults(flavour, pool, options.allowKubernetesLabels ?? false),
    draft: (pool) => draft(pool, flavour, options.nodeClassName ?? 'default'),
  };
}

function draft(pool: PoolSpec, flavour: Flavour, nodeClassName: string): Draft {
  const template = {
    metadata: unlessEmpty(pool.labels) && { labels: pool.labels },
    spec: {
      nodeClassRef: { ...flavour.nodeClass, name: nodeClassName },
      taints: unlessEmpty(plainTaints(pool.taints)),
      startupTaints: unlessEmpty(plainTaints(pool.startupTaints)),
      requirements: requirements(flavour, pool),
    },
  };
  const noMinimum = `${flavour.name} has no minimum size, and starts nodes only for pending pods`;
  return {
    config: {
      apiVersion: 'karpenter.sh/v1',
      kind: 'NodePool',
      metadata: { name: pool.platformName },
      spec: { limits: limits(pool), template },
    },
    guards: GUARDS,
    sharedList: {
      path: 'spec.template.spec.requirements',
      by: 'key',
      reserved: Object.keys(pool.labels),
    },
    output: (nodePool) => ({
      objects: [nodePool],
      clusterScopedKinds: ['NodePool'],
      unsupported: notWritten(pool, ['minNodes'], noMinimum),
    }),
  };
}

/** Before 1.11 Karpenter ignores a limit on nodes, so a GPU pool is limited by its GPUs as well. */
function limits(pool: PoolSpec): Json | undefined {
  const nodes = pool.maxNodes;
  if (nodes === undefined) return undefined;
  const hasKnownGpuCount = gpuMaker(pool) !== undefined && pool.instanceTypes.length <= 1;
  return hasKnownGpuCount ? { nodes, [pool.gpuResource]: nodes * pool.gpus } : { nodes };
}

function requirements({ gpuLabelPrefix }: Flavour, pool: PoolSpec): Requirement[] {
  // Named instance types settle the GPUs, and may offer more than they have, through time slicing.
  const maker = pool.instanceTypes.length === 0 ? gpuMaker(pool) : undefined;
  const allowed: [string, string[]][] = [
    [LABEL.os, [pool.os]],
    [LABEL.arch, [pool.architecture]],
    [CAPACITY_LABEL, [capacityType(pool)]],
    [LABEL.instanceType, pool.instanceTypes],
    [LABEL.zone, pool.zones],
    [`${gpuLabelPrefix}manufacturer`, maker ? [maker] : []],
    [`${gpuLabelPrefix}count`, maker ? [String(pool.gpus)] : []],
    [`${gpuLabelPrefix}name`, pool.gpuType ? [pool.gpuType] : []],
  ];
  return allowed
    .filter(([, values]) => values.length > 0)
    .map(([key, values]) => ({ key, operator: 'In', values }));
}
