import { Twin } from './twins';
import { podId } from './types';
import { Budget } from '../../model/budget';
import { ClusterPod } from '../../model/cluster-pod';
import { groupBy } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Pool } from '../../model/pool';
import { View } from '../../model/view';

/** What is done to the cluster before a change is made: by a fix, or by the steps before. */
export interface Preparation {
  /** In place of all the cluster's own. */
  readonly budgets?: readonly Budget[];
  readonly quotas?: Inventory['quotas'];
  readonly newNodes?: readonly Twin[];
  readonly newPods?: readonly ClusterPod[];
  /** Their pods stay in the inventory, for budgets and quotas, and take no room anywhere. */
  readonly goneNodes?: ReadonlySet<string>;
}

export function forkOf(view: View, preparation: Preparation): View {
  const { budgets = view.inventory.budgets, quotas = view.inventory.quotas } = preparation;
  const { newNodes = [], newPods = [], goneNodes = new Set<string>() } = preparation;

  const nodes = new Map(view.inventory.nodes);
  for (const name of goneNodes) nodes.delete(name);
  for (const { node } of newNodes) nodes.set(node.name, node);

  const pods = new Map(view.inventory.pods);
  for (const pod of [...newNodes.flatMap(({ agents }) => agents), ...newPods]) {
    pods.set(podId(pod), pod);
  }

  const joining = groupBy(newNodes, ({ pool }) => pool);
  const changed = (pool: Pool): Pool => {
    const kept = pool.hosts.filter(({ name, open }) => open || !goneNodes.has(name));
    const added = joining.get(pool)?.map(({ node }) => node) ?? [];
    return { ...pool, hosts: [...kept, ...added] };
  };
  const inventory = Object.assign(new Inventory(), view.inventory, {
    budgets,
    quotas,
    nodes,
    pods,
  });
  return { ...view, inventory, pools: view.pools.map(changed) };
}
