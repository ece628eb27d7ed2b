/** The pod spec that an operator would make of a site, as far as it bears on placement. */
import { mergeByName, mergeDeep, mergeSpecs } from './merge';
import { layersOf, locate, OperatorSite } from './sites';
import { FieldPath, isJson, Json, valueAt } from '../../json';
import { isSamePath } from '../path-pattern';

/** Where they mean what they do in a pod, when a mapping mixes them with an operator's own. */
const PLACEMENT_KEYS = ['tolerations', 'affinity', 'nodeSelector'];
const LIST_KEYS = [
  'containers',
  'initContainers',
  'topologySpreadConstraints',
  'resourceClaims',
  'schedulingGates',
];
const NAME_KEYS = ['priorityClassName', 'runtimeClassName', 'schedulerName', 'nodeName'];

/** @param seed stands for the site's own mapping while that is missing */
export function placementSpecOf(site: OperatorSite, seed = site.row.seed?.(site.component)): Json {
  const { row, component, specPath } = site;
  let spec: Json = {};
  for (const path of layersOf(site)) {
    const isOwn = isSamePath(path, specPath);
    const layer = valueAt(component.object, path) ?? (isOwn ? seed : undefined);
    const fields = isJson(layer) ? podFieldsIn(layer, row.isPodSpec) : {};
    spec = mergeSpecs(spec, isOwn ? withMovedFields(fields, site) : fields, row.merge);
  }
  return spec;
}

function podFieldsIn(layer: Json, isPodSpec: boolean | undefined): Json {
  if (isPodSpec) return layer;
  const keys = [
    ...PLACEMENT_KEYS,
    ...LIST_KEYS.filter((key) => Array.isArray(layer[key])),
    ...NAME_KEYS.filter((key) => typeof layer[key] === 'string'),
  ];
  const fields = Object.fromEntries(keys.map((key) => [key, layer[key]]));
  // Only a claim bears on placement, and operators have volumes of their own shapes.
  const volumes = Array.isArray(layer.volumes) ? layer.volumes : undefined;
  return {
    ...fields,
    hostNetwork: layer.hostNetwork === true || undefined,
    volumes: volumes?.filter((volume) => volume?.persistentVolumeClaim),
  };
}

function withMovedFields(fields: Json, site: OperatorSite): Json {
  const { tolerations, nodeSelector, nodeAffinity } = site.row;
  const at = (pattern: string): unknown => valueAt(site.component.object, locate(site, pattern));
  const moved = { ...fields };
  if (tolerations) moved.tolerations = at(tolerations);
  if (nodeSelector) moved.nodeSelector = at(nodeSelector);
  if (nodeAffinity) {
    const others = isJson(fields.affinity) ? fields.affinity : {};
    moved.affinity = { ...others, nodeAffinity: at(nodeAffinity) };
  }
  return moved;
}

/** With the containers and the other fields that the operator adds. */
export function podSpecOf(site: OperatorSite): Json {
  const { row, component } = site;
  const spec = mergeDeep(placementSpecOf(site), row.podSpec?.(component));
  const listed = spec.containers ?? [];
  if (!Array.isArray(listed)) return spec;

  const others = row.otherContainers?.(component) ?? [];
  const name = mainContainerName(site);
  if (name === undefined) {
    // The template's come first, since advice takes the first container for the main one.
    const added = others.filter((other) => !listed.some((each) => isNamed(each, other.name)));
    return { ...spec, containers: [...listed, ...added] };
  }

  const path = resourcesPath(site);
  const main = { name, resources: path && valueAt(component.object, path) };
  const [patched, ...rest] = mergeByName(mergeByName([main], others), listed);
  const resources = mergeDeep(patched.resources, row.size?.(component));
  const defaults = isJson(row.defaultResources) ? row.defaultResources : undefined;
  return { ...spec, containers: [{ ...patched, resources: resources ?? defaults }, ...rest] };
}

function isNamed(container: Json, name: unknown): boolean {
  return name !== undefined && container?.name === name;
}

/** Absent where the operator makes no container but those that are listed. */
export function mainContainerName(site: OperatorSite): string | undefined {
  return site.row.container ?? (resourcesPath(site) ? 'main' : undefined);
}

/** Where the main container's resources are, if not in a list of containers. */
export function resourcesPath(site: OperatorSite): FieldPath | undefined {
  const pattern = site.row.resourcesAt?.(site.component) ?? site.row.resources;
  return pattern === undefined ? undefined : locate(site, pattern);
}
