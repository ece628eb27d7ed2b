import { IConstruct } from 'constructs';
import { constructsIn, Manifests } from './hooks';
import { Json, valueAt } from '../../model/json';
import { DeclaredPool } from '../../model/pool';
import { listItems } from '../../model/read/pod-templates';
import { ClusterRecord, governingCluster, NODE_CLASS, NodeClassRecord } from '../records';
import { withoutTokens } from '../tokens/manifest';

const KIND = 'EC2NodeClass';

/** The cluster of an object. A node class names its own, wherever it is in the app. */
export function clusterOfObject(object: IConstruct): ClusterRecord | undefined {
  return NODE_CLASS.get(object.node.scope)?.cluster ?? governingCluster(object);
}

/** A cluster's `Ec2NodeClass` constructs. */
export function nodeClassRecords(cluster: ClusterRecord): NodeClassRecord[] {
  return constructsIn(cluster.construct.node.root)
    .flatMap((construct) => NODE_CLASS.get(construct) ?? [])
    .filter((record) => record.cluster === cluster);
}

/** The node classes that another app emits from the same declarations. */
export function unemittedNodeClasses(cluster: ClusterRecord): Json[] {
  return cluster.emitPools ? [] : nodeClassRecords(cluster).map(({ manifest }) => manifest);
}

export function nodeClassesOf(cluster: ClusterRecord, manifests: Manifests): Json[] {
  const rendered = [...manifests].flatMap(([object, json]) =>
    listItems(json).filter(({ kind }) => kind === KIND && clusterOfObject(object) === cluster),
  );
  return [...rendered, ...unemittedNodeClasses(cluster)].map((each) => withoutTokens(each).json);
}

/** Puts what a pool's node class states on the pool, so that `pools.json` alone tells it. */
export function withNodeClass(pool: DeclaredPool, nodeClasses: readonly Json[]): DeclaredPool {
  const ref = valueAt(pool.nodePoolSpec, ['template', 'spec', 'nodeClassRef']) ?? pool.nodeClass;
  if (typeof ref?.kind !== 'string' || typeof ref.name !== 'string') return pool;
  const nodeClass = { kind: ref.kind, name: ref.name };
  const found = nodeClasses.find(
    ({ kind, metadata }) => kind === ref.kind && metadata?.name === ref.name,
  );
  if (!found) return { ...pool, nodeClass };
  const maxPods = valueAt(found, ['spec', 'kubelet', 'maxPods']);
  return {
    ...pool,
    nodeClass,
    maxPods: Number.isSafeInteger(maxPods) ? maxPods : undefined,
    diskSize: statedDiskSize(found.spec ?? {}),
  };
}

function statedDiskSize({ blockDeviceMappings, instanceStorePolicy }: Json): string | undefined {
  // With that policy a machine's local disks hold the pods' data instead.
  if (instanceStorePolicy || !Array.isArray(blockDeviceMappings)) return undefined;
  return blockDeviceMappings.find((volume) => volume?.rootVolume)?.ebs?.volumeSize;
}
