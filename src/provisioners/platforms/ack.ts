import { Fact, PoolOrigin, someLabel } from './known-facts';
import { kubeletMaySet } from './kubelet';
import { ALIBABA, hasNvidiaGpus, instanceTypeCountFaults, machineFaults } from './machines';
import { managedPoolFaults, NodeRanges } from './managed';
import { networkFaults, Networks, networksOf } from './networks';
import { Json } from '../../model/json';
import { Fault } from '../../model/problem';
import { unlessEmpty } from '../format';
import { ManagedPoolOptions } from '../options';
import { Architecture, OperatingSystem, PoolSpec } from '../pool-spec';
import { hasGpus } from '../settings';
import { sized, SizedPool, sizeFaults } from '../sizing';
import { registeredTaints } from '../spelling';
import { gpuTypeNotWritten, startupTaintsLookLasting } from '../unsupported';

const MOST_VSWITCHES = 8;
const MOST_INSTANCE_TYPES = 10;
const RANGES: NodeRanges = { diskGiB: [20, 2048], maxPods: [1, Infinity] };

export function* ackFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Iterable<Fact> {
  // The value is an id that ACK makes up when it creates the pool.
  if (emitted || named) yield someLabel('alibabacloud.com/nodepool-id');
  if (hasNvidiaGpus(pool)) yield someLabel('aliyun.accelerator/nvidia_name');
}

/** What ACK refuses in a node pool, whichever tool asks for it. */
export function* ackFaults(
  declared: PoolSpec,
  options: ManagedPoolOptions,
  vswitches: Networks,
  mostNodes: number,
): Iterable<Fault> {
  const pool = sized(declared, options);
  yield* sizeFaults('ACK', declared, options, mostNodes);
  const countFaults = [...instanceTypeCountFaults('ACK', pool, MOST_INSTANCE_TYPES)];
  yield* countFaults;
  if (pool.instanceTypes.length === 0 && countFaults.length === 0) {
    yield {
      message: 'ACK has no default instance type',
      fix: 'set instanceTypes on the pool, or defaultInstanceTypes on the provisioner',
    };
  }
  yield* machineFaults(ALIBABA, pool);
  yield* managedPoolFaults('ACK', declared, RANGES);
  yield* networkFaults(pool, vswitches);
  const networks = networksOf(pool, vswitches).length;
  if (networks > MOST_VSWITCHES) {
    yield {
      message:
        `ACK takes at most ${MOST_VSWITCHES} vSwitches for a pool, ` + `but ${networks} are given`,
      fix: 'use fewer vSwitches or zones',
    };
  }
  if (pool.os === OperatingSystem.WINDOWS && pool.architecture === Architecture.ARM64) {
    yield { message: 'ACK has no Windows image for arm64', fix: 'use Linux for this pool' };
  }
}

export function ackUnsupported(pool: SizedPool): string[] {
  // ACK is not known to refuse these, so they are no error.
  const doubtfulKeys = Object.keys(pool.labels).filter((key) => !kubeletMaySet(key));
  const doubtful = doubtfulKeys.map(
    (key) =>
      `the label ${key} is written, but may never reach the nodes, since a kubelet cannot set it`,
  );
  return [...gpuTypeNotWritten(pool, 'ACK'), ...startupTaintsLookLasting(pool, 'ACK'), ...doubtful];
}

export function scalingType(pool: PoolSpec): string {
  if (hasGpus(pool)) return 'gpu';
  return pool.spot ? 'spot' : 'cpu';
}

/** The fields about machines, which the API and Terraform spell alike. */
export function machineFields(pool: PoolSpec, vswitches: Networks): Json {
  return {
    vswitch_ids: networksOf(pool, vswitches),
    instance_types: pool.instanceTypes,
    instance_charge_type: 'PostPaid',
    spot_strategy: pool.spot ? 'SpotAsPriceGo' : 'NoSpot',
    image_type: imageType(pool),
    system_disk_size: pool.diskSizeGiB,
  };
}

function imageType(pool: PoolSpec): string | undefined {
  if (pool.os === OperatingSystem.WINDOWS) return 'Windows';
  return pool.architecture === Architecture.ARM64 ? 'AliyunLinux3Arm64' : undefined;
}

/** The fields about the Node, which the API and Terraform spell alike. */
export function nodeFields(pool: PoolSpec): Json {
  return {
    labels: unlessEmpty(Object.entries(pool.labels).map(([key, value]) => ({ key, value }))),
    taints: unlessEmpty(registeredTaints(pool)),
  };
}
