import { minBy } from './collections';

export const FAILED_CREATE = 'FailedCreate';

/** What keeps a bound pod from starting, and shows nowhere in its status. */
export const FAILED_STARTS = ['FailedAttachVolume', 'FailedMount', 'FailedCreatePodSandBox'];

/** An event that says why a controller could not make a pod, or a node could not start one. */
export interface FailureEvent {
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

export function latestOf(events: readonly FailureEvent[]): FailureEvent | undefined {
  return minBy(events, ({ time }) => -time);
}
