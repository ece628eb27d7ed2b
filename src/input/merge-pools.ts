import { withNodePool } from '../model/emitted-pool';
import { isKarpenterPool, Pool, redeclared } from '../model/pool';
import { limitDifferences, nodeDifferences } from '../model/pool-differences';
import { MANAGED_GROUP_LABEL } from '../model/read/eksctl';
import { sameTaint } from '../model/taint';
import { KARPENTER_POOL_LABEL, LABEL } from '../model/well-known';

/**
 * The pools of `pools.json`, and the Karpenter NodePools and eksctl groups that are none of them. A
 * pool is judged by what makes its nodes: the config that is about to be applied, or else the
 * NodePool that the cluster has.
 */
export function mergePools(
  own: readonly Pool[],
  nodePools: readonly Pool[],
  groups: readonly Pool[],
): Pool[] {
  const taken = new Set<Pool | undefined>();
  const merged = own.map((pool) => {
    const nodePool = configOf(pool, nodePools, KARPENTER_POOL_LABEL);
    const group = configOf(pool, groups, MANAGED_GROUP_LABEL);
    if (nodePool && isMadeBy(pool, nodePool)) {
      taken.add(nodePool);
      return byNodePool(pool, nodePool);
    }
    if (nodePool && isPartOf(pool, nodePool)) taken.add(nodePool);
    taken.add(group);
    // The app that wrote a group's config has put all that it says in `pools.json`, and more.
    return group && pool.declared!.external ? byGroup(pool, group) : pool;
  });
  const names = new Set(own.map(({ name }) => name));
  for (const pool of [...nodePools, ...groups]) {
    if (taken.has(pool)) continue;
    merged.push(names.has(pool.name) ? namedByPath(pool) : pool);
    names.add(pool.name);
  }
  return merged;
}

/** @param key the label by which the config's nodes name it */
function configOf(pool: Pool, configs: readonly Pool[], key: string): Pool | undefined {
  const wanted = pool.declared!.labels[key] ?? pool.name;
  return configs.find(({ name }) => name === wanted);
}

/** A description of a pool that is made elsewhere need not say that Karpenter makes it. */
function isMadeBy(pool: Pool, nodePool: Pool): boolean {
  return isKarpenterPool(pool) || selectsNodesOf(pool, nodePool, []);
}

/** `import` splits a NodePool that no provisioner writes, and gives one of the parts its name. */
function isPartOf(pool: Pool, nodePool: Pool): boolean {
  return selectsNodesOf(pool, nodePool, [LABEL.arch, LABEL.os, LABEL.hostname]);
}

/** @param varyingKeys labels that the NodePool need not state, as its nodes differ in them */
function selectsNodesOf(pool: Pool, nodePool: Pool, varyingKeys: readonly string[]): boolean {
  const { selector, labels } = pool.declared!;
  if (labels[MANAGED_GROUP_LABEL] !== undefined) return false;
  return Object.entries(selector).every(
    ([key, value]) => varyingKeys.includes(key) || nodePool.declared!.labels[key] === value,
  );
}

function byNodePool(pool: Pool, nodePool: Pool): Pool {
  const stated = pool.declared!;
  const actual = withNodePool(stated, nodePool.declared!);
  if (!nodePool.isStored) return redeclared(pool, actual);

  // The cluster's own NodePool leaves nothing out, as a description may.
  const whole = redeclared(pool, { ...actual, external: undefined });
  const differences = [...nodeDifferences(stated, actual), ...limitDifferences(stated, actual)];
  if (differences.length === 0) return whole;
  return { ...whole, mismatch: { kind: 'differs', from: 'NodePool', stated, differences } };
}

function byGroup(pool: Pool, group: Pool): Pool {
  const { startupTaints } = pool.declared!;
  const actual = withNodePool(pool.declared!, group.declared!);
  // eksctl has no list of the taints that an agent removes.
  const taints = actual.taints.filter((taint) => !startupTaints.some((s) => sameTaint(s, taint)));
  return redeclared(pool, { ...actual, taints, startupTaints, external: undefined });
}

/** A node group and a NodePool may share a name. */
function namedByPath(pool: Pool): Pool {
  return { ...pool, name: pool.path, declared: { ...pool.declared!, name: pool.path } };
}
