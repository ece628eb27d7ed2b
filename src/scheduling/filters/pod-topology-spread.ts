import { matchesNodeAffinity } from './node-affinity';
import { Host } from '../../model/host';
import { Pod, Spread } from '../../model/pod';
import { selects } from '../../model/selector';
import { isHard, Taint } from '../../model/taint';
import { isTolerated } from '../../model/toleration';
import { BoundPod, Domains, isUnknownDomain, Neighbours } from '../neighbours';
import { Reason } from '../reason';

/** Whether a constraint counts another pod. Unlike elsewhere, an empty selector selects none. */
export function spreadCounts({ selector }: Spread, owner: Pod, other: Pod): boolean {
  if (!selector?.length) return false;
  return owner.namespace === other.namespace && selects(selector, other.labels);
}

/** One spread constraint of one pod, with the count of its peers in each domain. */
export class PodTopologySpread {
  /** Only for the domains that hold a peer. */
  private readonly peers = new Map<string, number>();
  /** How many of those domains hold each number of peers. */
  private readonly histogram = new Map<number, number>();
  /** No node before this index is in an empty domain. Domains only fill, so it only moves on. */
  private firstUnchecked = 0;

  constructor(
    private readonly pod: Pod,
    public readonly constraint: Spread,
    private readonly neighbours: Neighbours,
  ) {
    for (const other of neighbours.podsMatching(constraint.selector)) this.addPod(other);
  }

  /** Takes note of a pod that has been bound. */
  public addPod(other: BoundPod): void {
    if (other.terminating || !spreadCounts(this.constraint, this.pod, other.pod)) return;
    const domain = this.countedDomain(this.neighbours.node(other.nodeName));
    if (domain === undefined) return;
    const before = this.peersIn(domain);
    this.peers.set(domain, before + other.count);
    if (before > 0) this.tally(before, -1);
    this.tally(before + other.count, +1);
  }

  public check({ labels }: Host, into: Reason[]): void {
    const { constraint } = this;
    const domain = labels.get(constraint.topologyKey);
    if (domain === undefined) into.push({ kind: 'spread', constraint, missingLabel: true });
    else if (this.wouldSkew(domain)) into.push({ kind: 'spread', constraint, missingLabel: false });
  }

  /** The domains that get an answer of their own. All others get the same one. */
  public notableDomains(): Domains[] {
    return [[this.constraint.topologyKey, [...this.peers.keys()]]];
  }

  public peersIn(domain: string): number {
    return this.peers.get(domain) ?? 0;
  }

  /** A node's domain, if the constraint's policies let the node count. */
  public countedDomain(node: Host): string | undefined {
    const { pod } = this;
    const { topologyKey, honorsAffinity, honorsTaints } = this.constraint;
    const domain = node.labels.get(topologyKey);
    if (isUnknownDomain(domain)) return undefined;
    if (!pod.spread.every((each) => node.labels.has(each.topologyKey))) return undefined;
    if (honorsAffinity && !matchesNodeAffinity(pod, node)) return undefined;
    if (honorsTaints && barringTaint(pod, node)) return undefined;
    return domain;
  }

  private wouldSkew(domain: string): boolean {
    const { selector, maxSkew } = this.constraint;
    const itself = selector && selects(selector, this.pod.labels) ? 1 : 0;
    const peers = this.peersIn(domain) + itself;
    // The first test spares most pods the search for an empty domain.
    return peers > maxSkew && peers - this.fewestPeers() > maxSkew;
  }

  private fewestPeers(): number {
    const { minDomains = 1 } = this.constraint;
    if (this.peers.size < minDomains || this.hasEmptyDomain()) return 0;
    return Math.min(...this.histogram.keys());
  }

  private hasEmptyDomain(): boolean {
    const { nodes } = this.neighbours;
    for (; this.firstUnchecked < nodes.length; this.firstUnchecked++) {
      const node = nodes[this.firstUnchecked];
      if (this.peers.has(node.labels.get(this.constraint.topologyKey)!)) continue;
      if (this.countedDomain(node) !== undefined) return true;
    }
    return false;
  }

  private tally(peers: number, change: number): void {
    const domains = (this.histogram.get(peers) ?? 0) + change;
    if (domains === 0) this.histogram.delete(peers);
    else this.histogram.set(peers, domains);
  }
}

/** A taint for which `nodeTaintsPolicy: Honor` leaves a node out. */
export function barringTaint({ tolerations }: Pod, { taints }: Host): Taint | undefined {
  return taints.find((taint) => isHard(taint) && !isTolerated(tolerations, taint));
}
