import { FeasibleNodes } from './feasibility';
import { hasPodRules, isCertain, PodGroup } from './pod-group';
import { isHeadroom, Scenario, Supplier } from './scenario';
import { connectedSets, unique } from '../model/collections';

/** Divides the certain groups so that no part takes room from another, or has a rule about it. */
export function independentParts(scenario: Scenario): PodGroup[][] {
  const groups = scenario.groups.filter(isCertain);
  const isLimited = (supplier: Supplier): boolean =>
    !isHeadroom(supplier) ||
    scenario.nodesLeft(supplier) < Infinity ||
    scenario.budgetOf(supplier) !== undefined;
  const linksOfGroup = (group: PodGroup): unknown[] => {
    const related = scenario.relations.relatedTo(group.pod);
    const canAlwaysGrow = scenario.templates(group).some(({ headroom }) => !isLimited(headroom));
    const needsNoRoom = canAlwaysGrow && !hasPodRules(group.pod) && related.length === 0;
    return needsNoRoom ? [group] : [group, ...related, scenario.feasibleNodes(group)];
  };

  // Groups are linked through their shared lists of nodes, which are far fewer than they are.
  const lists = unique(groups.map((group) => scenario.feasibleNodes(group)));
  const linksOf = (item: PodGroup | FeasibleNodes): unknown[] =>
    isGroup(item) ? linksOfGroup(item) : [item, ...scenario.suppliersOf(item).filter(isLimited)];
  const parts = connectedSets([...groups, ...lists], linksOf).map((part) => part.filter(isGroup));
  return parts.filter(({ length }) => length > 0);
}

function isGroup(item: PodGroup | FeasibleNodes): item is PodGroup {
  return 'pod' in item;
}
