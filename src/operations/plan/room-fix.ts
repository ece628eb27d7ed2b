/** How many more nodes end the wait of a change's new pods. */
import { Consequences, consequencesAfter } from './consequences';
import { isDaemonPod, PlanContext } from './context';
import { Outcome } from './types';
import { cheapestThatWork, Summarized } from '../../advice/proposal';
import { COST } from '../../advice/step';
import { groupBy, sortBy } from '../../model/collections';
import { Node } from '../../model/host';
import { Pool } from '../../model/pool';
import { atRest } from '../../model/shapes';
import { count, someOf } from '../../model/text';
import { LABEL } from '../../model/well-known';

/** Each number of nodes that is tried costs a whole plan. */
const MOST_NODES_TRIED = 4;

export const WITHOUT_ROOM: readonly Outcome[] = ['pending', 'may-stay-pending', 'may-preempt'];

/** It names a number of nodes only if the change has been planned again with them. */
export function roomFix(now: Consequences): string {
  const { context, landings } = now;
  const orFewer = context.targets.length > 1 ? ', or change fewer nodes at a time' : '';
  const byNode = groupBy(landings.replacements.keys(), ({ node }) => node!);
  const fullestFirst = sortBy(byNode, ([, pods]) => -pods.length).map(([name]) => name);
  const proposals = fullestFirst.slice(0, MOST_NODES_TRIED).map((_, index) => ({
    cost: COST.newNode * (index + 1),
    tryOut: () => tryNodesLike(fullestFirst.slice(0, index + 1), context),
  }));
  const [fix] = cheapestThatWork(proposals, 1);
  return (fix?.summary ?? 'add nodes that suit them') + orFewer;
}

/** What a fix of something else leaves undone. */
export function cautionsAboutRoom(achieved: string, { landings }: Consequences): string[] {
  const waiting = [...landings.replacements.values()].filter(({ outcome }) =>
    WITHOUT_ROOM.includes(outcome),
  );
  if (waiting.length === 0) return [];
  return [`${achieved}, but ${count(waiting.length, 'new pod')} may stay Pending`];
}

function tryNodesLike(names: readonly string[], context: PlanContext): Summarized | undefined {
  const { inventory, pools } = context.view;
  const twinsByPool = new Map<Pool, Node[]>(
    pools.map((pool) => {
      const originals = pool.hosts.filter(({ name, open }) => !open && names.includes(name));
      return [pool, originals.map(({ name }) => twinOf(inventory.nodes.get(name)!, pool))];
    }),
  );
  const agents = names.flatMap((name) => context.podsOn(name)).filter(isDaemonPod);
  const preparation = {
    pools: [...twinsByPool].map(([pool, twins]) => ({ ...pool, hosts: [...pool.hosts, ...twins] })),
    newNodes: [...twinsByPool.values()].flat(),
    newPods: agents.map((pod) => ({ ...pod, name: twinName(pod.name), node: twinName(pod.node!) })),
  };
  const { replacements } = consequencesAfter(preparation, context).landings;
  if ([...replacements.values()].some(({ outcome }) => WITHOUT_ROOM.includes(outcome))) {
    return undefined;
  }
  return { summary: `first add ${count(names.length, 'node')} like ${someOf(names)}` };
}

function twinOf(node: Node, pool: Pool): Node {
  const name = twinName(node.name);
  const labels = new Map(node.labels).set(LABEL.hostname, name);
  return { ...node, ...atRest(node, pool), name, labels, conditions: new Map() };
}

/** No object can have such a name. */
function twinName(name: string): string {
  return `${name} (new)`;
}
