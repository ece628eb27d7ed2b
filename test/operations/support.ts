import * as path from 'node:path';
import { loadFileView } from '../../src/input/load-view';
import { parseTarget } from '../../src/operations/target';
import { folderWith } from '../support/cli';
import { nodeObject, podObject } from '../support/objects';

export const NOW = Date.parse('2026-03-02T12:00:00Z');

export function viewOf(objects, request = {}) {
  const folder = folderWith({
    'objects.json': objects.map((object) => JSON.stringify(object)).join('\n'),
  });
  return loadFileView({ files: [path.join(folder, 'objects.json')], ...request });
}

/** The options of `explain` for one pod or workload, or for every Pending pod. */
export function askingAbout(name = undefined) {
  return { now: NOW, targets: name === undefined ? [] : [parseTarget(name)] };
}

export function taint(key, value = undefined, effect = 'NoSchedule') {
  return { key, value, effect };
}

/** A node of an EKS node group. */
export function member(name, pool, { labels = {}, minutesOld = 600, ...rest }: any = {}): any {
  const node = nodeObject(name, {
    labels: { 'eks.amazonaws.com/nodegroup': pool, ...labels },
    ...rest,
  });
  return {
    ...node,
    metadata: {
      ...node.metadata,
      creationTimestamp: new Date(NOW - minutesOld * 60_000).toISOString(),
    },
  };
}

/** @param owner `Kind/name` */
export function pending(
  name,
  spec = {},
  { owner = undefined, said = undefined, status = {}, ...metadata }: any = {},
): any {
  const [kind, ownerName] = owner?.split('/') ?? [];
  const conditions = said && [{ type: 'PodScheduled', status: 'False', message: said }];
  const ownerReferences = owner && [{ kind, name: ownerName, controller: true }];
  return {
    ...podObject(name, spec, { ownerReferences, ...metadata }),
    status: { phase: 'Pending', conditions, ...status },
  };
}

export function running(name, nodeName, spec = {}, options = {}) {
  return pending(name, { nodeName, ...spec }, { ...options, status: { phase: 'Running' } });
}

export function poolsFile(pools, settings = {}) {
  const declared = pools.map(({ name, labels = {}, ...rest }) => {
    const selector = rest.selector ?? { 'eks.amazonaws.com/nodegroup': name };
    const empty = {
      requirements: [],
      taints: [],
      startupTaints: [],
      allocatable: {},
      unsupported: [],
      acknowledgements: [],
    };
    return {
      name,
      path: `shop/${name}`,
      selector,
      labels: { ...selector, ...labels },
      ...empty,
      ...rest,
    };
  });
  return {
    kind: 'PlacementPools',
    formatVersion: 1,
    cluster: 'prod',
    settings: { hasUndeclaredNodes: false, ...settings },
    pools: declared,
  };
}

export function karpenterPool(name, spec = {}, labels = {}) {
  return {
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name },
    spec: { template: { metadata: { labels }, spec } },
  };
}
