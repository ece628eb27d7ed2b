import { Attachments } from './attachments';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { Labels, Selector } from '../model/selector';

/** One pod on a node, or several alike ones. */
export interface BoundPod {
  readonly pod: Pod;
  /** How a reason names it. */
  readonly name: string;
  readonly nodeName: string;
  readonly count: number;
  readonly terminating?: boolean;
  readonly volumes?: Attachments;
}

/** What a `namespaceSelector` needs to know. */
export interface Namespaces {
  /**
   * From 1.34, the scheduler also tries the incoming pod's `namespaceSelector` on no labels, so a
   * purely negative one selects every namespace.
   */
  readonly widensSelectors: boolean;
  labelsOf(namespace: string): Labels;
}

/** A cluster, as the filters that look beyond one node need it. */
export interface Neighbours {
  /** A node that joins is added at the end. */
  readonly nodes: readonly Host[];
  readonly namespaces: Namespaces;
  node(name: string): Host;
  /** The pods with these labels, in any namespace. */
  podsMatching(selector: Selector | undefined): BoundPod[];
  /** At least every pod whose anti-affinity selects these labels. */
  podsAvoiding(labels: Labels): BoundPod[];
}

/** A topology key, and some of its values. */
export type Domains = readonly [topologyKey: string, values: Iterable<string>];

const UNKNOWN = '?';

/**
 * The domain of a new node whose pool does not declare a topology key. All that we know of it is
 * that pods on this node share it. No real label can have this value.
 */
export function unknownDomain(nodeName: string): string {
  return `${UNKNOWN}${nodeName}`;
}

export function isUnknownDomain(value: string | undefined): boolean {
  return value?.startsWith(UNKNOWN) ?? false;
}
