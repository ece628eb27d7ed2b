// What reaches the cluster is the rendered NodePool, whatever props, overrides and patches made
// it. So that is what we judge, read as the command line reads it.

import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { declaredPool } from './declarations';
import { Manifests, objectsIn } from './hooks';
import { nodeClassesOf, withNodeClass } from './node-classes';
import { isNodePool, withNodePool } from '../../model/emitted-pool';
import { fingerprint, formatPath, Json } from '../../model/json';
import { DeclaredPool } from '../../model/pool';
import { Problem, refuse } from '../../model/problem';
import { Field } from '../../model/read/field';
import { readKarpenterPool } from '../../model/read/karpenter-pool';
import { listItems } from '../../model/read/pod-templates';
import { taintSlot } from '../../model/taint';
import { KARPENTER_POOL_LABEL } from '../../model/well-known';
import { acknowledgementsOver } from '../placing/targets';
import { ClusterRecord, governingCluster, pathOf, POOL, PoolRecord, poolsOf } from '../records';
import { withoutTokens } from '../tokens/manifest';

export interface EmittedPool {
  readonly pool: DeclaredPool;
  /** Absent for a NodePool that no construct declares. */
  readonly record?: PoolRecord;
  /** Whether overrides, patches or a NodePool written by hand give it other nodes than its props. */
  readonly differsFromProps: boolean;
}

interface RenderedNodePool {
  readonly object: ApiObject;
  /** The pool construct that emits it. */
  readonly owner?: PoolRecord;
  readonly pool: DeclaredPool;
}

/** The objects that bear on a cluster's pools, for a caller that needs no workload. */
export function renderPoolObjects(app: IConstruct): Manifests {
  const objects = objectsIn(app).filter(({ kind }) => /(NodePool|NodeClass|List)$/.test(kind));
  return new Map(objects.map((object) => [object, object.toJson()]));
}

/** A cluster's pool constructs, and then the NodePools that were written by hand. */
export function emittedPools(cluster: ClusterRecord, manifests: Manifests): EmittedPool[] {
  const nodePools = nodePoolsIn(cluster, manifests);
  const byHand = nodePools.filter(({ owner }) => !owner);
  const emitted = poolsOf(cluster).flatMap((record) => {
    const own = nodePools.find(({ owner }) => owner === record);
    const isRemoved = record.nodePool && !record.declared.external && !own;
    if (isRemoved) return [];
    const described = byHand.find(({ pool }) => describes(record, pool.name));
    return [asEmitted(record, own?.pool ?? unemittedPool(record) ?? described?.pool)];
  });
  for (const { object, pool } of byHand) {
    if (emitted.some((other) => other.pool.labels[KARPENTER_POOL_LABEL] === pool.name)) continue;
    const isTaken = emitted.some((other) => other.pool.name === pool.name);
    const named = {
      ...pool,
      name: isTaken ? `NodePool/${pool.name}` : pool.name,
      path: pathOf(object),
      acknowledgements: [...acknowledgementsOver(object), ...pool.acknowledgements],
    };
    emitted.push({ pool: named, differsFromProps: true });
  }
  const nodeClasses = nodeClassesOf(cluster, manifests);
  return emitted.map((each) => ({ ...each, pool: withNodeClass(each.pool, nodeClasses) }));
}

function nodePoolsIn(cluster: ClusterRecord, manifests: Manifests): RenderedNodePool[] {
  const found: RenderedNodePool[] = [];
  for (const [object, json] of manifests) {
    for (const item of listItems(json).filter(isNodePool)) {
      const owner = POOL.get(object.node.scope);
      if ((owner?.cluster ?? governingCluster(object)) !== cluster) continue;
      found.push({ object, owner, pool: readNodePool(pathOf(object), item) });
    }
  }
  return found;
}

/** Whether a pool that emits no NodePool stands for the one of this name. */
function describes({ declared, nodePool }: PoolRecord, name: string): boolean {
  if (nodePool || !declared.external) return false;
  return (declared.labels[KARPENTER_POOL_LABEL] ?? declared.name) === name;
}

/** The NodePool that another app emits from the same declaration. */
function unemittedPool({ nodePool, declared }: PoolRecord): DeclaredPool | undefined {
  return nodePool && readNodePool(declared.path, nodePool.rendered);
}

function asEmitted(record: PoolRecord, nodePool?: DeclaredPool): EmittedPool {
  const declared = { ...declaredPool(record), platform: record.platform };
  if (!nodePool) return { pool: declared, record, differsFromProps: false };
  const fromProps = record.nodePool?.fromProps;
  const expected = fromProps && readNodePool(declared.path, fromProps);
  return {
    pool: withAdditions(withNodePool(declared, nodePool), record),
    record,
    differsFromProps: !expected || nodesOf(expected) !== nodesOf(nodePool),
  };
}

function withAdditions(pool: DeclaredPool, { additions }: PoolRecord): DeclaredPool {
  if (!additions) return pool;
  const added = additions.taints.filter(
    (taint) => !pool.taints.map(taintSlot).includes(taintSlot(taint)),
  );
  const labels = { ...additions.labels, ...pool.labels };
  return { ...pool, labels, taints: [...pool.taints, ...added] };
}

/** Equal for two pools that make the same nodes, and as many. */
function nodesOf({ labels, requirements, taints, startupTaints, maxNodes }: DeclaredPool): string {
  return fingerprint([labels, requirements, taints, startupTaints, maxNodes]);
}

function readNodePool(place: string, json: Json): DeclaredPool {
  const problems: Problem[] = [];
  const { json: known, deferred } = withoutTokens(json);
  const pool = readKarpenterPool(Field.root(known, problems));
  const faults = problems.map(({ field, message, fix }) => ({
    message: `in its NodePool, ${formatPath(field)}: ${message}`,
    fix,
  }));
  refuse(place, ...faults);
  return deferred.length > 0 ? { ...pool, deferred } : pool;
}
