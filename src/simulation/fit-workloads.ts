/** One pod of each workload on each pool, with nothing beside it but the DaemonSets. */
import { DaemonSets, Occupied } from './daemon-sets';
import { Distinctions } from './distinctions';
import { HostClass } from './host-classes';
import { Snapshot } from './snapshot';
import { unseenNodeFor } from './unseen-nodes';
import { groupBy, memoized, minBy } from '../model/collections';
import { Host } from '../model/host';
import { canGrow, nodesOf, Pool } from '../model/pool';
import { distance } from '../scheduling/distance';
import { AdmittedWorkload, eligibility } from '../scheduling/eligibility';
import { Load } from '../scheduling/load';
import { Fit, isReachable } from '../scheduling/reason';

/** A workload on hosts that it cannot tell apart. */
export interface HostsFit extends Fit {
  readonly on: HostClass;
  /** They are nodes that the pool has yet to add, and go by its name. */
  readonly isNew: boolean;
}

/** A workload on a pool. The verdict and reasons are those of its best host, or its nearest miss. */
export interface PoolFit extends Fit {
  readonly pool: Pool;
  /** The host that the verdict is about. */
  readonly host: Host;
  readonly classes: readonly HostsFit[];
}

/** A workload, judged on every pool. */
export interface FittedWorkload extends AdmittedWorkload {
  /** The pools where the verdict is not no. */
  readonly possible: readonly PoolFit[];
  /** Those of them that nothing known keeps it out of. */
  readonly reachable: readonly PoolFit[];
  /** Its fit on every pool, in their order. The refusals are many, so they are not kept. */
  fits(): PoolFit[];
  fitOn(pool: Pool): PoolFit;
  /** The same workload, were these its pod's volumes. */
  withVolumes(volumes: AdmittedWorkload['volumes']): FittedWorkload;
}

/** @param snapshot from `Snapshot.empty` */
export function fitWorkload(admitted: AdmittedWorkload, snapshot: Snapshot): FittedWorkload {
  const { pools } = snapshot.base;
  const judge = (pool: Pool): PoolFit => fitOnPool(admitted, pool, snapshot);
  const possible = pools.candidatesFor(admitted).map(judge).filter(isPossible);
  const fits = (): PoolFit[] => {
    const known = new Map(possible.map((fit) => [fit.pool, fit]));
    return pools.pools.map((pool) => known.get(pool) ?? judge(pool));
  };
  return {
    ...admitted,
    possible,
    reachable: possible.filter(isReachable),
    fits,
    fitOn: judge,
    withVolumes: (volumes) => fitWorkload({ ...admitted, volumes }, snapshot),
  };
}

function fitOnPool(admitted: AdmittedWorkload, pool: Pool, snapshot: Snapshot): PoolFit {
  const classes = fitsOnNodes(admitted, pool, snapshot);
  // A pool that copies its nodes differs from them only in a zone where it has none yet.
  const mayNeedNewNode = !admitted.daemon && canGrow(pool) && !classes.some(isPossible);
  if (mayNeedNewNode || pool.hosts.length > nodesOf(pool).length) {
    const onShapes = fitsOnShapes(admitted, pool, snapshot);
    classes.push(...onShapes.filter((fit) => fit.on.sample.open || isPossible(fit)));
  }
  const unseen =
    mayNeedNewNode && !classes.some(isPossible) && unseenNodeFor(admitted, snapshot, pool);
  if (unseen) {
    const on = new HostClass([{ ...pool.guesses![0].host, name: pool.name }]);
    classes.push({ verdict: 'unknown', reasons: [], doubts: [unseen], on, isNew: true });
  }
  const possible = classes.filter(isPossible);
  const { verdict, reasons, doubts, on } = minBy(
    possible.length > 0 ? possible : classes,
    distance,
  )!;
  return { verdict, reasons, doubts, pool, host: on.sample, classes };
}

function fitsOnNodes(admitted: AdmittedWorkload, pool: Pool, snapshot: Snapshot): HostsFit[] {
  if (nodesOf(pool).length === 0) return [];
  const { pools, rooms, emptyRooms, daemonSets } = snapshot.base;
  const agents = daemonSets.onNodes(pool);
  const classes = pools.classesOf(pool, Distinctions.of([admitted]));
  const byRoom = admitted.daemon
    ? splitByAgents(classes, pool, daemonSets).flatMap((on) =>
        emptyRooms.split(on, admitted.footprint),
      )
    : classes.flatMap((on) => rooms.split(on, admitted.footprint));
  return byRoom.map((on) => {
    const load = loadMetBy(admitted, { host: on.sample, agents: agents.get(on.sample)! });
    const { verdict, reasons, doubts } = eligibility(admitted, on.sample, load);
    return { verdict, reasons, doubts, on, isNew: false };
  });
}

function splitByAgents(
  classes: readonly HostClass[],
  pool: Pool,
  daemonSets: DaemonSets,
): HostClass[] {
  const agents = daemonSets.onNodes(pool);
  return classes.flatMap(({ hosts }) =>
    HostClass.allOf(groupBy(hosts, (host) => agents.get(host)).values()),
  );
}

function fitsOnShapes(admitted: AdmittedWorkload, pool: Pool, { base }: Snapshot): HostsFit[] {
  return shapeClasses(base.daemonSets)(pool).map(({ shape, on }) => {
    const { verdict, reasons, doubts } = eligibility(
      admitted,
      shape.host,
      loadMetBy(admitted, shape),
    );
    return { verdict, reasons, doubts, on, isNew: true };
  });
}

const shapeClasses = memoized((daemonSets: DaemonSets) =>
  memoized((pool: Pool) =>
    daemonSets
      .onShapes(pool)
      .map((shape) => ({ shape, on: new HostClass([{ ...shape.host, name: pool.name }]) })),
  ),
);

// An agent that has found room is part of the load, and must not be counted against itself.
function loadMetBy(admitted: AdmittedWorkload, { agents }: Occupied): Load | undefined {
  return admitted.daemon ? agents.crowdedOut.get(admitted) : agents.load;
}

function isPossible({ verdict }: Fit): boolean {
  return verdict !== 'no';
}
