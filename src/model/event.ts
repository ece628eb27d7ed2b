import { minBy } from './collections';

export const FAILED_CREATE = 'FailedCreate';

/** What keeps a bound pod from starting, and shows nowhere in its status. */
export const FAILED_STARTS = [
  'FailedAttachVolume',
  'FailedMount',
  'FailedMapVolume',
  'FailedCreatePodSandBox',
];

/** What shows that a pod has got past such a failure. */
export const RECOVERIES = ['SuccessfulAttachVolume', 'Pulling'];

/** An event that says why a controller could not make a pod, or how far a node is in starting one. */
export interface ClusterEvent {
  /** The controller, or the pod. */
  readonly about: { readonly kind: string; readonly namespace: string; readonly name: string };
  /** Of that object. */
  readonly uid?: string;
  readonly isOfCustomResource: boolean;
  readonly reason: string;
  readonly message: string;
  /** When it last happened, in milliseconds since 1970. */
  readonly time: number;
}

/** Times are whole seconds, and within one a recovery comes after its failure. */
export function latestOf(events: readonly ClusterEvent[]): ClusterEvent | undefined {
  return minBy(events, ({ time, reason }) => -time - Number(RECOVERIES.includes(reason)));
}
