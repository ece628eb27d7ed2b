import { Draft, Format, unlessEmpty } from './format';
import { checked, FLAG, MAP, OBJECT_NAME } from './option-checks';
import { ProvisionerOptions } from './options';
import { Guards } from './overrides';
import { karpenterFaults, templateLabels } from './platforms/karpenter';
import { Flavour } from './platforms/karpenter-flavours';
import { gpuMaker, karpenterRequirements } from './platforms/karpenter-requirements';
import { PoolSpec } from './pool-spec';
import { because } from './settings';
import { plainTaints } from './spelling';
import { notWritten } from './unsupported';
import { Json } from '../model/json';
import { holdsToken } from '../model/tokens';

/**
 * Options of Karpenter and of the products built on it. `overrides` merge into the `NodePool`, and
 * add to its requirements.
 */
export interface KarpenterOptions extends ProvisionerOptions {
  /**
   * The name of the node class of a pool that has no `nodeClass`. It holds the image, the role
   * and the subnets.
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
    cannotWrite: because(`it belongs in the pool's ${flavour.nodeClass.kind}`, [
      'maxPods',
      'diskSizeGiB',
    ]),
    faults: (pool) => karpenterFaults(flavour, pool, options.allowKubernetesLabels ?? false),
    draft: (pool) => draft(pool, flavour, options.nodeClassName),
  };
}

function draft(pool: PoolSpec, flavour: Flavour, nodeClassName?: string): Draft {
  const noMinimum = `${flavour.name} has no minimum size, and starts nodes only for pending pods`;
  return {
    config: nodePoolOf(pool, flavour, nodeClassName),
    guards: { ...GUARDS, ...guardsOfProps(pool) },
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

/** The `NodePool` that a pool's props give, before any override. */
export function nodePoolOf(
  pool: PoolSpec,
  flavour: Flavour,
  nodeClassName: string = 'default',
): Json {
  const labels = unlessEmpty(templateLabels(pool));
  const template = {
    metadata: labels && { labels },
    spec: {
      nodeClassRef: { ...flavour.nodeClass, name: pool.nodeClass ?? nodeClassName },
      taints: unlessEmpty(plainTaints(pool.taints)),
      startupTaints: unlessEmpty(plainTaints(pool.startupTaints)),
      requirements: karpenterRequirements(flavour, pool),
      expireAfter: pool.expireAfter,
      terminationGracePeriod: pool.terminationGracePeriod,
    },
  };
  // The CRD requires consolidateAfter beside any other field, and this is its default.
  const disruption = pool.disruption && { consolidateAfter: '0s', ...pool.disruption };
  return {
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: pool.platformName },
    spec: { limits: unlessEmpty(limits(pool)), weight: pool.weight, disruption, template },
  };
}

/** An override may set these fields, but not undo a prop that does. */
function guardsOfProps(pool: PoolSpec): Guards {
  const guards: Record<string, string> = {};
  if (pool.weight) guards['spec.weight'] = 'weight';
  if (pool.nodeClass) guards['spec.template.spec.nodeClassRef.name'] = 'nodeClass';
  for (const prop of ['expireAfter', 'terminationGracePeriod'] as const) {
    if (pool[prop]) guards[`spec.template.spec.${prop}`] = prop;
  }
  for (const prop of ['limits', 'disruption'] as const) {
    for (const field of Object.keys(pool[prop] ?? {})) guards[`spec.${prop}[${field}]`] = prop;
  }
  return guards;
}

function limits(pool: PoolSpec): Json {
  const nodes = pool.maxNodes;
  if (nodes === undefined) return { ...pool.limits };
  // Before 1.11 Karpenter ignores a limit on nodes, so CPUs or GPUs limit the pool as well.
  if (nodes === 0) return { nodes, ...pool.limits, cpu: 0 };
  const hasKnownGpuCount = pool.gpus > 0 && gpuMaker(pool) && pool.instanceTypes.length <= 1;
  const isCountable = hasKnownGpuCount && !holdsToken([nodes, pool.instanceTypes]);
  const gpus = isCountable ? { [pool.gpuResource]: nodes * pool.gpus } : {};
  return { nodes, ...gpus, ...pool.limits };
}
