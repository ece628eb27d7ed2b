/** Karpenter's own objects, as far as they decide what it launches. */
import { KubeletSettings } from './kubelet';
import { DeclaredPool, DeclaredRequirement, PoolPlatform } from './pool';
import { Resources } from './resources';
import { Selector } from './selector';

/** The kind of node class that each product has, by its API group. */
export const NODE_CLASS_KINDS: ReadonlyMap<string, { kind: string; platform: PoolPlatform }> =
  new Map([
    ['karpenter.k8s.aws', { kind: 'EC2NodeClass', platform: 'eks-karpenter' }],
    ['eks.amazonaws.com', { kind: 'NodeClass', platform: 'eks-auto-mode' }],
    ['karpenter.azure.com', { kind: 'AKSNodeClass', platform: 'aks-karpenter' }],
  ]);

/** A `NodePool` object: what it declares, and the state that it is in. */
export interface KarpenterPool {
  readonly declared: DeclaredPool;
  /** As they were written. In `declared`, one that allows a single value has become a label. */
  readonly requirements: readonly DeclaredRequirement[];
  /** It keeps a fixed number of nodes, and launches none for a pod. */
  readonly isStatic: boolean;
  /** Why Karpenter passes it over, as a clause. */
  readonly halt?: string;
  /** The capacity of its nodes, from `status.resources`. */
  readonly used: Resources;
}

/** What a node class says of its nodes. What is absent is unknown. */
export interface NodeClassSettings extends KubeletSettings {
  readonly os?: 'linux' | 'bottlerocket' | 'windows';
  /** The disk that holds the pods' ephemeral storage. */
  readonly diskGiB?: number;
  /** The local disks hold it instead, where the machine has any: `instanceStorePolicy: RAID0`. */
  readonly usesLocalDisks?: boolean;
  /** `default` when the whole configuration is known, and sets no limit. */
  readonly maxPods?: number | 'default';
}

export interface NodeClass {
  readonly kind: string;
  readonly name: string;
  readonly settings: NodeClassSettings;
}

/** Tells Karpenter of resources that some machines have. */
export interface NodeOverlay {
  readonly requirements: Selector;
  readonly capacity: Resources;
  /** Of two that name one resource, the heavier counts. */
  readonly weight: number;
}
