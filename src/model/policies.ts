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

export interface PriorityClass {
  readonly name: string;
  readonly value: number;
  /** It is the `globalDefault`, which a pod that names no class gets. */
  readonly isDefault: boolean;
  readonly neverPreempts: boolean;
}

/** A ResourceQuota. Its amounts go by entries such as `pods` and `requests.cpu`. */
export interface Quota {
  readonly namespace: string;
  readonly name: string;
  readonly hard: Resources;
  /** From its status, so empty for a manifest. */
  readonly used: Resources;
  /** Its `scopes` and its `scopeSelector`, keyed by the name of the scope. All must hold. */
  readonly scopes: Selector;
}
