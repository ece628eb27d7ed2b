import { annotatedFields, PodFieldPaths } from './pod-fields';
import { Component, Row } from './row';
import { OPERATORS } from './table';
import { ANNOTATION, annotationList } from '../../annotations';
import { sortBy, uniqueBy } from '../../collections';
import { FieldPath, isJson, Json, valueAt } from '../../json';
import { bind, expand, isSamePath, matchesPath, splitPath } from '../path-pattern';
import { apiGroup, holderOf, isPodSpec, PodTemplate, templatesAt, typeOf } from '../pod-templates';
import { builtInKind } from '../workload-shape';

/** A kind of pod that a row describes. The mapping at `specPath` may not exist yet. */
export interface OperatorSite extends PodTemplate {
  readonly row: Row;
  readonly component: Component;
}

/** Where an object keeps the fields of one kind of pod. */
export type PodSite = PodTemplate | OperatorSite;

/** What calls in code say of an object, beside its annotations. */
export interface Hints {
  readonly paths?: readonly string[];
  readonly fields?: readonly PodFieldPaths[];
}

export function isOperatorSite(site: PodSite): site is OperatorSite {
  return 'row' in site;
}

export function rowOf(site: PodSite): Row | undefined {
  return isOperatorSite(site) ? site.row : undefined;
}

/** Every kind of pod in an object, with those that hold defaults before those that inherit them. */
export function findSites(object: Json, { paths = [], fields = [] }: Hints = {}): PodSite[] {
  const rows = [...fields, ...annotatedFields(object).rows].filter((row) => describes(row, object));
  const own = uniqueBy(
    // Of two rows for one mapping, the more exact wins.
    sortBy(rows, ({ path }) => path.split('*').length).flatMap((row) =>
      sitesOf(object, userRow(row)),
    ),
    ({ specPath }) => String(specPath),
  );
  const known = [...usualSites(object).filter((site) => !isAmong(site, own)), ...own];

  const patterns = [...paths, ...annotationList(object, ANNOTATION.podTemplates)];
  if (patterns.length === 0) return known;
  const templates = patterns.flatMap((pattern) => templatesAt(object, pattern));
  const named = uniqueBy(templates, ({ specPath }) => String(specPath)).filter(
    (template) => !isAmong(template, known),
  );
  const layers = known.filter(isOperatorSite).flatMap(layersOf);
  const isLayer = ({ specPath }: PodTemplate): boolean =>
    layers.some((layer) => isSamePath(layer, specPath));
  return [
    ...named.filter(isLayer).flatMap((template) => asDefaults(object, template)),
    ...known,
    ...named.filter((each) => !isLayer(each)).flatMap((each) => asNamed(object, each)),
  ];
}

export function describes({ kind, apiGroup: group }: PodFieldPaths, object: Json): boolean {
  const isKind = (kind ?? object.kind) === object.kind;
  return (
    isKind && apiGroup(object).includes('.') && (group ?? apiGroup(object)) === apiGroup(object)
  );
}

function isAmong({ specPath }: PodSite, others: readonly PodSite[]): boolean {
  return others.some((other) => isSamePath(other.specPath, specPath));
}

function usualSites(object: Json): PodSite[] {
  const rows = OPERATORS.get(typeOf(object));
  if (rows) return rows.flatMap((row) => sitesOf(object, row));

  const builtIn = builtInKind(object);
  if (builtIn && typeOf(builtIn) === typeOf(object)) {
    return isJson(valueAt(object, builtIn.template.specPath)) ? [builtIn.template] : [];
  }
  if (apiGroup(object) === '') return [];
  return templatesAt(object, 'spec.template').filter(({ path, specPath }) => path !== specPath);
}

/** We know nothing of what a user's operator does with a pod that has no resources. */
function userRow(fields: PodFieldPaths): Row {
  return { ...fields, title: fields.path, isDescribed: true, defaultResources: 'unknown' };
}

