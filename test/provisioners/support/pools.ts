import { TARGETS } from './targets';
import { Architecture, OperatingSystem, PoolSpec } from '../../../src/provisioners';

export const DEDICATED = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' };
export const VALUELESS = { key: 'batch', effect: 'PreferNoSchedule' };
export const EVICTING = { key: 'example.com/drain', value: 'on', effect: 'NoExecute' };
export const CILIUM = { key: 'node.cilium.io/agent-not-ready', value: 'true', effect: 'NoExecute' };

export function spec(fields = {}): PoolSpec {
  const name = (fields as any).name ?? 'gpu';
  return {
    clusterName: 'prod',
    name,
    platformName: name,
    labels: { dedicated: 'gpu' },
    taints: [DEDICATED],
    startupTaints: [],
    allocatable: {},
    gpus: 0,
    gpuResource: 'nvidia.com/gpu',
    instanceTypes: [],
    zones: [],
    spot: false,
    architecture: Architecture.AMD64,
    os: OperatingSystem.LINUX,
    overrides: {},
    ...fields,
  };
}

/** The pools that every provisioner is given, by name, in the words of a cloud's `machines`. */
export const POOLS: Record<string, (machines) => object> = {
  plain: () => ({ labels: { 'node-pool': 'plain' }, taints: [] }),
  valueless: () => ({ taints: [VALUELESS] }),
  several: () => ({
    labels: { dedicated: 'gpu', 'example.com/on': 'true', octal: '010' },
    taints: [DEDICATED, EVICTING],
  }),
  gpu: ({ gpu, gpuType }) => ({
    taints: [{ key: 'nvidia.com/gpu', value: 'present', effect: 'NoSchedule' }],
    instanceTypes: [gpu],
    gpuType,
    gpus: 4,
    allocatable: { 'nvidia.com/gpu': '4' },
  }),
  spot: () => ({ spot: true }),
  arm: ({ arm }) => ({ instanceTypes: [arm], architecture: Architecture.ARM64 }),
  zero: () => ({
    minNodes: 0,
    allocatable: {
      cpu: '1900m',
      memory: '7Gi',
      'ephemeral-storage': '80Gi',
      'example.com/dongle': '2',
    },
  }),
  zoned: ({ zones }) => ({ zones, minNodes: 4, maxNodes: 4 }),
  startup: () => ({ startupTaints: [CILIUM] }),
  win: () => ({ os: OperatingSystem.WINDOWS }),
  bare: () => ({ labels: {}, taints: [] }),
};

/** An ordinary pool that the target accepts, with these fields changed. */
export function poolFor(target, fields = {}) {
  return spec({
    instanceTypes: [TARGETS[target].machines.small],
    minNodes: 1,
    maxNodes: 3,
    ...fields,
  });
}

export function tablePool(target, name) {
  return poolFor(target, { name, ...POOLS[name](TARGETS[target].machines) });
}

/** The messages and fixes of a target for an ordinary pool with these fields changed. */
export function problems(target, fields = {}, options = {}) {
  return TARGETS[target]
    .make(options)
    .validate(poolFor(target, fields))
    .map(({ message, fix }) => `${message}; fix: ${fix}`);
}

/**
 * The output for an ordinary pool with these fields changed. A pool that is refused fails the test.
 */
export function render(target, fields = {}, options = {}) {
  expect(problems(target, fields, options)).toEqual([]);
  return TARGETS[target].make(options).render(poolFor(target, fields));
}

export function configOf(target, fields = {}, options = {}) {
  return TARGETS[target].config(render(target, fields, options));
}

/** The output for each pool of the table that the target accepts. */
export function acceptedOutputs(target) {
  const provisioner = TARGETS[target].make();
  const pools = Object.keys(POOLS).map((name) => tablePool(target, name));
  return pools
    .filter((pool) => provisioner.validate(pool).length === 0)
    .map((pool) => provisioner.render(pool));
}
