import { compareText } from '../model/collections';
import { Pool } from '../model/pool';
import { isExtendedResource } from '../model/resources';
import { View } from '../model/view';
import { LABEL } from '../model/well-known';
import { Workload } from '../model/workload';
import { distance } from '../scheduling/distance';
import { namesPool } from '../scheduling/intent';
import { Fit, Reason, Verdict } from '../scheduling/reason';
import { describeFit } from '../scheduling/wording';
import { PoolFit, fitWorkloads, FittedWorkload } from '../simulation/fit-workloads';

/** `required` is `allowed` for a pod that its selector or affinity holds there. */
export type Standing = 'required' | 'allowed' | 'blocked' | 'unknown';

/** One workload on one pool. */
export interface Cell {
  readonly pool: Pool;
  readonly standing: Standing;
  /**
   * It stands as required or allowed, but the pool does not declare a size that the pod asks for.
   */
  readonly sizeNotJudged: boolean;
  /** The pool's verdict on each kind of host in it. */
  readonly fit: PoolFit;
}

export interface PlacementRow {
  readonly workload: Workload;
  /** In the order of the pools. */
  readonly cells: readonly Cell[];
}

export interface PlacementMap {
  readonly pools: readonly Pool[];
  readonly rows: readonly PlacementRow[];
}

/** Judges one pod of each workload, alone, on every pool. */
export function placementMap(
  view: Pick<View, 'inventory' | 'workloads' | 'pools' | 'settings'>,
): PlacementMap {
  const {
    inventory,
    workloads,
    pools,
    settings: { extendedResourceToleration },
  } = view;
  const rows = fitWorkloads(workloads, pools, {
    inventory,
    extendedResourceToleration,
    countAgents: false,
  }).map((fitted) => {
    const held = isHeld(fitted);
    const cellOf = (fit: PoolFit): Cell => {
      const { verdict, pool } = fit;
      const sizeNotJudged = verdict === 'unknown' && fit.classes.some(doubtsOnlySize);
      if (verdict !== 'yes' && !sizeNotJudged) {
        return { pool, standing: verdict === 'no' ? 'blocked' : 'unknown', sizeNotJudged, fit };
      }
      return {
        pool,
        standing: held || namesPool(fitted.pod, pool, pools) ? 'required' : 'allowed',
        sizeNotJudged,
        fit,
      };
    };
    return { workload: fitted.workload, cells: fitted.fits().map(cellOf) };
  });
  return { pools, rows };
}

/**
 * The sorted names of the nodes, and of the declared pools, on which a workload has this verdict.
 */
export function hostNames({ cells }: PlacementRow, verdict: Verdict): string[] {
  const classes = cells.flatMap(({ fit }) => fit.classes).filter((fit) => fit.verdict === verdict);
  return classes.flatMap(({ on }) => on.hosts.map(({ name }) => name)).sort(compareText);
}

/** `2 of 3 nodes`, when only some of a pool's nodes share the cell's standing. */
export function nodeShare({ fit }: Cell): string | undefined {
  let sharing = 0;
  let all = 0;
  for (const { verdict, on } of fit.classes) {
    if (on.hosts[0].open) continue;
    all += on.hosts.length;
    if (verdict === fit.verdict) sharing += on.hosts.length;
  }
  return sharing === all ? undefined : sharing === 0 ? 'a new node' : `${sharing} of ${all} nodes`;
}

/** What keeps the workload off the pool or off some of its nodes, and what could not be judged. */
export function reasonsOf({ fit }: Cell): string[] {
  const classes =
    fit.classes.length === 1
      ? fit.classes
      : [...fit.classes].sort((a, b) => distance(a) - distance(b));
  return [...new Set(classes.flatMap(describeFit))];
}

export function runsNowhere({ cells }: PlacementRow): boolean {
  return cells.every(({ standing }) => standing === 'blocked');
}

// Whether a pool has a device at all is more than a matter of size.
function doubtsOnlySize({ reasons, doubts }: Fit): boolean {
  return (
    reasons.length === 0 &&
    doubts.every((doubt) => doubt.kind === 'resource' && !isExtendedResource(doubt.resource))
  );
}

// Avoiding some nodes, or asking for Linux as nearly every pod does, is not choosing the others.
function isHeld({ fits }: FittedWorkload): boolean {
  const isChoice = (reason: Reason): boolean => {
    if (reason.kind !== 'label') return reason.kind === 'node-name';
    const { key, operator, values } = reason.requirement;
    return (
      operator !== 'NotIn' &&
      operator !== 'DoesNotExist' &&
      !(key.endsWith(LABEL.os) && values?.includes('linux'))
    );
  };
  return fits().some(({ classes }) => classes.some(({ reasons }) => reasons.some(isChoice)));
}