function asDefaults(object: Json, { specPath }: PodTemplate): OperatorSite[] {
  const row = { path: specPath.join('.'), isPodSpec: true, isHelper: true };
  return sitesOf(object, { ...row, isDefaults: () => true });
}

/** Beside no container, or in the object's own spec, `resources` are not those of a pod. */
function asNamed(object: Json, template: PodTemplate): PodSite[] {
  const { resources, containers } = valueAt(object, template.specPath);
  const isFlat = isJson(resources) && (containers.length === 0 || template.path.length === 0);
  if (!isFlat || builtInKind(object)) return [template];
  const path = template.specPath.join('.');
  const row = { path, resources: `${path}.resources`, replicas: `${path}.replicas`, job: true };
  return sitesOf(object, row).map((site) => ({ ...site, ...template }));
}

function sitesOf(object: Json, row: Row): OperatorSite[] {
  return componentsOf(object, row)
    .map((component) => {
      const specPath = bind(object, row.path, component.keys);
      return { row, component, specPath, path: nameOf(row, component, specPath) };
    })
    .filter(({ specPath }) => !row.isRequired || isJson(valueAt(object, specPath)))
    .filter(({ component }) => row.when?.(component) ?? true);
}

function componentsOf(object: Json, row: Row): Component[] {
  const base = splitPath(row.path);
  const steps = row.component ? splitPath(row.component) : base.slice(0, base.lastIndexOf('*') + 1);
  const name = String(object.metadata?.name ?? '');
  const spec = isJson(object.spec) ? object.spec : {};
  return expand(object, steps)
    .map((path) => {
      const keys = path.filter((_, index) => steps[index] === '*');
      return { object, name, spec, path, keys, own: valueAt(object, path) };
    })
    .filter(({ own }) => isJson(own));
}

function nameOf(row: Row, { object, path, keys }: Component, specPath: FieldPath): FieldPath {
  if (row.title) return bind(object, row.title, keys);
  if (row.isPodSpec) return holderOf(specPath);
  return path.length > 1 ? path : specPath;
}

/** The path that one of a row's patterns stands for at a site. */
export function locate({ component }: OperatorSite, pattern: string): FieldPath {
  return bind(component.object, pattern, component.keys);
}

/** The mappings whose fields make the pod, the weakest first. */
export function layersOf(site: OperatorSite): FieldPath[] {
  const { row, component, specPath } = site;
  const inherited = (row.inherits?.(component) ?? []).map((pattern) => locate(site, pattern));
  const patches = row.patchedBy ? [locate(site, row.patchedBy)] : [];
  return [...inherited, specPath, ...patches];
}

/** Whether a path that a user gave leads to a site: to its template, or to a part of it. */
export function leadsTo(pattern: string, object: Json, site: PodSite): boolean {
  const { path, specPath } = site;
  if (!isOperatorSite(site)) {
    return templatesAt(object, pattern).some((named) => isSamePath(named.specPath, specPath));
  }
  // Every pod of an object is under `spec`, so that names only those whose fields are there.
  const parts = site.component.path.length > 1 ? [site.component.path] : [];
  const layers = layersOf(site).flatMap((layer) => [layer, holderOf(layer)]);
  return [path, ...parts, ...layers].some((each) => matchesPath(pattern, each));
}

/** The name of the DaemonSet that runs a site's pods, if they are a node agent's. */
export function daemonSetName(object: Json, site: PodSite): string | undefined {
  const isAgent = object.kind === 'DaemonSet' || rowOf(site)?.agent;
  if (isAgent) return String(object.metadata?.name);
  return isOperatorSite(site) ? site.row.daemonSet?.(site.component) : undefined;
}

/** Whether a command line that has no table of operators finds a site with no annotation. */
export function needsNoAnnotation(object: Json, site: PodSite): boolean {
  if (rowOf(site)?.needsNoAnnotation) return true;
  if (builtInKind(object)) return isAmong(site, usualSites(object));
  const usual = ['spec', 'template', 'spec'];
  return isSamePath(site.specPath, usual) && isPodSpec(valueAt(object, usual));
}
