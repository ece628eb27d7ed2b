/**
 * Tries every way to place a few pods. It leaves out only what cannot matter:
 *
 * - The order, unless a spread or an affinity depends on it. Room and anti-affinity give the same
 *   answer in any order, so pods that have only those, and that no other pod counts, come last.
 * - All but one of the nodes that are alike and hold the same pods.
 * - Nodes that join before their first pod. An empty node never helps a pod on another.
 */
import { nodeKinds } from './node-kinds';
import { getOrCreate, groupBy, sortBy, uniqueBy } from '../../model/collections';
import { Host } from '../../model/host';
import { NodeTemplate } from '../node-template';
import { Packing } from '../packing';
import { hardestFirst } from '../packing-order';
import { isOrderSensitive, PodGroup } from '../pod-group';
import { Scenario } from '../scenario';

/** How many more steps may be tried. Searches share one, so that many cannot add up to a wait. */
export interface Budget {
  steps: number;
}

/** `unfinished` proves nothing. */
export type SearchResult = Packing | 'impossible' | 'unfinished';

/** One search leaves some of the budget to the next. */
const MOST_STEPS = 5_000;

/** @param accepts a packing that it refuses still shows that the pods may fit */
export function search(
  scenario: Scenario,
  budget: Budget,
  accepts: (packing: Packing) => boolean = () => true,
): SearchResult {
  const granted = Math.min(budget.steps, MOST_STEPS);
  const own = { steps: granted };
  const result = new Search(scenario, own, accepts).run();
  budget.steps -= granted - own.steps;
  return result;
}

class Search {
  private readonly order: readonly PodGroup[];
  private readonly sensitive: ReadonlySet<PodGroup>;
  private readonly kindOf: (node: Host) => string;
  private readonly deadEnds = new Set<string>();
  private readonly templateIds = new Map<NodeTemplate, number>();
  private isComplete = true;

  constructor(
    private readonly scenario: Scenario,
    private readonly budget: Budget,
    private readonly accepts: (packing: Packing) => boolean,
  ) {
    this.order = hardestFirst(scenario);
    this.sensitive = orderSensitiveGroups(scenario);
    this.kindOf = nodeKinds(scenario);
  }

  public run(): SearchResult {
    const found = this.complete(new Packing(this.scenario));
    return found ?? (this.isComplete ? 'impossible' : 'unfinished');
  }

  private complete(packing: Packing): Packing | undefined {
    const pending = this.order.filter((group) => packing.pendingOf(group) > 0);
    if (pending.length === 0) return this.accepts(packing) ? packing : this.giveUp();
    const states = this.statesOfUsedNodes(packing);
    const key = [...states.values()].sort().join('|');
    if (this.deadEnds.has(key)) return undefined;

    const sensitive = pending.filter((group) => this.sensitive.has(group));
    for (const group of sensitive.length > 0 ? sensitive : [pending[0]]) {
      for (const next of this.waysToBind(group, packing, states)) {
        if (this.budget.steps === 0) return this.giveUp();
        this.budget.steps--;
        const found = this.complete(next);
        if (found) return found;
      }
    }
    this.deadEnds.add(key);
    return undefined;
  }

  private *waysToBind(
    group: PodGroup,
    packing: Packing,
    states: ReadonlyMap<string, string>,
  ): Iterable<Packing> {
    const { nodes, templates } = this.scenario.feasibleNodes(group);
    const present = [...nodes, ...templates.flatMap((template) => packing.nodesFrom(template))];
    for (const node of uniqueBy(present, (each) => states.get(each.name) ?? this.kindOf(each))) {
      if (packing.roomOn(group, node) > 0) yield this.bind(packing.fork(), group, node);
    }
    for (const template of templates) {
      const newNode = packing.nextNode(template, group);
      if (!newNode) continue;
      const grown = packing.fork();
      grown.add(newNode);
      yield this.bind(grown, group, newNode.node);
    }
  }

  private bind(packing: Packing, group: PodGroup, node: Host): Packing {
    packing.bind(group, node, 1);
    if (packing.newNodes.get(node.name)?.hasLostShapes) this.giveUp();
    return packing;
  }

  /** Each node's kind and its pods, by its name. */
  private statesOfUsedNodes({ bindings, newNodes }: Packing): Map<string, string> {
    const states = new Map<string, string>();
    for (const [name, own] of groupBy(bindings, ({ node }) => node.name)) {
      const template = newNodes.get(name)?.template;
      const kind = template
        ? `new ${getOrCreate(this.templateIds, template, () => this.templateIds.size)}`
        : this.kindOf(own[0].node);
      const pods = sortBy(
        own.map(({ group }) => this.order.indexOf(group)),
        (index) => index,
      );
      states.set(name, `${kind}: ${pods}`);
    }
    return states;
  }

  private giveUp(): undefined {
    this.isComplete = false;
    return undefined;
  }
}

function orderSensitiveGroups({ groups, relations }: Scenario): Set<PodGroup> {
  // The scheduler reads a namespaceSelector more widely for the pod that comes second.
  const isUneven = ({ pod }: PodGroup): boolean =>
    pod.antiAffinity.some(({ namespaceSelector }) => namespaceSelector?.length);
  // A pod that names its node is bound whatever is there, and then keeps others away.
  const skipsScheduler = ({ pod }: PodGroup): boolean => pod.nodeName !== undefined;
  if (
    groups.some(
      (group) =>
        isUneven(group) || (skipsScheduler(group) && relations.repelling(group.pod).size > 0),
    )
  ) {
    return new Set(groups);
  }
  const owners = groups.filter(({ pod }) => isOrderSensitive(pod));
  return new Set([
    ...owners,
    ...owners.flatMap(({ pod }) => [...relations.peersOf(pod), ...relations.partnersOf(pod)]),
  ]);
}
