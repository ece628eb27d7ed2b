/** Objects with only the fields that bear on scheduling, so that reading them costs little. */

export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
export const NODE_GROUP = 'eks.amazonaws.com/nodegroup';
export const ZONES = ['zone-a', 'zone-b', 'zone-c'];

const READY = [{ type: 'Ready', status: 'True' }];

export interface Named {
  readonly name: string;
  readonly namespace: string;
}

export interface NodeProps {
  readonly labels: Record<string, string>;
  readonly taints?: readonly object[];
  readonly cpu: string;
  readonly memory: string;
}

export function node(name: string, { labels, taints, cpu, memory }: NodeProps): object {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { [HOSTNAME]: name, ...labels } },
    spec: { taints },
    status: { allocatable: { cpu, memory, pods: '110' }, conditions: READY },
  };
}

/** A pod spec with one container. */
export function asking(requests: Record<string, string>): object {
  return { containers: [{ name: 'main', image: 'example.com/app:1', resources: { requests } }] };
}

/** Part of a pod spec. */
export function mounting(claimName: string): object {
  return { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] };
}

/** A Deployment, ReplicaSet or StatefulSet, whose pods are labelled `app` with its name. */
export function controller(kind: string, metadata: Named, replicas: number, spec: object): any {
  const labels = { app: metadata.name };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata,
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

export function replicaSetOf(deployment: any): any {
  const { name, namespace } = deployment.metadata;
  const metadata = { name: `${name}-1`, namespace, ownerReferences: ownedBy(deployment) };
  return { ...deployment, kind: 'ReplicaSet', metadata };
}

/** Running if its spec names a node, and Pending if not. */
export function pod(metadata: object, spec: any): object {
  const status = spec.nodeName ? { phase: 'Running', conditions: READY } : { phase: 'Pending' };
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec, status };
}

/** @param overrides what its spec has beyond the template's */
export function podOf(owner: any, ordinal: number, overrides: object): object {
  const { template } = owner.spec;
  const metadata = {
    name: `${owner.metadata.name}-${ordinal}`,
    namespace: owner.metadata.namespace,
    labels: template.metadata.labels,
    ownerReferences: ownedBy(owner),
  };
  return pod(metadata, { ...template.spec, ...overrides });
}

/** A claim and its volume, which only the nodes that meet `requirement` can mount. */
export function boundClaim({ name, namespace }: Named, requirement?: object): object[] {
  const annotations = { 'pv.kubernetes.io/bind-completed': 'yes' };
  const required = { nodeSelectorTerms: [{ matchExpressions: [requirement] }] };
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name, namespace, annotations },
    spec: { volumeName: name },
    status: { phase: 'Bound' },
  };
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name },
    spec: { nodeAffinity: requirement && { required } },
  };
  return [claim, volume];
}

function ownedBy({ apiVersion, kind, metadata }: any): object[] {
  return [{ apiVersion, kind, name: metadata.name, controller: true }];
}
