import { Construct, IConstruct } from 'constructs';
import { declarePool } from './declare';
import { gpuResourceFault } from './faults';
import { NodePoolAttributes, NodePoolProps, PlaceOptions } from './props';
import { PoolKind } from './read-spec';
import { refuse } from '../../model/problem';
import { formatTaint } from '../../model/taint';
import { checkOptions, gpuCountFault, secondsOf, wholeNumberFault } from '../arguments';
import type { Cluster } from '../cluster';
import { PLACE_OPTIONS } from '../option-names';
import { direct, scopePath, templatePathFrom } from '../placing/direct';
import { PlaceDirective, POOL, PoolRecord, Slot } from '../records';
import { Taint } from '../taint';

/** Nodes that serve one purpose. */
export interface INodePool extends IConstruct {
  /** The cluster that it belongs to. */
  readonly cluster: Cluster;

  /** Its name. */
  readonly name: string;

  /** The labels by which pods select it. */
  readonly selector: Record<string, string>;

  /** The lasting taints of its nodes, with those that the platform adds. */
  readonly taints: Taint[];

  /**
   * Holds every pod template under `scope` to this pool, with tolerations and node affinity. The
   * nearest scope's placement wins.
   */
  place(scope: IConstruct, options?: PlaceOptions): void;

  /** Lets every pod template under `scope` into this pool, without holding it there. */
  allow(scope: IConstruct): void;
}

/** On a copy of the props, by which a subclass tells `NodePool` what it is. */
const KIND = new Slot<PoolKind>('pool-kind');

/** A pool that any pod may enter, unless it is given taints. */
export class NodePool extends Construct implements INodePool {
  /** Describes a pool that is made elsewhere. It is checked and can place, but emits nothing. */
  public static fromAttributes(
    scope: Construct,
    id: string,
    attributes: NodePoolAttributes,
  ): INodePool {
    return new NodePool(scope, id, ofKind('described', attributes));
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
    direct(
      scope,
      placeDirective(scopePath(`${this.node.path}: place()`, scope), POOL.get(this)!, options),
    );
  }

  public allow(scope: IConstruct): void {
    scopePath(`${this.node.path}: allow()`, scope);
    direct(scope, { kind: 'allow', pool: POOL.get(this)! });
  }
}

/**
 * A pool that always has a taint, so that only pods which are placed or allowed there can enter.
 */
export class DedicatedNodePool extends NodePool {
  constructor(scope: Construct, id: string, props: NodePoolProps) {
    super(scope, id, ofKind('dedicated', props));
  }
}

function ofKind(kind: PoolKind, props: NodePoolProps): NodePoolProps {
  const copy = { ...props };
  KIND.set(copy, kind);
  return copy;
}

function placeDirective(place: string, pool: PoolRecord, options: PlaceOptions): PlaceDirective {
  checkOptions(place, options, PLACE_OPTIONS);
  const { gpus, gpuResource, container, weight, evictAfter, podTemplatePath } = options;
  const evicts = pool.declared.taints.some(({ effect }) => effect === 'NoExecute');
  refuse(
    place,
    gpuCountFault('gpus', gpus, 1),
    gpuResourceFault(gpuResource),
    gpus === undefined && (container ?? gpuResource) !== undefined
      ? {
          message: `${container === undefined ? 'gpuResource' : 'container'} is set, but not gpus`,
          fix: 'say how many GPUs it needs',
        }
      : undefined,
    wholeNumberFault('weight', weight, 1, 100),
    evictAfter === undefined || evicts
      ? undefined
      : {
          message: `evictAfter needs a NoExecute taint, the only effect that evicts, but the pool ${pool.declared.name} has none`,
          fix: 'remove evictAfter; for a taint that comes and goes, use Placement.of(scope).tolerate(Toleration.of(taint, { evictAfter }))',
        },
  );
  return {
    kind: 'place',
    pools: [pool],
    weight,
    evictAfterSeconds:
      evictAfter === undefined ? undefined : secondsOf(place, 'evictAfter', evictAfter),
    gpus:
      gpus === undefined
        ? undefined
        : { count: gpus, resource: gpuResource ?? pool.gpuResource, container },
    path: podTemplatePath === undefined ? undefined : templatePathFrom(place, podTemplatePath),
  };
}
