import { Field } from './field';
import { Limits } from '../policies';
import { withDefaults } from '../resources';

export function readLimitRange(root: Field): readonly Limits[] {
  return root.get('spec').get('limits').list(readLimits);
}

/**
 * Fills in the defaults as the API server does: the limit from `max`, and the request from the
 * limit or `min`.
 */
function readLimits(field: Field): Limits {
  const min = field.get('min').resources();
  const max = field.get('max').resources();
  const defaultLimits = withDefaults(field.get('default').resources(), max);
  const type = field.get('type').string() ?? '';
  const requests = withDefaults(field.get('defaultRequest').resources(), defaultLimits);
  return {
    type,
    defaultRequests: withDefaults(requests, min),
    defaultLimits,
    min,
    max,
    maxRatio: field.get('maxLimitRequestRatio').resources(),
  };
}
