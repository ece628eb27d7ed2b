import { ackFacts } from './ack';
import { aksFacts } from './aks';
import { eksFacts } from './eks';
import { gkeFacts } from './gke';
import { karpenterFacts } from './karpenter';
import { AKS_KARPENTER, AUTO_MODE, AWS_KARPENTER } from './karpenter-flavours';
import { Fact, PlatformFacts, PoolOrigin } from './known-facts';
import { Platform } from './platform';
import { PoolSpec } from '../pool-spec';

const FACTS: Record<Platform, (pool: PoolSpec, origin: PoolOrigin) => Iterable<Fact>> = {
  [Platform.SELF_MANAGED]: () => [],
  [Platform.EKS]: eksFacts,
  [Platform.EKS_KARPENTER]: (pool, origin) => karpenterFacts(AWS_KARPENTER, pool, origin),
  [Platform.EKS_AUTO_MODE]: (pool, origin) => karpenterFacts(AUTO_MODE, pool, origin),
  [Platform.GKE]: gkeFacts,
  [Platform.AKS]: aksFacts,
  [Platform.AKS_KARPENTER]: (pool, origin) => karpenterFacts(AKS_KARPENTER, pool, origin),
  [Platform.ACK]: ackFacts,
};

/**
 * What the platform adds to a pool's nodes, apart from what we emit. It says nothing of a label
 * that the pool declares.
 */
export function platformFacts(
  platform: Platform,
  pool: PoolSpec,
  origin: PoolOrigin,
): PlatformFacts {
  const facts = [...FACTS[platform](pool, origin)];
  const labels = facts.flatMap((fact) => Object.entries(fact.labels ?? {}));
  const requirements = facts.flatMap((fact) => fact.requirements ?? []);
  const isUndeclared = (key: string): boolean => !Object.hasOwn(pool.labels, key);
  return {
    labels: Object.fromEntries(labels.filter(([key]) => isUndeclared(key))),
    taints: facts.flatMap((fact) => fact.taints ?? []),
    requirements: requirements.filter(({ key }) => isUndeclared(key)),
  };
}

/**
 * Whether the platform's API server is known to give a pod that asks for a device the toleration of
 * that name.
 */
export function enablesExtendedResourceToleration(platform: Platform): boolean {
  return platform !== Platform.SELF_MANAGED && platform !== Platform.ACK;
}
