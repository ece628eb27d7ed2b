import { readLabelMap } from './read/affinity';
import { Field } from './read/field';
import { readToleration } from './read/pod';
import { readName } from './read/workload';
import { Resources, withDefaults } from './resources';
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

export function readRuntimeClass(root: Field): RuntimeClass {
  return {
    name: readName(root.get('metadata')),
    nodeSelector: readLabelMap(root.get('scheduling').get('nodeSelector')),
    tolerations: root.get('scheduling').get('tolerations').list(readToleration),
    overhead: root.get('overhead').get('podFixed').resources(),
    mergesTolerations: root.get('scheduling').isSet,
  };
}

/**
 * Fills in the defaults as the API server does: the limit from `max`, and the request from the
 * limit or `min`.
 */
export function readLimitRange(root: Field): readonly Limits[] {
  return root
    .get('spec')
    .get('limits')
    .list((item) => {
      const [min, max] = [item.get('min').resources(), item.get('max').resources()];
      const defaultLimits = withDefaults(item.get('default').resources(), max);
      return {
        type: item.get('type').string() ?? '',
        defaultRequests: withDefaults(
          withDefaults(item.get('defaultRequest').resources(), defaultLimits),
          min,
        ),
        defaultLimits,
        min,
        max,
        maxRatio: item.get('maxLimitRequestRatio').resources(),
      };
    });
}
