import { Construct, IConstruct } from 'constructs';
import { declarePool } from './declare';
import { gpuResourceFault } from './faults';
import { PlaceOptions, PodFieldsOptions } from './place-options';
import { GpuNodePoolProps, NodePoolAttributes, NodePoolProps } from './props';
import { PoolKind } from './read-spec';
import { Fault, refuse } from '../../model/problem';
import { formatTaint } from '../../model/taint';
import {
  checkOptions,
  gpuCountFault,
  optional,
  OptionKinds,
  secondsOf,
  wholeNumberFault,
} from '../arguments';
import { Cluster, INodePool } from '../cluster';
import { direct, scopePath, templatePathFrom } from '../placing/direct';
import { placedPodFields, PodFields } from '../placing/plain-fields';
import { MEANT_AS_DEDICATED, PlaceDirective, POOL, PoolRecord, poolRecord, Slot } from '../records';
import { Taint } from '../taint';

// This folder declares pools. It checks a pool's props, has the provisioner write its config, and
// records what its nodes will look like, for placements and for the check.

const PLACE_OPTIONS: OptionKinds<PlaceOptions> = {
  gpus: 'value',
  gpuResource: 'value',
  container: 'value',
  weight: 'value',
  evictAfter: 'value',
  podTemplatePath: 'value',
};

/** On a copy of the props, by which a subclass tells `NodePool` what it is. */
const KIND = new Slot<PoolKind>('pool-kind');

/** A pool that any pod may enter, unless it is given taints. */
export class NodePool extends Construct implements INodePool {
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
    return { ...POOL.get(this)!.declared.selector };
  }

  public get taints(): Taint[] {
    return POOL.get(this)!.declared.taints.map((taint) => Taint.parse(formatTaint(taint)));
  }

  public place(scope: IConstruct, options: PlaceOptions = {}): void {
    const place = scopePath(`${this.node.path}: place()`, scope);
    direct(scope, placeDirective(place, POOL.get(this)!, options));
  }

  public allow(scope: IConstruct): void {
    scopePath(`${this.node.path}: allow()`, scope);
    direct(scope, { kind: 'allow', pool: POOL.get(this)! });
  }

  /**
   * What `place` would add to a pod, for Helm values and add-ons. The check sees that pod only if
   * this app renders it.
   */
  public podFields(options: PodFieldsOptions = {}): PodFields {
    const place = `${this.node.path}: podFields()`;
    checkOptions(place, options, { weight: 'value', evictAfter: 'value' });
    refuse(place, podFieldsGpusFault(options));
    return placedPodFields(place, placeDirective(place, POOL.get(this)!, options));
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

function placeDirective(place: string, pool: PoolRecord, options: PlaceOptions): PlaceDirective {
  checkOptions(place, options, PLACE_OPTIONS);
  const { gpus, gpuResource, container, weight, evictAfter, podTemplatePath } = options;
  refuse(
    place,
    gpuCountFault('gpus', gpus, 1),
    gpuResourceFault(gpuResource),
    missingGpusFault(options),
    wholeNumberFault('weight', weight, 1, 100),
    evictAfterFault(pool, options),
  );

  const resource = gpuResource ?? pool.gpuResource;
  return {
    kind: 'place',
    pools: [pool],
    weight,
    evictAfterSeconds: optional(evictAfter, (given) => secondsOf(place, 'evictAfter', given)),
    gpus: optional(gpus, (count) => ({ count, resource, container })),
    path: optional(podTemplatePath, (given) => templatePathFrom(place, given)),
  };
}

function podFieldsGpusFault({ gpus }: PlaceOptions): Fault | undefined {
  if (gpus === undefined) return undefined;
  return {
    message: 'gpus is set, but GPUs belong to a container and not to these fields',
    fix: "ask for them in the chart's resources.limits",
  };
}

function missingGpusFault({ gpus, gpuResource, container }: PlaceOptions): Fault | undefined {
  if (gpus !== undefined || (container ?? gpuResource) === undefined) return undefined;
  const option = container === undefined ? 'gpuResource' : 'container';
  return { message: `${option} is set, but not gpus`, fix: 'say how many GPUs it needs' };
}

function evictAfterFault({ declared }: PoolRecord, options: PlaceOptions): Fault | undefined {
  const evicts = declared.taints.some(({ effect }) => effect === 'NoExecute');
  if (options.evictAfter === undefined || evicts) return undefined;
  return {
    message:
      'evictAfter needs a NoExecute taint, the only effect that evicts, ' +
      `but the pool ${declared.name} has none`,
    fix:
      'remove evictAfter; for a taint that comes and goes, ' +
      'use Placement.of(scope).tolerate(Toleration.of(taint, { evictAfter }))',
  };
}
