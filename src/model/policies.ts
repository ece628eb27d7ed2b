import { Resources } from './resources';
import { Selector } from './selector';
import { Toleration } from './toleration';

export interface RuntimeClass {
  readonly name: string;
  readonly nodeSelector: Selector;
  readonly tolerations: readonly Toleration[];
  readonly overhead: Resources;
  /**
   * It has `scheduling`, even an empty one, so admission drops the pod's tolerations that others
   * cover.
   */
  readonly mergesTolerations?: boolean;
}

/** One entry of a LimitRange. */
export interface Limits {
  /** `Container`, `Pod` or `PersistentVolumeClaim`. */
  readonly type: string;
  readonly defaultRequests: Resources;
  readonly defaultLimits: Resources;
  readonly min: Resources;
  readonly max: Resources;
  readonly maxRatio: Resources;
}
