/** A cluster without one of its zones. */
import { valuesOf } from './machine-choice';
import { compareText, unique } from '../../model/collections';
import { Host } from '../../model/host';
import { nodesOf, Pool } from '../../model/pool';
import { Requirement } from '../../model/selector';
import { AZURE_DISK_ZONE, LABEL } from '../../model/well-known';
import { WorkloadGroup } from '../app/workload-groups';
import { Distinctions } from '../distinctions';
import { Snapshot } from '../snapshot';

export interface ZoneLoss {
  readonly zone: string;
  /** Its pools stand in the order of the whole cluster's. */
  readonly snapshot: Snapshot;
  readonly groups: readonly WorkloadGroup[];
}

/** On a pool without zones, AKS leaves this label empty, and writes a fault domain as the zone. */
function zonesOn(host: Host): readonly string[] | undefined {
  return host.labels.get(AZURE_DISK_ZONE) === '' ? undefined : valuesOf(LABEL.zone, host);
}

/** Whether we can tell which of a pool's nodes a zone takes with it. */
export function hasKnownZones({ hosts }: Pool): boolean {
  return hosts.every((host) => zonesOn(host) !== undefined);
}

/** Those that it lists, or that its nodes are in. */
export function zonesOf({ hosts, shapes }: Pool): string[] {
  return unique([...hosts, ...shapes].flatMap((host) => zonesOn(host) ?? []));
}

/** One for each zone that a pool lists, that a node is in, or that a pod or volume is held to. */
export function zoneLosses({ base }: Snapshot, groups: readonly WorkloadGroup[]): ZoneLoss[] {
  const { pools } = base.pools;
  // Storage drivers repeat the zone in labels of their own.
  const named = [...Distinctions.of(groups).labels].filter(([key]) => key.endsWith('/zone'));
  const keys = unique([LABEL.zone, ...named.map(([key]) => key)]);
  const zones = unique([
    ...pools.flatMap(zonesOf),
    ...(pools.every(hasKnownZones) ? [] : named.flatMap(([, values]) => [...values])),
  ]);
  return zones.sort(compareText).map((zone) => {
    const left = pools.map((pool) => withoutZone(pool, zone, keys));
    // Nothing says that such a pool has only the zones in which it has nodes today.
    const mayMove = (pool: Pool): boolean =>
      left[pools.indexOf(pool)].shapes.length === 0 && Boolean(pool.guesses?.length);
    const movers = new Set(pools.filter(mayMove));
    const inDoubt = (group: WorkloadGroup): WorkloadGroup =>
      group.fitted.possible.some(({ pool }) => movers.has(pool))
        ? { ...group, mayRunElsewhere: true }
        : group;
    const snapshot = Snapshot.empty(base.inventory, left, base.daemonSets);
    const survivors = new Set(snapshot.nodes.map(({ name }) => name));
    // A static pod belongs to its kubelet, and needs no room once that is gone.
    const goesWithItsNode = ({ fitted, pod: { nodeName } }: WorkloadGroup): boolean =>
      fitted.workload.admitted && nodeName !== undefined && !survivors.has(nodeName);
    return {
      zone,
      snapshot,
      groups: groups.filter((group) => !goesWithItsNode(group)).map(inDoubt),
    };
  });
}

/** A pool that can grow may replace the lost nodes in its other zones. */
function withoutZone(pool: Pool, zone: string, keys: readonly string[]): Pool {
  const elsewhere = keys.map((key): Requirement => ({ key, operator: 'NotIn', values: [zone] }));
  const surviving = (host: Host): Host[] => {
    if (zonesOn(host)?.every((value) => value === zone)) return [];
    if (!host.open || host.labels.has(LABEL.zone)) return [host];
    return [
      { ...host, open: { ...host.open, requirements: [...host.open.requirements, ...elsewhere] } },
    ];
  };
  const left = {
    ...pool,
    hosts: pool.hosts.flatMap(surviving),
    shapes: pool.shapes.flatMap(surviving),
  };
  const isFixed = pool.maxNodes !== undefined && (!pool.declared || pool.declared.nodeNames);
  const lost = nodesOf(pool).length - nodesOf(left).length;
  return isFixed ? { ...left, maxNodes: pool.maxNodes! - lost } : left;
}
