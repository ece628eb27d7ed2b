/** How a pool differs from what was said of it. Each difference is a clause about the real one. */
import { Host, isOpenLabel } from './host';
import { DeclaredPool, declaredValues } from './pool';
import { parseQuantity } from './quantity';
import { formatRequirement } from './selector';
import { lastingTaints, sharedLabels } from './shapes';
import { formatTaint, sameTaint, Taint } from './taint';
import { isTransientTaint, LABEL } from './well-known';

/** In taints and labels. A label that was not stated is no difference, as no pod relies on it. */
export function nodeDifferences(stated: DeclaredPool, actual: DeclaredPool): string[] {
  const added = actual.taints.filter((taint) => !includes(stated.taints, taint));
  const lacking = stated.taints.filter((taint) => !includes(actual.taints, taint));
  const labels = Object.entries(stated.labels).flatMap(([key, value]) => {
    const found = actual.labels[key];
    if (found === value) return [];
    if (found !== undefined) return `the label ${key}=${found} in place of ${value}`;
    return mayBeAbsent(key, stated) ? [] : `no label ${key}=${value}`;
  });
  return [
    ...added.map((taint) => `the taint ${formatTaint(taint)}`),
    ...lacking.map((taint) => `no taint ${formatTaint(taint)}`),
    ...labels,
  ];
}

/** In the zones, machines and size that were stated. */
export function limitDifferences(stated: DeclaredPool, actual: DeclaredPool): string[] {
  const differences: string[] = [];
  for (const { key, operator, values = [] } of stated.requirements) {
    if (operator !== 'In') continue;
    const offered = declaredValues(actual, key);
    if (!offered || values.every((value) => offered.includes(value))) continue;
    differences.push(`only ${formatRequirement({ key, operator, values: offered })}`);
  }
  if (actual.maxNodes !== undefined && actual.maxNodes < (stated.maxNodes ?? 0)) {
    differences.push(`a limit of ${actual.maxNodes} nodes in place of ${stated.maxNodes}`);
  }
  for (const [resource, amount] of Object.entries(stated.limits ?? {})) {
    const found = actual.limits?.[resource];
    if (found === undefined || parseQuantity(found) === parseQuantity(amount)) continue;
    differences.push(`a limit of ${found} ${resource} in place of ${amount}`);
  }
  return differences;
}

/** A pool as its nodes show it. Only what they all agree on overrules the declaration. */
export function asItsNodes(stated: DeclaredPool, nodes: readonly Host[]): DeclaredPool {
  const carriers = (taint: Taint): number =>
    nodes.filter(({ taints }) => includes(taints, taint)).length;
  const kept = stated.taints.filter((taint) => isTransientTaint(taint) || carriers(taint) > 0);
  const added = lastingTaints(nodes[0], stated.startupTaints).filter(
    (taint) => carriers(taint) === nodes.length && !includes(kept, taint),
  );
  const shared = sharedLabels(nodes);
  const labels = Object.entries(stated.labels).flatMap(([key, value]) => {
    const isOnSome = nodes.some((node) => node.labels.get(key) === value);
    if (isOnSome || mayBeAbsent(key, stated)) return [[key, value]];
    return shared.has(key) ? [[key, shared.get(key)]] : [];
  });
  return { ...stated, taints: [...kept, ...added], labels: Object.fromEntries(labels) };
}

/** A platform's own labels come and go with its version. */
export function mayBeAbsent(key: string, { selector }: DeclaredPool): boolean {
  const isSetByPlatform = isOpenLabel(key) || key === LABEL.os || key === LABEL.arch;
  return isSetByPlatform && !Object.hasOwn(selector, key);
}

function includes(taints: readonly Taint[], taint: Taint): boolean {
  return taints.some((other) => sameTaint(other, taint));
}
