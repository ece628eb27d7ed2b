import { Budgets } from './budgets';
import { comebackOf } from './comeback';
import { PlanContext } from './context';
import { drainImpacts, withStalls } from './drain';
import { impactOn } from './impacts';
import { Landings, landingsOf } from './landings';
import { Impact, Outcome, Setback } from './types';
import { ClusterPod } from '../../model/cluster-pod';

/** The outcomes in which a replacement certainly gets a node. */
const BOUND: readonly Outcome[] = ['fits', 'may-return', 'returns'];

/** Which pods a change removes, and where the new ones land. */
export interface Consequences {
  readonly context: PlanContext;
  readonly budgets: Budgets;
  readonly impacts: readonly Impact[];
  readonly landings: Landings;
  /** Of a rolling upgrade, as far as the first setback. The rest is then their sum. */
  readonly steps?: readonly Step[];
}

export interface Step extends Consequences {
  readonly setback?: Setback;
}

export function consequencesAtOnce(context: PlanContext): Consequences {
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
