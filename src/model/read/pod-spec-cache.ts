import { Field } from './field';
import { COMMON_FIELDS, readPod } from './pod';
import { isJson, Json } from '../json';
import { Pod } from '../pod';

/**
 * A cache of the parts of a pod spec that one controller's pods share: containers, tolerations,
 * node selector and labels. It keeps a dump of 150,000 pods small, and quick to read.
 *
 * A cluster lists a controller's pods in a row, so one entry is enough. A part is reused only when
 * the JSON that it comes from is the same, so a pod reads as it would with no cache.
 */
export class PodSpecCache {
  private last?: { readonly object: Json; readonly pod: Pod };

  /** Reads the spec of a Pod object. */
  public read(root: Field, namespace: string): Pod {
    const spec = root.get('spec');
    const labels = root.get('metadata').get('labels');
    const common = this.hasCommonParts(spec) ? this.last?.pod : undefined;
    const cachedLabels = this.hasLabels(labels) ? this.last?.pod.labels : undefined;
    const pod = readPod(spec, namespace, cachedLabels ?? labels.labels(), common);

    // A part with a problem must be read again, so that the next pod reports it too.
    this.last = root.objectHasProblems ? undefined : { object: root.value as Json, pod };
    return pod;
  }

  private hasCommonParts(spec: Field): boolean {
    if (!this.last) return false;
    const cached = this.last.object.spec;
    return COMMON_FIELDS.every((key) => {
      // Each pod mounts its token under a name of its own, and mounts do not bear on placement.
      const ignored = key === 'containers' || key === 'initContainers' ? 'volumeMounts' : undefined;
      return isSameJson(spec.get(key).value, cached?.[key], ignored);
    });
  }

  private hasLabels(labels: Field): boolean {
    return this.last !== undefined && isSameJson(labels.value, this.last.object.metadata?.labels);
  }
}

/**
 * The order of keys counts, since messages list them in that order.
 * @param ignored a key of the outermost mappings, whose values may differ
 */
export function isSameJson(a: unknown, b: unknown, ignored?: string): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => isSameJson(item, b[i], ignored));
  }
  if (!isJson(a) || !isJson(b)) return a === b;

  const keys = Object.keys(a);
  const otherKeys = Object.keys(b);
  if (keys.length !== otherKeys.length) return false;
  return keys.every(
    (key, i) => key === otherKeys[i] && (key === ignored || isSameJson(a[key], b[key])),
  );
}
