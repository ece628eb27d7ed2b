import { Fact, label, noLabel, PoolOrigin } from './known-facts';
import { reservedLabel } from './kubelet';
import { AWS, hasNvidiaGpus, instanceTypeCountFaults, machineFaults } from './machines';
import { nameFaults } from './naming';
import { Fault } from '../../model/problem';
import { isBasicResource } from '../../model/resources';
import { quote } from '../../model/text';
import { KARPENTER_POOL_LABEL, NVIDIA_GPU } from '../../model/well-known';
import { ManagedPoolOptions } from '../options';
import { Architecture, OperatingSystem, PoolSpec } from '../pool-spec';
import { sized, SizedPool, sizeFaults } from '../sizing';
import { registeredTaints } from '../spelling';
import { gpuTypeNotWritten, startupTaintsLookLasting } from '../unsupported';

export const NODE_GROUP_LABEL = 'eks.amazonaws.com/nodegroup';
export const CAPACITY_TYPE_LABEL = 'eks.amazonaws.com/capacityType';

const MOST_TAINTS = 50;
const LONGEST_KEY = 63;

export function eksFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Fact[] {
  return [
    (emitted || named) && label(NODE_GROUP_LABEL, pool.platformName),
    (emitted || pool.spot) && label(CAPACITY_TYPE_LABEL, capacityType(pool)),
    emitted && noLabel(KARPENTER_POOL_LABEL),
    emitted && noLabel('karpenter.sh/capacity-type'),
  ];
}

/** What EKS refuses in a managed node group, whichever tool asks for it. */
export function* eksFaults(declared: PoolSpec, options: ManagedPoolOptions): Iterable<Fault> {
  const pool = sized(declared, options);
  yield* nameFaults(
    'EKS',
    pool,
    /^[A-Za-z0-9][\w-]{0,62}$/,
    'at most 63 letters, digits, "-" or "_"',
  );
  yield* sizeFaults('EKS', declared, options);
  yield* instanceTypeCountFaults('EKS', pool, 20);
  yield* machineFaults(AWS, pool);
  if (
    pool.os === OperatingSystem.WINDOWS &&
    (pool.architecture === Architecture.ARM64 || pool.gpus > 0)
  ) {
    yield {
      message: 'EKS has no Windows image for arm64 or with GPU drivers',
      fix: 'use Linux for this pool',
    };
  }
  const taints = registeredTaints(pool);
  if (taints.length > MOST_TAINTS) {
    yield {
      message: `EKS takes at most ${MOST_TAINTS} taints for a node group, but ${taints.length} are given`,
      fix: 'use fewer taints',
    };
  }
  for (const { key } of taints.filter((taint) => taint.key.length > LONGEST_KEY)) {
    yield {
      message: `the taint key ${quote(key)} has ${key.length} characters, but EKS takes ${LONGEST_KEY}, prefix included`,
      fix: 'shorten the key',
    };
  }
  for (const [key, value] of Object.entries(pool.labels)) {
    if (/(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)\//.test(key)) {
      yield reservedLabel(
        key,
        'EKS refuses a label that contains kubernetes.io/, k8s.io/ or eks.amazonaws.com/',
      );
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
  const arm = pool.architecture === Architecture.ARM64;
  const neuron =
    !arm && Object.keys(pool.allocatable).some((name) => name.startsWith('aws.amazon.com/neuron'));
  return `AL2023_${arm ? 'ARM_64' : 'x86_64'}_${hasNvidiaGpus(pool) ? 'NVIDIA' : neuron ? 'NEURON' : 'STANDARD'}`;
}

/**
 * Node group tags from which the cluster autoscaler learns what an empty group's nodes would offer.
 * It gets labels and taints from EKS, and CPU, memory and whole NVIDIA GPUs from the instance type.
 */
export function autoscalerTags(pool: SizedPool): Record<string, string> {
  const hidden = (name: string): boolean =>
    name === 'ephemeral-storage' ||
    !(isBasicResource(name) || name === 'pods' || name === NVIDIA_GPU);
  const resources =
    pool.minNodes > 0 ? [] : Object.entries(pool.allocatable).filter(([name]) => hidden(name));
  return Object.fromEntries(
    resources.map(([name, amount]) => [
      `k8s.io/cluster-autoscaler/node-template/resources/${name}`,
      amount,
    ]),
  );
}
