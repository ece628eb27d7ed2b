import { getOrCreate, unique } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Host } from '../../model/host';
import { LABEL } from '../../model/well-known';
import { freeOn } from '../../scheduling/load';
import { hostClassifier } from '../host-classes';
import { topologyKeysOf } from '../node-template';
import { Scenario } from '../scenario';

/** Gives text that is equal for two of today's nodes only if swapping them changes no answer. */
export function nodeKinds({ snapshot, groups }: Scenario): (node: Host) => string {
  const classes = hostClassifier(groups)(snapshot.nodes);
  const classOf = new Map(classes.flatMap((nodes, index) => nodes.map((node) => [node, index])));
  const resources = unique(groups.flatMap(({ footprint }) => [...footprint.used.keys()]));
  const hasVolumes = groups.some(({ footprint }) => footprint.volumes);
  const related = groups.flatMap(({ pod }) => [
    ...snapshot.podsAvoiding(pod.labels),
    ...[...pod.affinity, ...pod.antiAffinity, ...pod.spread].flatMap(({ selector }) =>
      snapshot.podsMatching(selector),
    ),
  ]);
  const topologyKeys = unique([...groups, ...related].flatMap(({ pod }) => topologyKeysOf(pod)));
  const special = new Set([
    ...related.map(({ nodeName }) => nodeName),
    ...groups.map(({ pinnedTo }) => pinnedTo?.name),
  ]);

  const describe = (node: Host): string => {
    const load = snapshot.loadOf(node);
    const isOwnDomain = node.labels.get(LABEL.hostname) === node.name;
    return modelText([
      special.has(node.name) || !isOwnDomain ? node.name : classOf.get(node),
      resources.map((resource) => freeOn(node, load, resource)),
      load.hostPorts,
      hasVolumes && [node.attachLimits, load.volumes],
      topologyKeys.map((key) => node.labels.get(key)),
    ]);
  };
  const kinds = new Map<Host, string>();
  return (node) => getOrCreate(kinds, node, () => describe(node));
}
