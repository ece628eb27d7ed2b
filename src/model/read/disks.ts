/** What the scheduler needs in order to count the volumes on a node. */
import { Field } from './field';
import { AttachLimits, Disk, StorageDrivers } from '../storage';

/** A volume plugin of Kubernetes' own, whose volumes now count as those of a CSI driver. */
interface MigratedPlugin {
  readonly provisioner: string;
  readonly driver: string;
  /** The field of a volume that holds the source, and the field of that which names the disk. */
  readonly source: string;
  readonly id: string;
}

const MIGRATED: readonly MigratedPlugin[] = [
  {
    provisioner: 'kubernetes.io/aws-ebs',
    driver: 'ebs.csi.aws.com',
    source: 'awsElasticBlockStore',
    id: 'volumeID',
  },
  {
    provisioner: 'kubernetes.io/gce-pd',
    driver: 'pd.csi.storage.gke.io',
    source: 'gcePersistentDisk',
    id: 'pdName',
  },
  {
    provisioner: 'kubernetes.io/azure-disk',
    driver: 'disk.csi.azure.com',
    source: 'azureDisk',
    id: 'diskURI',
  },
  {
    provisioner: 'kubernetes.io/cinder',
    driver: 'cinder.csi.openstack.org',
    source: 'cinder',
    id: 'volumeID',
  },
  {
    provisioner: 'kubernetes.io/portworx-volume',
    driver: 'pxd.portworx.com',
    source: 'portworxVolume',
    id: 'volumeID',
  },
];
const BY_SOURCE = new Map(MIGRATED.map((plugin) => [plugin.source, plugin]));

const AWS_ZONE_PREFIX = /^aws:\/\/[^/]*\//;
const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/** @param spec that of a PersistentVolume */
export function readDisk(spec: Field): Disk | undefined {
  const driver = spec.get('csi').get('driver').string();
  const handle = spec.get('csi').get('volumeHandle').string();
  return driver && handle ? { driver, handle } : readMigratedDisk(spec);
}

/** The disks that a pod names with no claim. An inline `csi` volume is not attached. */
export function readInlineDisks(volumes: readonly Field[]): Disk[] | undefined {
  const disks = volumes.flatMap((volume) => readMigratedDisk(volume) ?? []);
  return disks.length > 0 ? disks : undefined;
}

function readMigratedDisk(volume: Field): Disk | undefined {
  const source = volume.keys().find((key) => BY_SOURCE.has(key));
  if (source === undefined) return undefined;
  const { driver, id } = BY_SOURCE.get(source)!;
  const handle = volume.get(source).get(id).string();
  return handle ? { driver, handle: handle.replace(AWS_ZONE_PREFIX, '') } : undefined;
}

/**
 * The class that each claim template names, if any does.
 * @param specs the claims' specs, by the name of the volume
 */
export function readClaimClasses(
  specs: readonly (readonly [name: string, spec: Field])[],
): ReadonlyMap<string, string> | undefined {
  const named = specs.flatMap(([name, spec]) => {
    const className = spec.get('storageClassName').string();
    return className === undefined ? [] : [[name, className] as const];
  });
  return named.length > 0 ? new Map(named) : undefined;
}

/** @param root a CSINode */
export function readAttachLimits(root: Field): AttachLimits {
  const readLimit = (driver: Field): [string, number] => [
    driver.get('name').string() ?? '',
    driver.get('allocatable').get('count').integer() ?? Infinity,
  ];
  return new Map(root.get('spec').get('drivers').list(readLimit));
}

/** @param root a StorageClass */
export function addStorageClass(drivers: StorageDrivers, root: Field, name: string): void {
  const provisioner = root.get('provisioner').string() ?? '';
  const migrated = MIGRATED.find((plugin) => plugin.provisioner === provisioner);
  drivers.byClass.set(name, migrated?.driver ?? provisioner);

  const metadata = root.get('metadata');
  const isSet = (key: string): boolean => metadata.get('annotations').get(key).value === 'true';
  if (DEFAULT_CLASS_ANNOTATIONS.some(isSet)) {
    drivers.addDefaultClass(name, metadata.get('creationTimestamp').string());
  }
}
