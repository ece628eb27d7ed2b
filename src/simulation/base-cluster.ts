import { DaemonSets } from './daemon-sets';
import { namespacesOf } from './namespaces';
import { PodIndex } from './pod-index';
import { PoolIndex } from './pool-index';
import { RoomIndex } from './room-index';
import { getOrCreate, groupBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { nodesOf, Pool } from '../model/pool';
import { footprintOf, Load, NO_LOAD, withPods, withVolumes } from '../scheduling/load';
import { BoundPod, Namespaces } from '../scheduling/neighbours';

/** What a snapshot starts from. It never changes, so all forks share it and its indexes. */
export class BaseCluster {
  /** Pool by pool. */
  public readonly nodes: readonly Host[];
  public readonly nodesByName: ReadonlyMap<string, Host>;
  public readonly namespaces: Namespaces;
  public readonly pools: PoolIndex;
  public readonly pods: PodIndex<BoundPod>;
  public readonly rooms = new RoomIndex((node) => this.loadOf(node.name));
  /** The same nodes, with nothing on them. */
  public readonly emptyRooms = new RoomIndex(() => NO_LOAD);
  private readonly poolsByNode: ReadonlyMap<string, Pool>;
  private readonly podsByNode: ReadonlyMap<string, BoundPod[]>;
  private readonly loads = new Map<string, Load>();
  private namespacesInUse?: readonly string[];

  constructor(
    public readonly inventory: Inventory,
    pools: readonly Pool[],
    public readonly daemonSets: DaemonSets,
    pods: readonly BoundPod[],
  ) {
    this.nodes = pools.flatMap(nodesOf);
    this.nodesByName = new Map(this.nodes.map((node) => [node.name, node]));
    this.poolsByNode = new Map(
      pools.flatMap((pool) => nodesOf(pool).map(({ name }) => [name, pool])),
    );
    this.namespaces = namespacesOf(inventory);
    this.pools = new PoolIndex(pools);
    this.pods = new PodIndex(pods.filter(({ nodeName }) => this.nodesByName.has(nodeName)));
    this.podsByNode = groupBy(this.pods.all, ({ nodeName }) => nodeName);
  }

  /** Those that hold a pod. */
  public get occupiedNamespaces(): readonly string[] {
    this.namespacesInUse ??= unique(this.pods.all.map(({ pod }) => pod.namespace));
    return this.namespacesInUse;
  }

  public poolOf(node: Host): Pool {
    return this.poolsByNode.get(node.name)!;
  }

  public podsOn(nodeName: string): readonly BoundPod[] {
    return this.podsByNode.get(nodeName) ?? [];
  }

  public loadOf(nodeName: string): Load {
    return getOrCreate(this.loads, nodeName, () => totalLoad(this.podsOn(nodeName)));
  }
}

export function totalLoad(pods: readonly BoundPod[], beside: Load = NO_LOAD): Load {
  const add = (sum: Load, { pod, volumes, count }: BoundPod): Load =>
    withPods(sum, withVolumes(footprintOf(pod), volumes), count);
  return pods.reduce(add, beside);
}
