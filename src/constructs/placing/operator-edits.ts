/**
 * An operator's pod may inherit its fields, keep them under other names, or have no mapping for
 * them yet. So a placement edits a draft of the fields that the pod would get, and what it changed
 * is then written where the operator will read it.
 */
import { deepCopy, mappingAt, put } from './json-edits';
import { FieldPath, fingerprint, Json, valueAt } from '../../model/json';
import { refuse } from '../../model/problem';
import { placementSpecOf } from '../../model/read/operators/pod-spec';
import { layersOf, locate, OperatorSite } from '../../model/read/operators/sites';

export interface Draft {
  readonly site: OperatorSite;
  /** What the site's mapping starts with, if it has to be made. */
  readonly seed?: Json;
  readonly before: Json;
  /** The copy to edit. */
  readonly spec: Json;
}

/** @param lent the template that another object gives the pod while it has none */
export function draftOf(site: OperatorSite, lent?: Json): Draft {
  const seed = lent ?? site.row.seed?.(site.component);
  const before = placementSpecOf(site, seed);
  return { site, seed, before, spec: deepCopy(before) };
}

export function writeDraft(place: string, draft: Draft): void {
  // The affinity is written whole, and some operators keep their tolerations inside it.
  for (const key of ['affinity', 'tolerations'] as const) {
    const wanted = fingerprint(draft.spec[key]);
    if (wanted === fingerprint(draft.before[key])) continue;
    // It may inherit just that by now.
    if (wanted === fingerprint(placementSpecOf(draft.site, draft.seed)[key])) continue;
    if (key === 'tolerations') writeTolerations(place, draft);
    else writeAffinity(place, draft);
  }
}

function writeTolerations(place: string, draft: Draft): void {
  const { site, spec } = draft;
  const { row, component } = site;
  const path = row.tolerations ? locate(site, row.tolerations) : homeOf('tolerations', site);
  if (row.merge !== 'append') return write(place, draft, path, spec.tolerations);

  const own = valueAt(component.object, path) ?? [];
  const added = spec.tolerations.slice(draft.before.tolerations?.length ?? 0);
  write(place, draft, path, [...own, ...added]);
}

function writeAffinity(place: string, draft: Draft): void {
  const { site, spec } = draft;
  const { nodeAffinity } = site.row;
  if (nodeAffinity) write(place, draft, locate(site, nodeAffinity), spec.affinity.nodeAffinity);
  else write(place, draft, homeOf('affinity', site), spec.affinity);
}

/** A patch that sets a field would hide what is written under it. */
function homeOf(key: string, site: OperatorSite): FieldPath {
  const strongest = [...layersOf(site).at(-1)!, key];
  return valueAt(site.component.object, strongest) ? strongest : [...site.specPath, key];
}

function write(place: string, draft: Draft, path: FieldPath, value: unknown): void {
  const parent = mappingFor(place, draft, path.slice(0, -1));
  const key = String(path.at(-1));
  // `put` sorts the keys of what it is given, and the user's own must stay as they are.
  put(parent, key, null);
  parent[key] = deepCopy(value);
}

/** The mapping at a path of the draft's object. It is made if missing, and so is the seed. */
export function mappingFor(place: string, { site, seed }: Draft, path: FieldPath): Json {
  const { object } = site.component;
  refuseHiddenValues(place, object, path);
  if (seed && !valueAt(object, site.specPath)) {
    const holder = mappingAt(place, object, ...site.specPath.slice(0, -1));
    put(holder, String(site.specPath.at(-1)), seed);
  }
  return mappingAt(place, object, ...path);
}

/** Argo CD reads `values` only while there is no `valuesObject`. */
function refuseHiddenValues(place: string, object: Json, path: FieldPath): void {
  const depth = path.indexOf('valuesObject');
  const helm = depth < 0 ? undefined : valueAt(object, path.slice(0, depth));
  if (!helm?.values || helm.valuesObject) return;
  refuse(place, {
    message: 'cannot be placed: a valuesObject would replace the text in helm.values',
    fix: 'move those values to helm.valuesObject',
  });
}
