/** What a CRD's schema says of where its kind takes the placement fields of its pods. */
import { PodSite } from './sites';
import { OPERATORS } from './table';
import { DEEPEST_SEARCH, isReachedBy, PLACEMENT_KEYS, runsNoPods, Unreached } from './unreached';
import { FieldPath, isJson, Json, valueAt } from '../../json';
import { children, expand, isSamePath, pathPattern, splitPath } from '../path-pattern';
import { typeOf } from '../pod-templates';

/** A mapping that takes the fields of one kind of pod. */
export interface SchemaMapping {
  /** The index 0 stands for every item or key. */
  readonly path: FieldPath;
  /** The first placement field that it has. */
  readonly key: string;
  /** From the mapping. Absent where the API server would refuse or drop that field. */
  readonly tolerations?: FieldPath;
  readonly nodeAffinity?: FieldPath;
}

/** The fields that a placement writes, and where a pod spec has them. */
const USUAL_PATHS = { tolerations: ['tolerations'], nodeAffinity: ['affinity', 'nodeAffinity'] };
const WRITTEN = ['tolerations', 'nodeAffinity'] as const;

/** Keys that only lead from a component to its pod's fields, and that most objects leave out. */
const WRAPPERS = ['template', 'podTemplate', 'pod', 'spec'];

/** The `group/Kind` that a CRD defines, and those mappings of its first version that has any. */
export function schemaMappings({ spec }: Json): [type: string, SchemaMapping[]] | undefined {
  const example = { apiVersion: `${spec?.group}/v1`, kind: spec?.names?.kind };
  if (OPERATORS.has(typeOf(example)) || runsNoPods(example)) return undefined;
  const byVersion = children(spec?.versions).map(([, version]) =>
    mappingsIn((version as Json)?.schema?.openAPIV3Schema?.properties?.spec, ['spec']),
  );
  const mappings = byVersion.find(({ length }) => length > 0);
  if (!mappings) return undefined;
  // Beside whole ones, a mapping with only a node selector holds a default for them.
  return [typeOf(example), mappings.some(isWhole) ? mappings.filter(isWhole) : mappings];
}

function isWhole(mapping: SchemaMapping): boolean {
  return WRITTEN.every((name) => mapping[name]);
}

function mappingsIn(schema: unknown, path: FieldPath): SchemaMapping[] {
  if (!isJson(schema) || path.length > DEEPEST_SEARCH) return [];
  const properties = isJson(schema.properties) ? schema.properties : {};
  const key = PLACEMENT_KEYS.find((each) => properties[each] && properties[each].type !== 'string');
  const [tolerations, nodeAffinity] = key ? WRITTEN.map((name) => placeOf(name, schema)) : [];
  const own = key ? [{ path, key, tolerations, nodeAffinity }] : [];
  const inner = [
    ...children(properties).filter(([name]) => !PLACEMENT_KEYS.includes(String(name))),
    [0, schema.items ?? schema.additionalProperties] as const,
  ];
  return [...own, ...inner.flatMap(([step, child]) => mappingsIn(child, [...path, step]))];
}

/** Some operators keep their tolerations under `affinity`, or Kubernetes' affinity further down. */
function placeOf(name: (typeof WRITTEN)[number], mapping: Json): FieldPath | undefined {
  const usual = USUAL_PATHS[name];
  if (takes(mapping, usual)) return usual;
  const deeper = children(mapping.properties.affinity?.properties).map(([key]) => [
    'affinity',
    key,
    name,
  ]);
  const hasField = (path: FieldPath): boolean =>
    valueAt(
      mapping,
      path.flatMap((step) => ['properties', step]),
    );
  return [[name], ['affinity', name], ...deeper].find(hasField);
}

function takes(schema: unknown, [step, ...rest]: FieldPath): boolean {
  if (!isJson(schema)) return false;
  const keepsAny = schema['x-kubernetes-preserve-unknown-fields'] || !isJson(schema.properties);
  return step === undefined || keepsAny || takes(schema.properties[step], rest);
}

/** The first pod of an object that no site leads to, or that has a field out of place. */
export function unreachedMapping(
  object: Json,
  sites: readonly PodSite[],
  mappings: readonly SchemaMapping[],
): Unreached | undefined {
  const isOpen = (mapping: SchemaMapping): boolean =>
    placesIn(object, mapping).some(
      (path) =>
        !isReachedBy(sites, [...path, mapping.key]) ||
        hasStrayField(valueAt(object, path), mapping),
    );
  // An operator may well run a pod whose component the object leaves out.
  const mapping = mappings.find(isOpen) ?? (sites.length === 0 ? mappings[0] : undefined);
  return mapping && signOf(mapping);
}

/** The mapping's path in each component that the object has. */
function placesIn(object: Json, { path }: SchemaMapping): FieldPath[] {
  let depth = path.length;
  while (depth > 1 && WRAPPERS.includes(String(path[depth - 1]))) depth--;
  return expand(object, splitPath(pathPattern(path.slice(0, depth))))
    .filter((component) => isJson(valueAt(object, component)))
    .map((component) => [...component, ...path.slice(depth)]);
}

function hasStrayField(own: unknown, mapping: SchemaMapping): boolean {
  return unusualFieldsOf(mapping).some((name) => valueAt(own, USUAL_PATHS[name]));
}

function unusualFieldsOf(mapping: SchemaMapping): (typeof WRITTEN)[number][] {
  return WRITTEN.filter((name) => !isSamePath(mapping[name] ?? [], USUAL_PATHS[name]));
}

function signOf(mapping: SchemaMapping): Unreached {
  const field = [...mapping.path, mapping.key];
  if (!isWhole(mapping)) return { kind: 'partial-schema', field };
  const moved = unusualFieldsOf(mapping).map((name) => [
    name,
    pathPattern([...mapping.path, ...mapping[name]!]),
  ]);
  return { kind: 'schema', field, moved: Object.fromEntries(moved) };
}
