/**
 * By default a spread counts a domain whose every node has a taint that the pod does not tolerate.
 * That domain never fills, so it caps all the others.
 */
import { Snapshot } from './snapshot';
import { groupBy, minBy } from '../model/collections';
import { Host } from '../model/host';
import { Pod, Spread } from '../model/pod';
import { Taint } from '../model/taint';
import { barringTaint, PodTopologySpread } from '../scheduling/filters/pod-topology-spread';

export interface ClosedDomain {
  readonly constraint: Spread;
  readonly domain: string;
  readonly nodes: readonly Host[];
  /** That of the first node. */
  readonly taint: Taint;
}

/** The emptiest such domain, of the first of the pod's constraints that has one. */
export function closedDomainOf(
  pod: Pod,
  snapshot: Snapshot,
  constraints: readonly Spread[] = pod.spread,
  nodes: readonly Host[] = snapshot.nodes,
): ClosedDomain | undefined {
  for (const constraint of constraints.filter(({ honorsTaints }) => !honorsTaints)) {
    const spread = new PodTopologySpread(pod, constraint, snapshot);
    const byDomain = groupBy(nodes, (node) => spread.countedDomain(node));
    byDomain.delete(undefined);
    const closed = [...byDomain].filter(([, some]) =>
      some.every((node) => barringTaint(pod, node)),
    );
    const emptiest = minBy(closed, ([domain]) => spread.peersIn(domain!));
    if (!emptiest) continue;
    const [domain, tainted] = emptiest;
    return { constraint, domain: domain!, nodes: tainted, taint: barringTaint(pod, tainted[0])! };
  }
  return undefined;
}

/** The pod with `nodeTaintsPolicy: Honor` on its spread over one key. */
export function honoringTaints(pod: Pod, topologyKey: string): Pod {
  const honor = (constraint: Spread): Spread =>
    constraint.topologyKey === topologyKey ? { ...constraint, honorsTaints: true } : constraint;
  return { ...pod, spread: pod.spread.map(honor) };
}
