/** Small storage objects for tests. */

export const DRIVER = 'disk.example.com';

/** @param limits by driver; null for one with no limit */
export function csiNodeObject(name, limits) {
  const drivers = Object.entries(limits).map(([driver, count]) => ({
    name: driver,
    nodeID: name,
    allocatable: count === null ? undefined : { count },
  }));
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'CSINode',
    metadata: { name },
    spec: { drivers },
  };
}

export function storageClassObject(name, provisioner, metadata = {}) {
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name, ...metadata },
    provisioner,
    volumeBindingMode: 'WaitForFirstConsumer',
  };
}

export function claimSpec(more = {}) {
  return { accessModes: ['ReadWriteMany'], resources: { requests: { storage: '1Gi' } }, ...more };
}

export function claimObject(name, spec = {}, metadata = {}) {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name, namespace: 'default', ...metadata },
    spec: claimSpec(spec),
  };
}

/** A claim and the volume that it is bound to. */
export function boundClaim(name, { namespace = 'default', source = undefined }: any = {}): any[] {
  const volumeName = `${namespace}-${name}`;
  const annotations = { 'pv.kubernetes.io/bind-completed': 'yes' };
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: volumeName },
    spec: {
      accessModes: ['ReadWriteMany'],
      capacity: { storage: '1Gi' },
      claimRef: { namespace, name },
      ...(source ?? { csi: { driver: DRIVER, volumeHandle: volumeName } }),
    },
  };
  return [volume, claimObject(name, { volumeName }, { namespace, annotations })];
}

/** Spread into a pod spec. */
export function mounting(...claims) {
  return {
    volumes: claims.map((claimName, i) => ({
      name: `v${i}`,
      persistentVolumeClaim: { claimName },
    })),
  };
}
