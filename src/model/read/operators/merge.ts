/** How operators combine templates. What only one side has is shared, and not copied. */
import { Merge } from './row';
import { isJson, Json } from '../../json';

/** The fields of a pod spec once `upper` is laid over `lower`. */
export function mergeSpecs(lower: Json, upper: Json, merge: Merge = 'replace'): Json {
  const merged = { ...lower };
  for (const [key, value] of Object.entries(upper)) {
    if (value === undefined || value === null) continue;
    merged[key] = key in lower ? mergeField(key, lower[key], value, merge) : value;
  }
  return merged;
}

function mergeField(key: string, lower: any, upper: any, merge: Merge): unknown {
  const areLists = Array.isArray(lower) && Array.isArray(upper);
  if (merge === 'replace') return Object.keys(upper).length === 0 ? lower : upper;
  if (areLists && /containers$/i.test(key)) return mergeByName(lower, upper);
  if (merge !== 'append') return mergeDeep(lower, upper, merge === 'by-position');
  if (areLists) return [...lower, ...upper];
  return key === 'nodeSelector' ? mergeDeep(lower, upper) : upper;
}

export function mergeDeep(lower: any, upper: any, byPosition: boolean = false): any {
  if (byPosition && Array.isArray(lower) && Array.isArray(upper)) {
    const merged = upper.map((item, index) => mergeDeep(lower[index], item, true));
    return [...merged, ...lower.slice(upper.length)];
  }
  if (!isJson(lower) || !isJson(upper)) return upper ?? lower;
  const changed = Object.entries(upper).map(([key, value]) => [
    key,
    mergeDeep(lower[key], value, byPosition),
  ]);
  return { ...lower, ...Object.fromEntries(changed) };
}

/** A container patches the one of its name, or else is added. */
export function mergeByName(lower: readonly Json[], upper: readonly Json[]): Json[] {
  const namesake = (among: readonly Json[], container: Json): Json | undefined =>
    among.find((other) => container?.name !== undefined && other?.name === container.name);
  return [
    ...lower.map((container) => mergeDeep(container, namesake(upper, container))),
    ...upper.filter((container) => !namesake(lower, container)),
  ];
}
