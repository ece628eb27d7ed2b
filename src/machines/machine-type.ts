// This folder knows the clouds' machine types, and what a node of each type offers on each
// platform: its size as a range, and its labels. It is data and pure functions. A fact that we
// lack is left out and reads as unknown, so that it never becomes a definite no.

export const CLOUDS = ['aws', 'google', 'azure', 'alibaba'] as const;
export type Cloud = (typeof CLOUDS)[number];

export const MIB_PER_GIB = 1024;

/** A machine as its cloud advertises it. This is plain JSON. */
export interface MachineType {
  readonly name: string;
  readonly cloud: Cloud;
  /** As the cloud's own labels have it: `m6i`, `n2`, `Ds_v5`, `ecs.g7`. */
  readonly family: string;
  /** The vCPUs that the operating system sees. */
  readonly cpu: number;
  readonly memoryMiB: number;
  readonly architecture: 'amd64' | 'arm64';
  /** Absent when it has none. */
  readonly gpu?: Device;
  /** Inferentia, Trainium, TPUs and the like. Absent when it has none. */
  readonly accelerator?: Device;
  /** All of its local disks together. Absent when unknown. */
  readonly localDiskGB?: number;
  /** Absent when unknown. */
  readonly network?: Network;
  /** What only AWS makes labels of. */
  readonly ec2?: Ec2Details;
}

export interface Device {
  /** In lower case: `nvidia`, `amd`, `aws`. Absent when unknown. */
  readonly manufacturer?: string;
  /** As the cloud's own labels have it: `a10g`, `nvidia-l4`, `A100`. Absent when unknown. */
  readonly name?: string;
  /** Absent when unknown. AWS counts a fraction of a GPU as 0. */
  readonly count?: number;
  /** Of one device. */
  readonly memoryMiB?: number;
  /** Of one device. */
  readonly cores?: number;
}

/** What limits the pods of a node whose pods take addresses from its network interfaces. */
export interface Network {
  /** On the default network card. */
  readonly interfaces: number;
  readonly addressesPerInterface: number;
}

/** Each is absent when unknown. */
export interface Ec2Details {
  readonly cpuManufacturer?: string;
  readonly clockMhz?: number;
  /** Empty on bare metal. */
  readonly hypervisor?: string;
  readonly encryptsInTransit?: boolean;
  /** Whether its local disks are NVMe. */
  readonly nvme?: boolean;
  /** 0 when it is not optimized for EBS by default. */
  readonly ebsMbps?: number;
  readonly networkMbps?: number;
  readonly efaInterfaces?: number;
}
