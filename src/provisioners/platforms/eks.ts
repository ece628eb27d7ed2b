import { Fact, label, noLabel, PoolOrigin } from './known-facts';
import { reservedLabel } from './kubelet';
import { AWS, hasNvidiaGpus, instanceTypeCountFaults, machineFaults } from './machines';
import { managedPoolFaults, NodeRanges } from './managed';
import { nameFaults, NameRule } from './naming';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { isToken, unlessToken, withStandIns } from '../../model/tokens';
import { KARPENTER_POOL_LABEL, NVIDIA_GPU } from '../../model/well-known';
import { ManagedPoolOptions } from '../options';
import { Architecture, OperatingSystem, PoolSpec } from '../pool-spec';
import { hasGpus, NOT_KARPENTER, Reasons } from '../settings';
import { sized, SizedPool, sizeFaults } from '../sizing';
import { registeredTaints } from '../spelling';
import { gpuTypeNotWritten, startupTaintsLookLasting } from '../unsupported';

export const NODE_GROUP_LABEL = 'eks.amazonaws.com/nodegroup';
export const CAPACITY_TYPE_LABEL = 'eks.amazonaws.com/capacityType';

const MOST_TAINTS = 50;
const MOST_INSTANCE_TYPES = 20;
const LONGEST_KEY = 63;
const NAME_RULE: NameRule = {
  pattern: /^[A-Za-z0-9][\w-]{0,62}$/,
  allowed: 'at most 63 letters, digits, "-" or "_"',
};
const RESOURCE_TAG = 'k8s.io/cluster-autoscaler/node-template/resources';
const NEEDS_NO_TAG = ['cpu', 'memory', 'pods', NVIDIA_GPU];
const RANGES: NodeRanges = { diskGiB: [1, 65_536], maxPods: [1, Infinity] };

/** For the formats that mirror the EKS API. */
export const NOT_IN_EKS_API: Reasons = {
  ...NOT_KARPENTER,
  maxPods: "the EKS API takes it only in a launch template's user data",
};

export function* eksFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Iterable<Fact> {
  if (emitted || named) yield label(NODE_GROUP_LABEL, pool.platformName);
  if (emitted || pool.spot) yield label(CAPACITY_TYPE_LABEL, capacityType(pool));
  if (emitted) {
    yield noLabel(KARPENTER_POOL_LABEL);
    yield noLabel('karpenter.sh/capacity-type');
  }
}

/** What EKS refuses in a managed node group, whichever tool asks for it. */
export function* eksFaults(declared: PoolSpec, options: ManagedPoolOptions): Iterable<Fault> {
  const pool = sized(declared, options);
  yield* nameFaults('EKS', { ...pool, platformName: withStandIns(pool.platformName) }, NAME_RULE);
  yield* sizeFaults('EKS', withAnySize(declared), options);
  if (declared.maxNodes === 0) {
    yield {
      message: 'maxNodes is 0, but EKS needs a managed node group to allow at least 1 node',
      fix: 'to wind it down, set minNodes to 0 and maxNodes to 1, move its workloads, and remove it',
    };
  }
  yield* instanceTypeCountFaults('EKS', pool, MOST_INSTANCE_TYPES);
  yield* machineFaults(AWS, pool);
  yield* managedPoolFaults('EKS', declared, RANGES);
  const needsLinux = pool.architecture === Architecture.ARM64 || hasGpus(pool);
  if (needsLinux && pool.os === OperatingSystem.WINDOWS) {
    yield {
      message: 'EKS has no Windows image for arm64 or with GPU drivers',
      fix: 'use Linux for this pool',
    };
  }
  yield* taintFaults(pool);
  yield* labelFaults(pool);
}

/** A size that is a token counts as one that suits the other. */
function withAnySize(pool: PoolSpec): PoolSpec {
  const maxNodes = isToken(pool.maxNodes) ? Infinity : pool.maxNodes;
  return { ...pool, minNodes: unlessToken(pool.minNodes), maxNodes };
}

function* taintFaults(pool: PoolSpec): Iterable<Fault> {
  const taints = registeredTaints(pool);
  if (taints.length > MOST_TAINTS) {
    yield {
      message:
        `EKS takes at most ${MOST_TAINTS} taints for a node group, ` +
        `but ${taints.length} are given`,
      fix: 'use fewer taints',
    };
  }
  for (const { key } of taints) {
    if (key.length <= LONGEST_KEY) continue;
    yield {
      message:
        `the taint key ${quote(key)} has ${key.length} characters, ` +
        `but EKS takes ${LONGEST_KEY}, prefix included`,
      fix: 'shorten the key',
    };
  }
}

function* labelFaults(pool: PoolSpec): Iterable<Fault> {
  for (const [key, value] of Object.entries(pool.labels)) {
    if (/(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)\//.test(key)) {
      const rule =
        'EKS refuses a label that contains kubernetes.io/, k8s.io/ or eks.amazonaws.com/';
      yield reservedLabel(key, rule);
    } else if (value === '') {
      yield {
        message: `the label ${quote(key)} has an empty value, which EKS refuses`,
        fix: 'give it a value, such as "true"',
      };
    }
  }
}

export function eksUnsupported(pool: SizedPool): string[] {
  return [...gpuTypeNotWritten(pool, 'EKS'), ...startupTaintsLookLasting(pool, 'EKS')];
}

export function capacityType(pool: PoolSpec): string {
  return pool.spot ? 'SPOT' : 'ON_DEMAND';
}

/** The EKS API does not infer the image from the instance type. */
export function amiType(pool: PoolSpec): string {
  if (pool.os === OperatingSystem.WINDOWS) return 'WINDOWS_CORE_2022_x86_64';
  const isArm = pool.architecture === Architecture.ARM64;
  const family = isArm ? 'AL2023_ARM_64' : 'AL2023_x86_64';
  if (hasNvidiaGpus(pool)) return `${family}_NVIDIA`;
  if (!isArm && hasNeuronDevices(pool)) return `${family}_NEURON`;
  return `${family}_STANDARD`;
}

function hasNeuronDevices(pool: PoolSpec): boolean {
  return Object.keys(pool.allocatable).some((name) => name.startsWith('aws.amazon.com/neuron'));
}

/**
 * Node group tags from which the cluster autoscaler learns what an empty group's nodes would offer.
 * It gets labels and taints from EKS, and CPU, memory and whole NVIDIA GPUs from the instance type.
 */
export function autoscalerTags(pool: SizedPool): Record<string, string> {
  if (pool.minNodes > 0) return {};
  const tags: Record<string, string> = {};
  for (const [name, amount] of Object.entries(pool.allocatable)) {
    if (!NEEDS_NO_TAG.includes(name)) tags[`${RESOURCE_TAG}/${name}`] = amount;
  }
  return tags;
}
