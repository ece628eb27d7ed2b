import { Budgets } from './budgets';
import { comebackOf } from './comeback';
import { PlanContext } from './context';
import { drainImpacts, withStalls } from './drain';
import { impactOn } from './impacts';
import { Landings, landingsOf } from './landings';
import { Impact, Outcome, podId } from './types';
import { Budget } from '../../model/budget';
import { ClusterPod } from '../../model/cluster-pod';
import { Node } from '../../model/host';
import { Inventory } from '../../model/inventory';
import { Pool } from '../../model/pool';

/** The outcomes in which a replacement certainly gets a node. */
const BOUND: readonly Outcome[] = ['fits', 'may-return', 'returns'];

/** Which pods a change removes, and where the new ones land. */
export interface Consequences {
  readonly context: PlanContext;
  readonly budgets: Budgets;
  readonly impacts: readonly Impact[];
  readonly landings: Landings;
}

/** What a fix does to the cluster before the change is made. */
export interface Preparation {
  /** In place of all the cluster's own. */
  readonly budgets?: readonly Budget[];
  readonly pools?: readonly Pool[];
  readonly quotas?: Inventory['quotas'];
  readonly newNodes?: readonly Node[];
  readonly newPods?: readonly ClusterPod[];
}

export function consequencesOf(context: PlanContext): Consequences {
  const budgets = new Budgets(context.view.inventory);
  if (context.change.verb !== 'drain') {
    const impacts = context.targets.flatMap((target) =>
      context.podsOn(target.after.name).map((pod) => impactOn(pod, target, context)),
    );
    return { context, budgets, impacts, landings: landingsOf(impacts, context) };
  }
  const hoped = drainImpacts(context, budgets);
  const ifAllGo = { context, budgets, impacts: hoped, landings: landingsOf(hoped, context) };
  const impacts = withStalls(hoped, context, budgets, (pod) => isReplaced(pod, ifAllGo));
  if (impacts === hoped) return ifAllGo;
  return { context, budgets, impacts, landings: landingsOf(impacts, context) };
}

/** Whether another pod will certainly run in place of one that leaves. */
export function isReplaced(pod: ClusterPod, { context, landings }: Consequences): boolean {
  if (comebackOf(pod, context).comesBack !== 'yes') return false;
  return BOUND.includes(landings.replacements.get(pod)!.outcome);
}

/** The trial of a fix: the same change to the same nodes, on a fork of the cluster. */
export function consequencesAfter(fix: Preparation, context: PlanContext): Consequences {
  const { view, change, targetNames } = context;
  const { budgets = view.inventory.budgets, pools = view.pools, newNodes = [], newPods = [] } = fix;
  const { quotas = view.inventory.quotas } = fix;
  const nodes = new Map(view.inventory.nodes);
  for (const node of newNodes) nodes.set(node.name, node);
  const pods = new Map(view.inventory.pods);
  for (const pod of newPods) pods.set(podId(pod), pod);
  const inventory = Object.assign(new Inventory(), view.inventory, {
    budgets,
    quotas,
    nodes,
    pods,
  });
  // A selector would match a new node too.
  const byName = { ...change, selector: undefined, names: [...targetNames] };
  return consequencesOf(new PlanContext({ ...view, inventory, pools }, byName));
}
