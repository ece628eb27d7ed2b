import { Spread } from '../model/pod';
import { Pool } from '../model/pool';
import { Quantity } from '../model/quantity';
import { NodeLimit } from '../scheduling/load';

/** What keeps the number of some pods down. */
export type Limit =
  | NodeLimit
  /** `other` is a pod that is bound already. Without it, the pods repel each other. */
  | { readonly kind: 'anti-affinity'; readonly topologyKey: string; readonly other?: string }
  /** `fullDomain` can take no more of them. Without it, there are fewer domains than `minDomains`. */
  | { readonly kind: 'spread'; readonly constraint: Spread; readonly fullDomain?: string }
  /** The nodes hold only so many pods that each ask for this much. */
  | { readonly kind: 'pod-size'; readonly resource: string; readonly each: Quantity }
  /** The capacity of a pool's nodes would exceed its `limits`. */
  | { readonly kind: 'pool-limit'; readonly pool: Pool; readonly resource: string }
  /** They ask for labels that no one node has, such as two zones. */
  | { readonly kind: 'labels' }
  /** Every node that suits them is full, or is one that its pool may not add. */
  | { readonly kind: 'nodes' }
  /** No one thing: every arrangement has been tried. */
  | { readonly kind: 'arrangement' };

/** At most how many of some pods can run at once. */
export interface Capacity {
  readonly pods: number;
  /** Absent when there is no known limit. */
  readonly limit?: Limit;
}
