/** How few pods a spread would let in, once a pool that they cannot enter has added a node. */
import { closedDomainOf } from './closed-domains';
import { NewNode } from './new-node';
import { NodeTemplate, templatesFor } from './node-template';
import { Snapshot } from './snapshot';
import { sumBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { Pod, Spread } from '../model/pod';
import { Pool } from '../model/pool';
import { Taint } from '../model/taint';
import { LABEL } from '../model/well-known';
import { AdmittedPod } from '../scheduling/admission/admit';
import { matchesNodeAffinity } from '../scheduling/filters/node-affinity';
import { barringTaint, spreadCounts } from '../scheduling/filters/pod-topology-spread';
import { isUnknownDomain } from '../scheduling/neighbours';

export interface TaintedPoolCap {
  readonly constraint: Spread;
  readonly pool: Pool;
  readonly taint: Taint;
  readonly pods: number;
}

/** Undefined unless it is below so many replicas. */
export function capByTaintedPool(
  admitted: AdmittedPod,
  replicas: number,
  snapshot: Snapshot,
): TaintedPoolCap | undefined {
  const { pod } = admitted;
  const mayCap = (constraint: Spread): boolean =>
    !constraint.honorsTaints && constraint.maxSkew < replicas && spreadCounts(constraint, pod, pod);
  if (pod.nodeName !== undefined || !pod.spread.some(mayCap)) return undefined;
  const templates = templatesFor(snapshot, [admitted]).filter(({ headroom }) => headroom.nodes > 0);
  const newNodes = new Map(templates.map((each, i) => [NewNode.from(each, `#${i}`).node, each]));
  const nodes = [...snapshot.nodes, ...newNodes.keys()];

  for (const constraint of pod.spread.filter(mayCap)) {
    const closed = closedDomainOf(pod, snapshot, [constraint], nodes);
    const template = closed && newNodes.get(closed.nodes[0]);
    if (!template) continue;
    const pods = constraint.maxSkew * mostOpenDomains(pod, constraint, nodes, newNodes);
    if (pods < replicas) {
      return { constraint, pods, pool: template.headroom.pool, taint: closed.taint };
    }
  }
  return undefined;
}

function mostOpenDomains(
  pod: Pod,
  { topologyKey }: Spread,
  nodes: readonly Host[],
  newNodes: ReadonlyMap<Host, NodeTemplate>,
): number {
  const open = nodes.filter((node) => !barringTaint(pod, node) && matchesNodeAffinity(pod, node));
  if (topologyKey === LABEL.hostname) {
    const headrooms = unique(open.flatMap((node) => newNodes.get(node)?.headroom ?? []));
    const existing = open.filter((node) => !newNodes.has(node));
    return existing.length + sumBy(headrooms, (headroom) => headroom.nodes);
  }
  const domains = unique(open.flatMap(({ labels }) => labels.get(topologyKey) ?? []));
  return domains.some(isUnknownDomain) ? Infinity : domains.length;
}
