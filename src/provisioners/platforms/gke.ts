import { Fact, label, labelIsNot, noLabel, noSchedule, PoolOrigin, someLabel } from './known-facts';
import { kubeletLabelFaults, reservedLabel } from './kubelet';
import { GOOGLE, instanceTypeCountFaults, machineFaults } from './machines';
import { nameFaults } from './naming';
import { Json } from '../../model/json';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { LABEL, NVIDIA_GPU } from '../../model/well-known';
import { ManagedPoolOptions } from '../options';
import { Architecture, OperatingSystem, PoolSpec } from '../pool-spec';
import { sized, SizedPool, sizeFaults } from '../sizing';
import { registeredTaints, upperCaseEffect } from '../spelling';

const POOL_LABEL = 'cloud.google.com/gke-nodepool';
const SPOT_LABEL = 'cloud.google.com/gke-spot';
const PROVISIONING_LABEL = 'cloud.google.com/gke-provisioning';
const GPU_LABEL = 'cloud.google.com/gke-accelerator';

const MOST_LABEL_CHARACTERS = 1024;
const MACHINE_WITH_GPUS = /^(a[234]x?|g[24])-/;

export function gkeFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Fact[] {
  const gpus = pool.gpus > 0;
  return [
    (emitted || named) && label(POOL_LABEL, pool.platformName),
    pool.spot ? label(SPOT_LABEL, 'true') : emitted && noLabel(SPOT_LABEL),
    pool.spot
      ? label(PROVISIONING_LABEL, 'spot')
      : emitted && labelIsNot(PROVISIONING_LABEL, 'spot'),
    gpus && (pool.gpuType ? label(GPU_LABEL, pool.gpuType) : someLabel(GPU_LABEL)),
    !gpus && emitted && noLabel(GPU_LABEL),
    // GKE leaves this one off only in a cluster that has nothing but GPU pools.
    gpus && noSchedule(NVIDIA_GPU, 'present'),
    pool.architecture === Architecture.ARM64 && noSchedule(LABEL.arch, 'arm64'),
    pool.os === OperatingSystem.WINDOWS && noSchedule('node.kubernetes.io/os', 'windows'),
  ];
}

/** What GKE refuses in a node pool, whichever tool asks for it. */
export function* gkeFaults(
  declared: PoolSpec,
  options: ManagedPoolOptions & { location: string },
): Iterable<Fault> {
  const pool = sized(declared, options);
  yield* nameFaults(
    'GKE',
    pool,
    /^[a-z]([-a-z0-9]{0,37}[a-z0-9])?$/,
    'at most 39 lower-case letters, digits or "-", beginning with a letter',
  );
  yield* sizeFaults('GKE', declared, options);
  // GKE attaches GPUs by gpuType, but only to some machine types, and not to the default one.
  yield* instanceTypeCountFaults('GKE', pool, 1);
  yield* machineFaults(GOOGLE, pool);
  yield* gpuFaults(pool);
  const region = /^[a-z]+-[a-z]+\d+/.exec(options.location)?.[0];
  for (const zone of pool.zones.filter(
    (name) => region && GOOGLE.zone.test(name) && !name.startsWith(`${region}-`),
  )) {
    yield {
      message: `the zone ${quote(zone)} is not in the region ${region}`,
      fix: "change zones, or the provisioner's location",
    };
  }
  for (const key of Object.keys(pool.labels)) {
    if (
      /^(kubernetes|k8s)\.io\//.test(key) ||
      [POOL_LABEL, SPOT_LABEL, PROVISIONING_LABEL, GPU_LABEL].includes(key)
    ) {
      yield reservedLabel(
        key,
        'GKE keeps kubernetes.io/, k8s.io/ and the labels that it sets for itself',
      );
    } else {
      yield* kubeletLabelFaults([key]);
    }
  }
  const characters = Object.entries(pool.labels).flat().join('').length;
  if (characters > MOST_LABEL_CHARACTERS) {
    yield {
      message: `the labels have ${characters} characters in all, but GKE takes ${MOST_LABEL_CHARACTERS}`,
      fix: 'use fewer or shorter labels',
    };
  }
}

function* gpuFaults(pool: PoolSpec): Iterable<Fault> {
  if (pool.gpus > 0) {
    if (!pool.gpuType) {
      yield { message: 'GKE needs the model of the GPUs', fix: 'set gpuType, such as "nvidia-l4"' };
    }
    if (pool.gpuResource !== NVIDIA_GPU) {
      yield {
        message: `GKE offers every GPU as ${NVIDIA_GPU}, not as ${pool.gpuResource}`,
        fix: 'remove allocatable.gpuResource',
      };
    }
  } else if (pool.gpuType || pool.instanceTypes.some((type) => MACHINE_WITH_GPUS.test(type))) {
    yield {
      message: `${quote(pool.gpuType ?? pool.instanceTypes[0])} means nodes with GPUs, which GKE taints, but the pool declares none`,
      fix: 'set allocatable.gpus and gpuType',
    };
  }
}

/** GKE's formats want a value, even an empty one. */
export function gkeTaints(pool: PoolSpec): Json[] {
  return registeredTaints(pool).map(({ key, value = '', effect }) => ({
    key,
    value,
    effect: upperCaseEffect(effect),
  }));
}

export function imageType(pool: PoolSpec): string | undefined {
  return pool.os === OperatingSystem.WINDOWS ? 'WINDOWS_LTSC_CONTAINERD' : undefined;
}

/**
 * GKE counts the first nodes for each zone, and gives a regional cluster three zones unless told
 * otherwise.
 */
export function initialNodesPerZone(pool: SizedPool, location: string): number {
  const zones = pool.zones.length || (GOOGLE.zone.test(location) ? 1 : 3);
  return Math.min(Math.ceil(pool.minNodes / zones), Math.floor(pool.maxNodes / zones));
}
