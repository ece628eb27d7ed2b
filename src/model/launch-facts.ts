import { PoolPlatform } from './pool-platform';

/** What Karpenter makes of a label or a resource that it does not know. */
export type IfUnknown =
  /** It launches no node, and we see all the nodes that exist. */
  | 'refused'
  /** It launches no node, but a node that has it, or an overlay, may exist. */
  | 'doubted'
  /** The pod waits for no launch, so an agent may yet add it to the node. */
  | 'open';

/** What Karpenter knows of a pool's node before it has launched it. */
export interface LaunchFacts {
  readonly platform: PoolPlatform;
  /** The well-known labels with their aliases, and the pool's own. */
  readonly keys: ReadonlySet<string>;
  /** Those of the pool's own that take whichever value a pod asks for. */
  readonly freeKeys: ReadonlySet<string>;
  /** Values that a pod can count on, although the pool lists none. */
  readonly usualValues: ReadonlyMap<string, readonly string[]>;
  /** Beside those that every node has. */
  readonly resources: ReadonlySet<string>;
  readonly otherLabels: IfUnknown;
  readonly otherResources: IfUnknown;
}
