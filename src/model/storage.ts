import { Term } from './selector';

/** A PersistentVolumeClaim. */
export interface Claim {
  /** The volume that it is bound to. */
  readonly volumeName?: string;
  readonly storageClassName?: string;
  /** Its access mode is `ReadWriteOncePod`. */
  readonly singlePod?: boolean;
  /** It was deleted, and waits for the pods that mount it to go. */
  readonly terminating?: boolean;
}

/** A PersistentVolume. */
export interface Volume {
  /** The nodes that can reach it. Absent means all. */
  readonly nodeTerms?: readonly Term[];
  /** The nodes that its zone and region labels allow. Absent means all. */
  readonly zoneTerms?: readonly Term[];
  /** Absent when no CSI driver serves it. */
  readonly disk?: Disk;
}

/** A volume as its CSI driver knows it. Two PersistentVolumes may be one disk. */
export interface Disk {
  readonly driver: string;
  readonly handle: string;
}

/** The CSI drivers of one node, each with how many volumes it can attach there, or Infinity. */
export type AttachLimits = ReadonlyMap<string, number>;

/** What a cluster says of its CSI drivers. */
export class StorageDrivers {
  /** From CSINodes, by the name of the node. */
  public readonly limitsByNode = new Map<string, AttachLimits>();
  /** Those whose CSIDriver has `preventPodSchedulingIfMissing`. */
  public readonly required = new Set<string>();
  /** The driver that makes the volumes of each StorageClass. */
  public readonly byClass = new Map<string, string>();
  /** The class of a claim that names none, and when it was made. */
  private newestDefault?: { readonly name: string; readonly createdAt: string };
  private readonly limited = new Set<string>();

  public get defaultClass(): string | undefined {
    return this.newestDefault?.name;
  }

  /** Of several default classes, admission takes the newest. */
  public addDefaultClass(name: string, createdAt: string = ''): void {
    if (createdAt < (this.newestDefault?.createdAt ?? '')) return;
    this.newestDefault = { name, createdAt };
  }

  public addNode(name: string, limits: AttachLimits): void {
    this.limitsByNode.set(name, limits);
    for (const [driver, limit] of limits) {
      if (limit < Infinity) this.limited.add(driver);
    }
  }

  /** Whether some node could refuse a pod for a volume of this driver. */
  public restricts(driver: string): boolean {
    return this.limited.has(driver) || this.required.has(driver);
  }
}
