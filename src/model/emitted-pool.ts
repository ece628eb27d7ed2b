import { Json } from './json';
import { DeclaredPool } from './pool';

/** What the platform sets or rules out on every node, and a NodePool does not say. */
const PLATFORM_KEYS = [
  'eks.amazonaws.com/compute-type',
  'eks.amazonaws.com/nodegroup',
  'eks.amazonaws.com/capacityType',
];

export function isNodePool({ apiVersion, kind }: Json): boolean {
  return kind === 'NodePool' && String(apiVersion).startsWith('karpenter.sh/');
}

/**
 * A declared pool as its Karpenter NodePool makes it. The NodePool decides what the nodes will be,
 * and the declaration adds what only its author knows.
 */
export function withNodePool(declared: DeclaredPool, nodePool: DeclaredPool): DeclaredPool {
  const isLeftToPlatform = (key: string): boolean =>
    PLATFORM_KEYS.includes(key) &&
    !Object.hasOwn(nodePool.labels, key) &&
    !nodePool.requirements.some((requirement) => requirement.key === key);
  const platformLabels = Object.entries(declared.labels).filter(([key]) => isLeftToPlatform(key));
  const labels = { ...Object.fromEntries(platformLabels), ...nodePool.labels };
  const stillSelects = Object.entries(declared.selector).every(
    ([key, value]) => labels[key] === value,
  );
  return {
    ...declared,
    ...nodePool,
    name: declared.name,
    path: declared.path,
    selector: stillSelects ? declared.selector : nodePool.selector,
    labels,
    requirements: [
      ...nodePool.requirements,
      ...declared.requirements.filter(({ key }) => isLeftToPlatform(key)),
    ],
    allocatable: declared.allocatable,
    maxPods: nodePool.maxPods ?? declared.maxPods,
    diskSize: nodePool.diskSize ?? declared.diskSize,
    platform: nodePool.platform ?? declared.platform,
    unsupported: declared.unsupported,
    acknowledgements: [...declared.acknowledgements, ...nodePool.acknowledgements],
  };
}
