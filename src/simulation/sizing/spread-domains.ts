import { JointGroup } from './demand';
import { Layout } from './layout';
import { groupBy, sumBy, unique } from '../../model/collections';
import { Host } from '../../model/host';
import { Spread } from '../../model/pod';
import { LABEL } from '../../model/well-known';
import { spreadCounts } from '../../scheduling/filters/pod-topology-spread';
import { Packing } from '../packing';
import { PodGroup } from '../pod-group';

/** The topology keys, wider than a node, over which a group's pods must spread. */
export function spreadKeysOf({ pod }: PodGroup): string[] {
  return unique(pod.spread.map(({ topologyKey }) => topologyKey)).filter(
    (key) => key !== LABEL.hostname,
  );
}

/**
 * A spread counts only the zones that have a node, so one node would satisfy it. Its author meant
 * all the zones of the pool, as Karpenter takes it, so each of those starts with a node.
 */
export function addSpreadDomains(packing: Packing): void {
  const { scenario } = packing;
  for (const group of scenario.groups) {
    for (const key of spreadKeysOf(group)) {
      const { classes, templates } = scenario.feasibleNodes(group);
      const domainOf = ({ labels }: Host): string | undefined => labels.get(key);
      const added = templates.flatMap((template) => packing.nodesFrom(template).slice(0, 1));
      const domains = new Set([...classes.flat(), ...added].map(domainOf));
      for (const template of templates) {
        const domain = domainOf(template.shapes[0]);
        if (domain === undefined || domains.has(domain) || domains.size >= group.count) continue;
        const newNode = packing.nextNode(template, group, 'lower');
        if (!newNode) continue;
        packing.add(newNode);
        domains.add(domain);
      }
    }
  }
}

interface GroupSpread {
  readonly group: JointGroup;
  readonly constraint: Spread;
}

/** The spreads that one more domain, with no pod in it, would break. */
export function spreadsAboveSkew({ nodes }: Layout): GroupSpread[] {
  const bindings = nodes.flatMap((node) => node.bindings);
  return [...groupBy(bindings, ({ group }) => group as JointGroup)].flatMap(([group, bound]) => {
    const isAboveSkew = ({ topologyKey, maxSkew }: Spread): boolean => {
      const byDomain = groupBy(bound, ({ node }) => node.labels.get(topologyKey));
      return [...byDomain.values()].some((some) => sumBy(some, ({ count }) => count) > maxSkew);
    };
    return group.pod.spread
      .filter((constraint) => spreadCounts(constraint, group.pod, group.pod))
      .filter(isAboveSkew)
      .map((constraint) => ({ group, constraint }));
  });
}
