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
  /** From the mapping. Absent when the API server would refuse or drop a node affinity there. */
  readonly nodeAffinity?: FieldPath;
}

const USUAL_AFFINITY = ['affinity', 'nodeAffinity'];

/** The `group/Kind` that a CRD defines, and those mappings of its first version that has any. */
export function schemaMappings({ spec }: Json): [type: string, SchemaMapping[]] | undefined {
  const example = { apiVersion: `${spec?.group}/v1`, kind: spec?.names?.kind };
  if (OPERATORS.has(typeOf(example)) || runsNoPods(example)) return undefined;
  const byVersion = children(spec?.versions).map(([, version]) =>
    mappingsIn((version as Json)?.schema?.openAPIV3Schema?.properties?.spec, ['spec']),
  );
  const mappings = byVersion.find(({ length }) => length > 0);
  return mappings && [typeOf(example), mappings];
}

function mappingsIn(schema: unknown, path: FieldPath): SchemaMapping[] {
  if (!isJson(schema) || path.length > DEEPEST_SEARCH) return [];
  const properties = isJson(schema.properties) ? schema.properties : {};
  const key = PLACEMENT_KEYS.find((each) => properties[each] && properties[each].type !== 'string');
  const own = key ? [{ path, key, nodeAffinity: nodeAffinityIn(schema) }] : [];
  const inner = [
    ...children(properties).filter(([name]) => !PLACEMENT_KEYS.includes(String(name))),
    [0, schema.items ?? schema.additionalProperties] as const,
  ];
  return [...own, ...inner.flatMap(([step, child]) => mappingsIn(child, [...path, step]))];
}

function nodeAffinityIn(mapping: Json): FieldPath | undefined {
  const { affinity, nodeAffinity } = mapping.properties;
  if (nodeAffinity) return ['nodeAffinity'];
  if (!affinity) return keepsAnyField(mapping) ? USUAL_AFFINITY : undefined;
  if (keepsAnyField(affinity) || affinity.properties.nodeAffinity) return USUAL_AFFINITY;
  // Percona's operators, for one, keep Kubernetes' own affinity one level down.
  const [holder] = children(affinity.properties).filter(([, child]) =>
    valueAt(child, ['properties', 'nodeAffinity']),
  );
  return holder && ['affinity', holder[0], 'nodeAffinity'];
}

function keepsAnyField(schema: Json): boolean {
  return schema['x-kubernetes-preserve-unknown-fields'] === true || !isJson(schema.properties);
}

/** The first mapping of an object that no site leads to, or that has its affinity out of place. */
export function unreachedMapping(
  object: Json,
  sites: readonly PodSite[],
  mappings: readonly SchemaMapping[],
): Unreached | undefined {
  const isOpenAt = ({ key, nodeAffinity = [] }: SchemaMapping, path: FieldPath): boolean => {
    const own = valueAt(object, path);
    if (!isJson(own)) return false;
    const isOutOfPlace = valueAt(own, USUAL_AFFINITY) && !isSamePath(nodeAffinity, USUAL_AFFINITY);
    return Boolean(isOutOfPlace) || !isReachedBy(sites, [...path, key]);
  };
  const open = mappings.find((mapping) =>
    expand(object, splitPath(pathPattern(mapping.path))).some((path) => isOpenAt(mapping, path)),
  );
  // An operator may well run a pod whose mapping the object leaves out.
  const mapping = open ?? (sites.length === 0 ? mappings[0] : undefined);
  return mapping && signOf(mapping);
}

function signOf({ path, key, nodeAffinity }: SchemaMapping): Unreached {
  const field = [...path, key];
  if (!nodeAffinity) return { kind: 'no-affinity', field };
  if (isSamePath(nodeAffinity, USUAL_AFFINITY)) return { kind: 'schema', field };
  return { kind: 'schema', field, nodeAffinity: [...path, ...nodeAffinity] };
}
