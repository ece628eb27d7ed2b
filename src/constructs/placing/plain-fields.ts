// What `place` and `cover` would write in a pod spec, for a pod that this app does not render.

import { poolSelector, prefer, requireAnyOf } from './affinity';
import { agentTolerations, confineAgent } from './agent';
import { addTolerations, poolTolerations } from './tolerations';
import { Json } from '../../model/json';
import { CoverDirective, PlaceDirective } from '../records';

/** Two fields of a pod spec, as plain JSON in Kubernetes' spelling. */
export interface PodFields {
  /** The pod's `tolerations`. The list is empty for a pool that has no taints. */
  readonly tolerations: any[];

  /** The pod's `affinity`, which holds only a `nodeAffinity`. */
  readonly affinity: any;
}

export function placedPodFields(place: string, placement: PlaceDirective): PodFields {
  const {
    pools: [pool],
    weight,
    evictAfterSeconds,
  } = placement;
  const spec: Json = {};
  addTolerations(place, spec, poolTolerations(pool, evictAfterSeconds));
  if (weight === undefined) requireAnyOf(place, spec, [poolSelector(pool)]);
  else prefer(place, spec, poolSelector(pool), weight);
  return fieldsOf(spec);
}

export function coveredPodFields(place: string, cover: CoverDirective): PodFields {
  const spec: Json = {};
  addTolerations(place, spec, agentTolerations(spec, cover));
  confineAgent(place, spec, cover);
  return fieldsOf(spec);
}

function fieldsOf({ tolerations = [], affinity }: Json): PodFields {
  return { tolerations, affinity };
}
