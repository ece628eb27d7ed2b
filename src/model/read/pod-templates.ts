import { FieldPath, isJson, Json, valueAt } from '../json';
import { expand, splitPath } from './path-pattern';

/** A pod template inside an object. */
export interface PodTemplate {
  /** Leads to the mapping that holds the template's `metadata` and `spec`. */
  readonly path: FieldPath;
  /** Leads to the pod spec. The same as `path` when a custom resource holds a bare spec. */
  readonly specPath: FieldPath;
}

export function apiGroup(object: Json): string {
  const version = String(object.apiVersion ?? '');
  return version.slice(0, Math.max(version.indexOf('/'), 0));
}

/** `group/Kind`, which is the same in every version. */
export function typeOf(object: Json): string {
  return `${apiGroup(object)}/${object.kind}`;
}

/** A custom resource's group must have a dot, and `k8s.io` is kept for Kubernetes itself. */
export function isCustomResource(object: Json): boolean {
  const group = apiGroup(object);
  // Spark's operator took a name in the domain of Kubernetes' own groups.
  if (group === 'sparkoperator.k8s.io') return true;
  return group.includes('.') && !group.endsWith('.k8s.io');
}

/** The objects that a document stands for: itself, or the items of a `List`. */
export function listItems(object: Json): Json[] {
  const isList = String(object.kind).endsWith('List') && Array.isArray(object.items);
  return isList ? object.items.filter(isJson).flatMap(listItems) : [object];
}

/** The pod templates, or bare pod specs, that a dotted path leads to. */
export function templatesAt(object: Json, pattern: string): PodTemplate[] {
  const templates: PodTemplate[] = [];
  for (const path of expand(object, splitPath(pattern))) {
    if (isPodSpec(valueAt(object, [...path, 'spec']))) {
      templates.push({ path, specPath: [...path, 'spec'] });
    } else if (isPodSpec(valueAt(object, path))) {
      templates.push({ path: holderOf(path), specPath: path });
    }
  }
  return templates;
}

/** The template around a pod spec, or the spec itself if it is bare. */
export function holderOf(specPath: FieldPath): FieldPath {
  return specPath.at(-1) === 'spec' ? specPath.slice(0, -1) : specPath;
}

export function isPodSpec(value: unknown): boolean {
  return isJson(value) && Array.isArray(value.containers);
}
