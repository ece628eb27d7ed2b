/** Where a pod could land at best: in the luckiest order, and with no other new pod in its way. */
import { Limit } from './limit';
import { NewNode } from './new-node';
import { NodeTemplate } from './node-template';
import { PodGroup } from './pod-group';
import { limitInTheWay } from './pool-limits';
import { Scenario, Supplier } from './scenario';
import { groupBy, maxOf, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { LABEL } from '../model/well-known';
import { Room, roomFor } from '../scheduling/load';
import { isUnknownDomain } from '../scheduling/neighbours';
import { isLiftable, Reason } from '../scheduling/reason';

/** A node with room for a pod, or any number of new nodes from one template. */
export interface Place {
  readonly supplier: Supplier;
  /** How many nodes the supplier has. The places of one pool share them. */
  readonly nodes: number;
  readonly node: Host;
  /** On one node. */
  readonly room: Room;
  readonly template?: NodeTemplate;
}

/** The places of a group, and what the pods already bound have against it elsewhere. */
export interface Places {
  readonly open: readonly Place[];
  readonly reasons: readonly Reason[];
  /** A pool's limit that leaves no node for it. */
  readonly reached?: Limit;
}

export function placesOf(scenario: Scenario, group: PodGroup): Places {
  const { snapshot } = scenario;
  const mayBeLifted = scenario.mayBeLifted(group);
  const open: Place[] = [];
  const reasons: Reason[] = [];
  const consider = (place: Place, against: readonly Reason[]): void => {
    const lasting = against.filter((reason) => !(mayBeLifted && isLiftable(reason)));
    if (lasting.length === 0) open.push(place);
    reasons.push(...lasting);
  };

  for (const node of scenario.feasibleNodes(group).nodes) {
    const room = roomFor(group.footprint, node, snapshot.loadOf(node));
    if (room.pods === 0) continue;
    consider({ supplier: node, nodes: 1, node, room }, snapshot.neighbourReasons(group, node));
  }
  let reached: Limit | undefined;
  for (const template of scenario.feasibleNodes(group).templates) {
    const newNode = NewNode.from(template);
    const supplier = template.headroom;
    const nodes = scenario.nodesLeft(supplier);
    const budget = scenario.budgetOf(supplier);
    const room = nodes > 0 && newNode.roomFor(group, { bound: 'upper', budget });
    if (!room || room.pods === 0) {
      const resource = budget && limitInTheWay(template, group, budget);
      if (resource) reached = { kind: 'pool-limit', pool: supplier.pool, resource };
      continue;
    }
    const place = { supplier, nodes, node: newNode.node, room, template };
    consider(place, newNode.neighbourReasons(group, snapshot));
  }
  return { open, reasons, reached };
}

/** The sum of some amount over all the nodes, were each new node of the kind that has most of it. */
export function totalOver(places: readonly Place[], amountOf: (place: Place) => number): number {
  return sumBy(groupBy(places, ({ supplier }) => supplier).values(), (alike) => {
    const most = maxOf(alike, amountOf);
    return most === 0 ? 0 : most * alike[0].nodes;
  });
}

/** The domain of a place. Undefined when its nodes lack the label, or each may have another. */
export function sharedDomain(place: Place, topologyKey: string): string | undefined {
  return hasOwnDomains(place, topologyKey) ? undefined : place.node.labels.get(topologyKey);
}

/** Whether every new node of a place may be a domain by itself. */
export function hasOwnDomains({ node, template }: Place, topologyKey: string): boolean {
  if (!template) return false;
  return topologyKey === LABEL.hostname || isUnknownDomain(node.labels.get(topologyKey));
}
