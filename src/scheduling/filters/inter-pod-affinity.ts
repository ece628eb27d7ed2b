import { Host } from '../../model/host';
import { Pod, PodTerm } from '../../model/pod';
import { Labels, NO_LABELS, selects } from '../../model/selector';
import { Reason } from '../reason';

const NO_REASONS: readonly Reason[] = [];

/** A pod on a node. */
export interface Resident {
  readonly pod: Pod;
  readonly node: Host;
  readonly terminating: boolean;
}

/** The pods of a cluster, as the filters that look beyond one node need them. */
export interface Neighbours {
  readonly nodes: readonly Host[];
  readonly byNamespace: ReadonlyMap<string, ReadonlySet<Resident>>;
  readonly withAntiAffinity: ReadonlySet<Resident>;
  /**
   * From 1.34, the scheduler also tries the incoming pod's `namespaceSelector` on no labels, so a
   * purely negative one selects every namespace.
   */
  readonly widensNamespaces?: boolean;
  namespaceLabels(namespace: string): Labels;
}

/** Whether a term of `owner`'s selects `other`. */
export function termSelects(
  term: PodTerm,
  owner: Pod,
  other: Pod,
  namespaceLabels: (namespace: string) => Labels,
): boolean {
  return (
    term.selector !== undefined &&
    selects(term.selector, other.labels) &&
    coversNamespace(term, owner, other.namespace, namespaceLabels)
  );
}

/** Works out once where a pod's affinities hold, and returns the filter for one node. */
export function interPodFilter(
  pod: Pod,
  neighbours: Neighbours,
): (node: Host) => readonly Reason[] {
  const labelsOf = (namespace: string): Labels => neighbours.namespaceLabels(namespace);
  const covers = (term: PodTerm, namespace: string): boolean =>
    coversNamespace(term, pod, namespace, labelsOf) ||
    (neighbours.widensNamespaces === true &&
      coversNamespace(term, pod, namespace, () => NO_LABELS));
  const selectedBy = (terms: readonly PodTerm[]): Resident[] =>
    [...neighbours.byNamespace]
      .filter(([namespace]) => terms.every((term) => covers(term, namespace)))
      .flatMap(([, residents]) =>
        [...residents].filter((other) =>
          terms.every(({ selector }) => selector && selects(selector, other.pod.labels)),
        ),
      );
  const domainsOf = (term: PodTerm, residents: readonly Resident[]): Set<string | undefined> =>
    new Set(
      residents
        .map(({ node }) => node.labels.get(term.topologyKey))
        .filter((value) => value !== undefined),
    );

  // Only a pod that every term selects counts for any of them.
  const partners = pod.affinity.length > 0 ? selectedBy(pod.affinity) : [];
  const wanted = pod.affinity.map((term) => ({ term, domains: domainsOf(term, partners) }));
  const firstOfItsGroup = wanted.every(
    ({ term, domains }) =>
      domains.size === 0 &&
      term.selector &&
      selects(term.selector, pod.labels) &&
      covers(term, pod.namespace),
  );
  const avoided = pod.antiAffinity.map((term) => ({
    term,
    domains: domainsOf(term, selectedBy([term])),
  }));

  const forbidden = new Map<string, Map<string | undefined, PodTerm>>();
  for (const other of neighbours.withAntiAffinity) {
    for (const term of other.pod.antiAffinity) {
      const domain = other.node.labels.get(term.topologyKey);
      if (domain === undefined || !termSelects(term, other.pod, pod, labelsOf)) continue;
      forbidden.set(
        term.topologyKey,
        (forbidden.get(term.topologyKey) ?? new Map()).set(domain, term),
      );
    }
  }

  if (wanted.length + avoided.length + forbidden.size === 0) return () => NO_REASONS;
  return ({ labels }) => {
    const reasons: Reason[] = [];
    for (const { term, domains } of wanted) {
      if (
        firstOfItsGroup ? !labels.has(term.topologyKey) : !domains.has(labels.get(term.topologyKey))
      ) {
        reasons.push({ kind: 'pod-affinity', term });
      }
    }
    for (const { term, domains } of avoided) {
      if (domains.has(labels.get(term.topologyKey))) {
        reasons.push({ kind: 'pod-anti-affinity', term, existing: false });
      }
    }
    for (const [key, terms] of forbidden) {
      const term = terms.get(labels.get(key));
      if (term) reasons.push({ kind: 'pod-anti-affinity', term, existing: true });
    }
    return reasons;
  };
}

function coversNamespace(
  { namespaces, namespaceSelector }: PodTerm,
  owner: Pod,
  namespace: string,
  labelsOf: (name: string) => Labels,
): boolean {
  if (namespaces.length === 0 && !namespaceSelector) return namespace === owner.namespace;
  return (
    namespaces.includes(namespace) ||
    (namespaceSelector !== undefined && selects(namespaceSelector, labelsOf(namespace)))
  );
}
