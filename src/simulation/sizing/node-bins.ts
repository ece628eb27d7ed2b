/** Turns the nodes of a packing, and the pods that may move between them, into plain numbers. */
import { Bin, Item } from './bins';
import { PackedNode } from './layout';
import { isFavoured } from './thrift';
import { getOrCreate, groupBy, maxOf, memoized, sumBy, unique } from '../../model/collections';
import { ONE } from '../../model/quantity';
import { KUBELET_DEFAULT_PODS } from '../../model/well-known';
import { offerOf } from '../../scheduling/load';
import { FeasibleNodes } from '../feasibility';
import { narrowToLabels } from '../narrow-shape';
import { Binding, Packing } from '../packing';
import { PodGroup } from '../pod-group';

export interface NodeBin extends Bin {
  readonly packed: PackedNode;
  /** The pods that stay. */
  readonly fixed: readonly Binding[];
}

/** @param groupOf gets the group of each item that is made */
export function binsOf(
  nodes: readonly PackedNode[],
  movable: ReadonlySet<PodGroup>,
  packing: Packing,
  groupOf: Map<Item, PodGroup>,
): NodeBin[] {
  const isMovable = ({ group, doubts }: Binding): boolean => movable.has(group) && !doubts;
  const groups = unique(
    nodes.flatMap(({ bindings }) => bindings.filter(isMovable).map(({ group }) => group)),
  );
  const resources = unique(groups.flatMap(({ footprint }) => [...footprint.used.keys()]));
  const scales = resources.map((resource) => maxOf(nodes, (node) => roomOf(node, resource)) || 1);
  const shares = (amountOf: (resource: string) => number): number[] =>
    resources.map((resource, index) => amountOf(resource) / scales[index]);

  const kinds = [...groupBy(nodes, kindFinder(groups, packing)).values()];
  const nodesOf = memoized((feasible: FeasibleNodes) => new Set(feasible.nodes));
  const takes = ({ node, pool, sized }: PackedNode, group: PodGroup): boolean => {
    const feasible = packing.scenario.feasibleNodes(group);
    const template = packing.newNodes.get(node.name)?.template;
    if (!isFavoured(pool, group)) return false;
    if (!template) return nodesOf(feasible).has(node);
    // A pod that would narrow the node's labels might shut out another that is moved there.
    return (
      feasible.templates.includes(template) &&
      narrowToLabels(sized.host, group).includes(sized.host)
    );
  };
  const itemOf = memoized((group: PodGroup): Item => {
    const size = shares((resource) => Number(group.footprint.used.get(resource) ?? 0n));
    const item = {
      size,
      bulk: sumBy(size, Number),
      penalty: 0,
      suits: kinds.map(([first]) => takes(first, group)),
    };
    groupOf.set(item, group);
    return item;
  });

  return kinds.flatMap((alike, kind) =>
    alike.map((packed) => {
      const moves = (binding: Binding): boolean =>
        isMovable(binding) && itemOf(binding.group).suits[kind];
      const used = (resource: string): number => Number(packed.reserved.used.get(resource) ?? 0n);
      return {
        packed,
        kind,
        free: shares((resource) => roomOf(packed, resource) - used(resource)),
        fixed: packed.bindings.filter((binding) => !moves(binding)),
        pods: packed.bindings
          .filter(moves)
          .flatMap(({ group, count }) => Array<Item>(count).fill(itemOf(group))),
      };
    }),
  );
}

/** Gives what is the same for nodes that every one of these groups treats alike. */
function kindFinder(
  groups: readonly PodGroup[],
  { scenario }: Packing,
): (node: PackedNode) => unknown {
  const users = new Map<object, number[]>();
  unique(groups.map((group) => scenario.feasibleNodes(group))).forEach(({ nodes }, index) => {
    for (const node of nodes) getOrCreate(users, node, (): number[] => []).push(index);
  });
  return ({ node, pool, isNew, sized }) => (isNew ? sized.host : `${pool.name} ${users.get(node)}`);
}

/** What a node of unknown size holds already is all that it is known to have. */
function roomOf({ sized, reserved }: PackedNode, resource: string): number {
  const unknown =
    resource === 'pods' ? BigInt(KUBELET_DEFAULT_PODS) * ONE : reserved.used.get(resource);
  return Number(offerOf(sized, resource) ?? unknown ?? 0n);
}
