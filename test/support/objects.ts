/** Small Kubernetes objects for tests. */

export function nodeObject(
  name,
  { labels = {}, taints = undefined, allocatable = {}, unschedulable = undefined } = {},
) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: {
        'kubernetes.io/hostname': name,
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': 'amd64',
        ...labels,
      },
    },
    spec: { taints, unschedulable },
    status: { allocatable: { cpu: '8', memory: '32Gi', pods: '110', ...allocatable } },
  };
}

// Without a kubelet, a pod with a grace period would stay Terminating.
export function podSpec(spec = {}) {
  return {
    terminationGracePeriodSeconds: 0,
    containers: [{ name: 'main', image: 'example.com/app:1' }],
    ...spec,
  };
}

export function podObject(name, spec = {}, metadata = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'default', ...metadata },
    spec: podSpec(spec),
  };
}

/** A Deployment, StatefulSet, DaemonSet or ReplicaSet. */
export function workloadObject(
  kind,
  name,
  spec = {},
  { namespace = 'default', ...rest }: any = {},
) {
  const template = { metadata: { labels: { app: name } }, spec: podSpec(spec) };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace },
    spec: { selector: { matchLabels: { app: name } }, template, ...rest },
  };
}

/** Spread into a pod spec: one container with these limits, and so these requests. */
export function asking(limits) {
  return { containers: [{ name: 'main', image: 'example.com/app:1', resources: { limits } }] };
}

/** Spread into a pod spec: required node affinity with one term for each list of expressions. */
export function requiring(...terms) {
  const nodeSelectorTerms = terms.map((matchExpressions) => ({ matchExpressions }));
  return {
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
    },
  };
}
