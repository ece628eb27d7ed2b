/**
 * `import` turns a cluster's nodes into pool declarations that `audit` finds no drift in.
 *
 * `parts.ts` splits the nodes into sets that one declaration can describe, each with a selector.
 * `pool-names.ts` names them, and `imported-pool.ts` works out each one's attributes.
 */
import { describePool, ImportedPool } from './imported-pool';
import { Part, partition } from './parts';
import { nameParts } from './pool-names';
import { View } from '../../model/view';
import { poolLabelTest } from '../node-labels';

export interface ImportedCluster {
  readonly pools: readonly ImportedPool[];
  /** The nodes that no selector could tell from the others. */
  readonly leftOut: readonly string[];
  readonly extendedResourceToleration: boolean;
}

export function importCluster(view: View): ImportedCluster {
  const isPoolLabel = poolLabelTest(view);
  const { parts, leftOut } = partition(view.nodePools, isPoolLabel);
  const all = [...parts, ...emptyPools(view)];
  const names = nameParts(all, [...view.inventory.nodes.values()]);
  return {
    pools: all.map((part) => describePool(part, names.get(part)!, isPoolLabel)),
    leftOut: leftOut.map(({ name }) => name),
    extendedResourceToleration: view.settings.extendedResourceToleration,
  };
}

/** A Karpenter pool that has scaled to zero is described from its NodePool. */
function emptyPools({ declaredPools, nodePools }: View): Part[] {
  const withNodes = new Set(nodePools.map(({ declared }) => declared));
  return declaredPools
    .filter(({ declared }) => !withNodes.has(declared))
    .map((group) => ({
      group,
      nodes: [],
      selector: Object.entries(group.selector ?? {}),
      overlaps: false,
    }));
}
