/** What may run a pool's nodes: the values of the public enum `Platform`. */
export const POOL_PLATFORMS = [
  'eks',
  'eks-karpenter',
  'eks-auto-mode',
  'aks',
  'aks-karpenter',
  'gke',
  'ack',
  'self-managed',
] as const;
export type PoolPlatform = (typeof POOL_PLATFORMS)[number];
