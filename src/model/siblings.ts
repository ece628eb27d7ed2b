import { Json } from './json';
import { isAlike, mask } from './likeness';
import { Pod } from './pod';
import { Field } from './read/field';
import { COMMON_FIELDS, readPod } from './read/pod';

// A cluster lists the pods of one controller in a row. Sharing what they have in common keeps a
// large dump quick and small.

// Each pod mounts its token under a name of its own.
const MASKS = new Map(['containers', 'initContainers'].map((key) => [key, mask(['volumeMounts'])]));

/** A pod that was read without a problem, and the object that it was read from. */
export interface Sibling {
  readonly object: Json;
  readonly pod: Pod;
}

/** Reads a Pod object's spec, taking from `before` the parts that are the same in both. */
export function readPodAfter(before: Sibling | undefined, root: Field, namespace: string): Pod {
  const [spec, labels] = [root.get('spec'), root.get('metadata').get('labels')];
  const isSibling =
    before !== undefined &&
    COMMON_FIELDS.every((key) =>
      isAlike(spec.get(key).value, before.object.spec?.[key], MASKS.get(key)),
    );
  const sameLabels = before !== undefined && isAlike(labels.value, before.object.metadata?.labels);
  return readPod(
    spec,
    namespace,
    sameLabels ? before.pod.labels : labels.labels(),
    isSibling ? before.pod : undefined,
  );
}
