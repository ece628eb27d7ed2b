import { Term } from './selector';

/** A PersistentVolumeClaim. */
export interface Claim {
  /** The volume that it is bound to. */
  readonly volumeName?: string;
  readonly storageClassName?: string;
  /** Its access mode is `ReadWriteOncePod`. */
  readonly singlePod?: boolean;
}

/** A PersistentVolume. */
export interface Volume {
  /** The nodes that can reach it. Absent means all. */
  readonly nodeTerms?: readonly Term[];
  /** The nodes that its zone and region labels allow. Absent means all. */
  readonly zoneTerms?: readonly Term[];
}
