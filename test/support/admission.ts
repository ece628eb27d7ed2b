/** PriorityClasses, ResourceQuotas and the events of refused pods. */

export function priorityClass(name, value, rest = {}) {
  const apiVersion = 'scheduling.k8s.io/v1';
  return { apiVersion, kind: 'PriorityClass', metadata: { name }, value, ...rest };
}

/** A dump that holds these has listed every class. */
export const BUILT_IN_CLASSES = [
  priorityClass('system-cluster-critical', 2_000_000_000),
  priorityClass('system-node-critical', 2_000_001_000),
];

/** With `used`, it is as a cluster shows it. */
export function quotaObject(
  hard,
  { used, name = 'team', namespace = 'default', ...spec }: any = {},
) {
  return {
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name, namespace },
    spec: { hard, ...spec },
    status: used && { hard, used },
  };
}

/** Spread into a quota's spec. */
export function forClasses(operator, values = undefined) {
  return {
    scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator, values }] },
  };
}
