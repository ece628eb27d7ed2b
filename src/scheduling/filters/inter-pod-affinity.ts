import { Host } from '../../model/host';
import { Pod, PodTerm } from '../../model/pod';
import { Labels, NO_LABELS, selects } from '../../model/selector';
import { BoundPod, Domains, isUnknownDomain, Namespaces, Neighbours } from '../neighbours';
import { Reason } from '../reason';

/** Whether a term of a pod that is being scheduled selects another pod. */
export function incomingTermSelects(
  term: PodTerm,
  owner: Pod,
  other: Pod,
  namespaces: Namespaces,
): boolean {
  if (boundTermSelects(term, owner, other, namespaces)) return true;
  return namespaces.widensSelectors && termSelects(term, owner, other, () => NO_LABELS);
}

/** Whether a term of a pod that has its node selects another pod. */
export function boundTermSelects(
  term: PodTerm,
  owner: Pod,
  other: Pod,
  namespaces: Namespaces,
): boolean {
  return termSelects(term, owner, other, () => namespaces.labelsOf(other.namespace));
}

function termSelects(term: PodTerm, owner: Pod, other: Pod, otherNamespace: () => Labels): boolean {
  const { selector, namespaces, namespaceSelector } = term;
  if (!selector || !selects(selector, other.labels)) return false;
  if (namespaces.includes(other.namespace)) return true;
  if (namespaceSelector) return selects(namespaceSelector, otherNamespace());
  return namespaces.length === 0 && other.namespace === owner.namespace;
}

/** Reasons by topology key, and then by domain. */
type Exclusions = Map<string, Map<string, Reason>>;

/** One pod's required affinity and anti-affinity, and the anti-affinity of others towards it. */
export class InterPodAffinity {
  /** For each affinity term, the domains that hold a partner. */
  private readonly wanted: ReadonlyMap<PodTerm, Set<string>>;
  private readonly excludedByOwnTerms: Exclusions = new Map();
  private readonly excludedByOthers: Exclusions = new Map();

  constructor(
    private readonly pod: Pod,
    private readonly neighbours: Neighbours,
  ) {
    this.wanted = new Map(pod.affinity.map((term) => [term, new Set()]));
    const terms = [...pod.affinity, ...pod.antiAffinity];
    const selected = terms.flatMap(({ selector }) => neighbours.podsMatching(selector));
    for (const other of new Set([...selected, ...neighbours.podsAvoiding(pod.labels)])) {
      this.addPod(other);
    }
  }

  /** Takes note of a pod that has been bound. */
  public addPod(other: BoundPod): void {
    const { pod, neighbours } = this;
    const { labels } = neighbours.node(other.nodeName);
    if (this.isPartner(other.pod)) {
      for (const [{ topologyKey }, domains] of this.wanted) {
        if (labels.has(topologyKey)) domains.add(labels.get(topologyKey)!);
      }
    }
    for (const term of pod.antiAffinity) {
      if (incomingTermSelects(term, pod, other.pod, neighbours.namespaces)) {
        exclude(this.excludedByOwnTerms, labels, { term, existing: false, other: other.name });
      }
    }
    for (const term of other.pod.antiAffinity) {
      if (boundTermSelects(term, other.pod, pod, neighbours.namespaces)) {
        exclude(this.excludedByOthers, labels, { term, existing: true, other: other.name });
      }
    }
  }

  public check({ labels }: Host, into: Reason[]): void {
    for (const [term, domains] of this.wanted) {
      const domain = labels.get(term.topologyKey);
      if (!this.allows(domains, domain)) into.push({ kind: 'pod-affinity', term });
    }
    for (const exclusions of [this.excludedByOwnTerms, this.excludedByOthers]) {
      for (const [topologyKey, reasons] of exclusions) {
        const domain = labels.get(topologyKey);
        if (domain !== undefined && reasons.has(domain)) into.push(reasons.get(domain)!);
      }
    }
  }

  /** The domains that get an answer of their own. All others of a key get the same one. */
  public *notableDomains(): Iterable<Domains> {
    for (const [{ topologyKey }, domains] of this.wanted) yield [topologyKey, domains];
    for (const [topologyKey, reasons] of [...this.excludedByOwnTerms, ...this.excludedByOthers]) {
      yield [topologyKey, [...reasons.keys()]];
    }
  }

  private allows(withPartner: ReadonlySet<string>, domain: string | undefined): boolean {
    if (domain === undefined) return false;
    if (withPartner.has(domain) || this.isFirstOfItsGroup()) return true;
    return isUnknownDomain(domain) && withPartner.size > 0;
  }

  // Pods that want only each other could never start, so the scheduler lets the first one in.
  private isFirstOfItsGroup(): boolean {
    return [...this.wanted.values()].every(({ size }) => size === 0) && this.isPartner(this.pod);
  }

  // Only a pod that every term selects counts for any of them.
  private isPartner(other: Pod): boolean {
    const { pod, neighbours } = this;
    return pod.affinity.every((term) =>
      incomingTermSelects(term, pod, other, neighbours.namespaces),
    );
  }
}

type Conflict = Omit<Extract<Reason, { kind: 'pod-anti-affinity' }>, 'kind'>;

function exclude(exclusions: Exclusions, nodeLabels: Labels, conflict: Conflict): void {
  const { topologyKey } = conflict.term;
  const domain = nodeLabels.get(topologyKey);
  // A node without the label is in no domain, so its pods keep nobody away.
  if (domain === undefined) return;
  if (!exclusions.has(topologyKey)) exclusions.set(topologyKey, new Map());
  exclusions.get(topologyKey)!.set(domain, { kind: 'pod-anti-affinity', ...conflict });
}
