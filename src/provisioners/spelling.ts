import { PoolSpec, TaintSpec } from './pool-spec';
import { formatTaint, plainTaint, Taint } from '../model/taint';

/**
 * The taints that a node registers with, on a target that has no separate list for startup taints.
 */
export function registeredTaints(pool: PoolSpec): Taint[] {
  return plainTaints([...pool.taints, ...pool.startupTaints]);
}

export function plainTaints(taints: TaintSpec[]): Taint[] {
  return (taints as Taint[]).map(plainTaint);
}

/** `key=value:Effect` for each taint. */
export function taintWords(taints: TaintSpec[]): string[] {
  return (taints as Taint[]).map(formatTaint);
}

/** `key=value` for each label, sorted, so that their order in the code changes no hash. */
export function labelWords(labels: Record<string, string>): string[] {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort();
}

/** `NO_SCHEDULE`, as the APIs of EKS and GKE spell an effect. */
export function upperCaseEffect(effect: string): string {
  return effect.replace(/\B[A-Z]/g, '_$&').toUpperCase();
}

/** Joins names into one that a Kubernetes object may have. */
export function objectName(...parts: string[]): string {
  return parts
    .join('-')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
}
