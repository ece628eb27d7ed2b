import { fixedSizeFaults, GkeOptions } from './gke-size';
import { Fact, label, labelIsNot, noLabel, noSchedule, PoolOrigin, someLabel } from './known-facts';
import { kubeletLabelFaults, reservedLabel } from './kubelet';
import { GOOGLE, instanceTypeCountFaults, machineFaults } from './machines';
import { managedPoolFaults, NodeRanges } from './managed';
import { nameFaults, NameRule } from './naming';
import { Json } from '../../model/json';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { LABEL, NVIDIA_GPU } from '../../model/well-known';
import { Guards } from '../overrides';
import { Architecture, OperatingSystem, PoolSpec } from '../pool-spec';
import { hasGpus } from '../settings';
import { sized, sizeFaults } from '../sizing';
import { registeredTaints, upperCaseEffect } from '../spelling';

const POOL_LABEL = 'cloud.google.com/gke-nodepool';
const SPOT_LABEL = 'cloud.google.com/gke-spot';
const PROVISIONING_LABEL = 'cloud.google.com/gke-provisioning';
const GPU_LABEL = 'cloud.google.com/gke-accelerator';
const OWN_LABELS = [POOL_LABEL, SPOT_LABEL, PROVISIONING_LABEL, GPU_LABEL];

const MOST_LABEL_CHARACTERS = 1024;
const RANGES: NodeRanges = { diskGiB: [10, 65_536], maxPods: [8, 512] };
const MACHINE_WITH_GPUS = /^(a[234]x?|g[24])-/;
const NAME_RULE: NameRule = {
  pattern: /^[a-z]([-a-z0-9]{0,37}[a-z0-9])?$/,
  allowed: 'at most 39 lower-case letters, digits or "-", beginning with a letter',
};

export function* gkeFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Iterable<Fact> {
  if (emitted || named) yield label(POOL_LABEL, pool.platformName);
  if (pool.spot) {
    yield label(SPOT_LABEL, 'true');
    yield label(PROVISIONING_LABEL, 'spot');
  } else if (emitted) {
    yield noLabel(SPOT_LABEL);
    yield labelIsNot(PROVISIONING_LABEL, 'spot');
  }
  if (hasGpus(pool)) {
    yield pool.gpuType ? label(GPU_LABEL, pool.gpuType) : someLabel(GPU_LABEL);
    // GKE leaves this one off only in a cluster that has nothing but GPU pools.
    yield noSchedule(NVIDIA_GPU, 'present');
  } else if (emitted) {
    yield noLabel(GPU_LABEL);
  }
  if (pool.architecture === Architecture.ARM64) yield noSchedule(LABEL.arch, 'arm64');
  if (pool.os === OperatingSystem.WINDOWS) yield noSchedule('node.kubernetes.io/os', 'windows');
}

/** What GKE refuses in a node pool, whichever tool asks for it. */
export function* gkeFaults(declared: PoolSpec, options: GkeOptions): Iterable<Fault> {
  const pool = sized(declared, options);
  yield* nameFaults('GKE', pool, NAME_RULE);
  yield* sizeFaults('GKE', declared, options);
  // GKE attaches GPUs by gpuType, but only to some machine types, and not to the default one.
  yield* instanceTypeCountFaults('GKE', pool, 1);
  yield* machineFaults(GOOGLE, pool);
  yield* managedPoolFaults('GKE', declared, RANGES);
  yield* fixedSizeFaults(declared, pool, options);
  yield* gpuFaults(pool);
  yield* regionFaults(pool, options.location);
  yield* labelFaults(pool);
}

function* regionFaults(pool: PoolSpec, location: string): Iterable<Fault> {
  const region = /^[a-z]+-[a-z]+\d+/.exec(location)?.[0];
  // A location that is a Terraform reference names no region.
  if (!region) return;
  for (const zone of pool.zones) {
    if (!GOOGLE.zone.test(zone) || zone.startsWith(`${region}-`)) continue;
    yield {
      message: `the zone ${quote(zone)} is not in the region ${region}`,
      fix: "change zones, or the provisioner's location",
    };
  }
}

function* labelFaults(pool: PoolSpec): Iterable<Fault> {
  for (const key of Object.keys(pool.labels)) {
    if (/^(kubernetes|k8s)\.io\//.test(key) || OWN_LABELS.includes(key)) {
      const rule = 'GKE keeps kubernetes.io/, k8s.io/ and the labels that it sets for itself';
      yield reservedLabel(key, rule);
    } else {
      yield* kubeletLabelFaults([key]);
    }
  }
  const characters = Object.entries(pool.labels).flat().join('').length;
  if (characters > MOST_LABEL_CHARACTERS) {
    yield {
      message:
        `the labels have ${characters} characters in all, ` +
        `but GKE takes ${MOST_LABEL_CHARACTERS}`,
      fix: 'use fewer or shorter labels',
    };
  }
}

function* gpuFaults(pool: PoolSpec): Iterable<Fault> {
  if (pool.gpusFromMachines) {
    yield {
      message:
        'GKE needs the number and model of the GPUs, and the instance type does not tell them',
      fix: 'choose a type that comes with GPUs, such as "g2-standard-4", or set allocatable.gpus and gpuType',
    };
    return;
  }
  if (pool.gpus === 0) {
    yield* undeclaredGpuFaults(pool);
    return;
  }
  if (!pool.gpuType) {
    yield { message: 'GKE needs the model of the GPUs', fix: 'set gpuType, such as "nvidia-l4"' };
  }
  if (pool.gpuResource !== NVIDIA_GPU) {
    yield {
      message: `GKE offers every GPU as ${NVIDIA_GPU}, not as ${pool.gpuResource}`,
      fix: 'remove allocatable.gpuResource',
    };
  }
}

function* undeclaredGpuFaults({ gpuType, instanceTypes }: PoolSpec): Iterable<Fault> {
  if (!gpuType && !instanceTypes.some((type) => MACHINE_WITH_GPUS.test(type))) return;
  const cause = quote(gpuType ?? instanceTypes[0]);
  yield {
    message: `${cause} means nodes with GPUs, which GKE taints, but the pool declares none`,
    fix: 'set allocatable.gpus and gpuType',
  };
}

/**
 * A GPU pool may restate its accelerator, to share or partition it. Another pool would gain GKE's
 * GPU taint.
 * @param path that of the list of accelerators
 */
export function acceleratorGuards(pool: PoolSpec, path: string): Guards {
  return pool.gpus > 0 ? { [`${path}.0.type`]: 'gpuType' } : { [path]: 'allocatable.gpus' };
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
