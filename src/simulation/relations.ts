import { PodGroup } from './pod-group';
import { PodIndex } from './pod-index';
import { getOrCreate, unique } from '../model/collections';
import { Pod, PodTerm, Spread } from '../model/pod';
import { boundTermSelects, incomingTermSelects } from '../scheduling/filters/inter-pod-affinity';
import { spreadCounts } from '../scheduling/filters/pod-topology-spread';
import { Namespaces } from '../scheduling/neighbours';

/** Which of some pods the affinities and spread constraints of a pod are about. */
export class Relations<T extends { readonly pod: Pod } = PodGroup> {
  private readonly index: PodIndex<T>;

  constructor(
    items: Iterable<T>,
    private readonly namespaces: Namespaces,
  ) {
    this.index = new PodIndex(items);
  }

  public selectedBy(term: PodTerm, owner: Pod): T[] {
    const matching = this.index.matching(term.selector);
    return matching.filter(({ pod }) => incomingTermSelects(term, owner, pod, this.namespaces));
  }

  public countedBy(constraint: Spread, owner: Pod): T[] {
    const matching = this.index.matching(constraint.selector);
    return matching.filter(({ pod }) => spreadCounts(constraint, owner, pod));
  }

  /** Those that a pod's affinity is about. */
  public partnersOf(pod: Pod): T[] {
    return unique(pod.affinity.flatMap((term) => this.selectedBy(term, pod)));
  }

  /** Those that a pod's spread constraints count. */
  public peersOf(pod: Pod): T[] {
    return unique(pod.spread.flatMap((constraint) => this.countedBy(constraint, pod)));
  }

  /** Those whose anti-affinity, or the pod's own, may keep the two apart, by topology key. */
  public repelling(pod: Pod): Map<string, Set<T>> {
    const byKey = new Map<string, Set<T>>();
    const add = ({ topologyKey }: PodTerm, other: T): void => {
      getOrCreate(byKey, topologyKey, () => new Set()).add(other);
    };
    for (const term of pod.antiAffinity) {
      for (const other of this.selectedBy(term, pod)) add(term, other);
    }
    for (const other of this.index.avoiding(pod.labels)) {
      for (const term of other.pod.antiAffinity) {
        if (incomingTermSelects(term, other.pod, pod, this.namespaces)) add(term, other);
      }
    }
    return byKey;
  }

  /** All that a pod's rules are about, and all whose anti-affinity is about it. */
  public relatedTo(pod: Pod): T[] {
    const repelling = [...this.repelling(pod).values()].flatMap((others) => [...others]);
    return unique([...this.partnersOf(pod), ...this.peersOf(pod), ...repelling]);
  }

  /** Whether two pods can never share a domain of this key, whichever comes first. */
  public neverShare(a: Pod, b: Pod, topologyKey: string): boolean {
    // A pod that names its node skips the scheduler, and so every such rule.
    if (a.nodeName !== undefined || b.nodeName !== undefined) return false;
    const avoids = (owner: Pod, other: Pod): boolean =>
      owner.antiAffinity.some(
        (term) =>
          term.topologyKey === topologyKey && boundTermSelects(term, owner, other, this.namespaces),
      );
    return avoids(a, b) || avoids(b, a);
  }
}
