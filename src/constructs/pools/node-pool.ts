import { Construct, IConstruct } from 'constructs';
import { declarePool } from './declare';
import { PlaceOptions, PodFieldsOptions } from './place-options';
import { allowOn, placeOn, podFieldsOn, poolSelector, poolTaints } from './pool-members';
import { GpuNodePoolProps, NodePoolAttributes, NodePoolProps } from './props';
import { PoolKind } from './read-spec';
import { Cluster, IClusterPool, INodePool } from '../cluster';
import { PodFields } from '../placing/plain-fields';
import { MEANT_AS_DEDICATED, poolRecord, Slot } from '../records';
import { Taint } from '../taint';

// This folder declares pools. It checks a pool's props, has the provisioner write its config, and
// records what its nodes will look like, for placements and for the check.

/** On a copy of the props, by which a subclass tells `NodePool` what it is. */
const KIND = new Slot<PoolKind>('pool-kind');

/** A pool that any pod may enter, unless it is given taints. */
export class NodePool extends Construct implements IClusterPool {
  /**
   * Describes a pool that is made elsewhere. It is checked and can place, but emits nothing. It has
   * only the taints that you list, even when you call this on `DedicatedNodePool`.
   */
  public static fromAttributes(
    scope: Construct,
    id: string,
    attributes: NodePoolAttributes,
  ): NodePool {
    const pool = new NodePool(scope, id, withKind('described', attributes));
    // A subclass inherits this method, and then its name promises a taint.
    if (isDedicatedClass(this)) MEANT_AS_DEDICATED.set(pool, true);
    return pool;
  }

  /** The pool behind an `INodePool`, for the methods that the interface lacks. */
  public static of(pool: INodePool): NodePool {
    return poolRecord('NodePool.of', pool).construct as NodePool;
  }

  public readonly cluster: Cluster;
  public readonly name: string;

  constructor(scope: Construct, id: string, props: NodePoolProps) {
    super(scope, id);
    this.name = declarePool(this, KIND.get(props) ?? 'open', props).declared.name;
    this.cluster = props.cluster;
  }

  public get selector(): Record<string, string> {
    return poolSelector(this);
  }

  public get taints(): Taint[] {
    return poolTaints(this);
  }

  public place(scope: IConstruct, options: PlaceOptions = {}): void {
    placeOn(this, scope, options);
  }

  public allow(scope: IConstruct): void {
    allowOn(this, scope);
  }

  /**
   * What `place` would add to a pod, for Helm values and add-ons. The check sees that pod only if
   * this app renders it.
   */
  public podFields(options: PodFieldsOptions = {}): PodFields {
    return podFieldsOn(this, options);
  }
}

/**
 * A pool that always has a taint, so that only pods which are placed or allowed there can enter.
 */
export class DedicatedNodePool extends NodePool {
  constructor(scope: Construct, id: string, props: NodePoolProps) {
    super(scope, id, withKind(KIND.get(props) ?? 'dedicated', props));
  }
}

/**
 * A dedicated pool of machines with GPUs. It always has the GPU taint, beside any `taints`, and a
 * node has as many GPUs as its machine type unless `allocatable` counts them.
 */
export class GpuNodePool extends DedicatedNodePool {
  constructor(scope: Construct, id: string, props: GpuNodePoolProps) {
    super(scope, id, withKind('gpu', props));
  }
}

function isDedicatedClass(type: unknown): boolean {
  return (
    type === DedicatedNodePool ||
    Object.prototype.isPrototypeOf.call(DedicatedNodePool, type as object)
  );
}

function withKind(kind: PoolKind, props: NodePoolProps): NodePoolProps {
  const copy = { ...props };
  KIND.set(copy, kind);
  return copy;
}
