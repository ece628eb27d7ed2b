import { Neighbours } from './inter-pod-affinity';
import { matchesNodeAffinity } from './node-affinity';
import { Host } from '../../model/host';
import { Pod, Spread } from '../../model/pod';
import { selects } from '../../model/selector';
import { isHard } from '../../model/taint';
import { isTolerated } from '../../model/toleration';
import { Reason } from '../reason';

/** Counts once how a pod's peers are spread, and returns the filter for one node. */
export function spreadFilter(pod: Pod, neighbours: Neighbours): (node: Host) => Reason[] {
  const limits = pod.spread.map((constraint) => {
    const counts = peersByDomain(pod, constraint, neighbours);
    const fewest =
      counts.size < (constraint.minDomains ?? 1)
        ? 0
        : [...counts.values()].reduce((a, b) => Math.min(a, b));
    const itself = constraint.selector && selects(constraint.selector, pod.labels) ? 1 : 0;
    return { constraint, counts, most: fewest + constraint.maxSkew - itself };
  });
  return ({ labels }) =>
    limits.flatMap(({ constraint, counts, most }): Reason[] => {
      const domain = labels.get(constraint.topologyKey);
      const missingLabel = domain === undefined;
      return missingLabel || (counts.get(domain) ?? 0) > most
        ? [{ kind: 'spread', constraint, missingLabel }]
        : [];
    });
}

function peersByDomain(
  pod: Pod,
  { selector, topologyKey, honorsAffinity, honorsTaints }: Spread,
  neighbours: Neighbours,
): Map<string, number> {
  const counted = new Set(
    neighbours.nodes.filter(
      (node) =>
        pod.spread.every((other) => node.labels.has(other.topologyKey)) &&
        (!honorsAffinity || matchesNodeAffinity(pod, node)) &&
        (!honorsTaints ||
          node.taints.every((taint) => !isHard(taint) || isTolerated(pod.tolerations, taint))),
    ),
  );
  const counts = new Map([...counted].map((node) => [node.labels.get(topologyKey)!, 0]));
  // Unlike elsewhere, an empty selector counts no pod here.
  if (!selector?.length) return counts;
  for (const { pod: other, node, terminating } of neighbours.byNamespace.get(pod.namespace) ?? []) {
    if (terminating || !counted.has(node) || !selects(selector, other.labels)) continue;
    const domain = node.labels.get(topologyKey)!;
    counts.set(domain, counts.get(domain)! + 1);
  }
  return counts;
}
