/** Where one pod of each workload could run, were it alone there. */
import { compareNames, compareText, sortBy, sumBy, unique } from '../model/collections';
import { Pool } from '../model/pool';
import { isExtendedResource } from '../model/resources';
import { View } from '../model/view';
import { LABEL } from '../model/well-known';
import { Workload } from '../model/workload';
import { distance } from '../scheduling/distance';
import { AdmittedWorkload, admitWorkload } from '../scheduling/eligibility';
import { isUniversalKey, namesPool } from '../scheduling/intent';
import { Fit, Reason, unknownCodes, Verdict } from '../scheduling/reason';
import { describeFit } from '../scheduling/wording';
import { DaemonSets } from '../simulation/daemon-sets';
import { FittedWorkload, fitWorkload, HostsFit, PoolFit } from '../simulation/fit-workloads';
import { Snapshot } from '../simulation/snapshot';

const USUAL_PLATFORM = [
  [LABEL.os, 'linux'],
  [LABEL.arch, 'amd64'],
];

/** `required` is `allowed` for a pod that its selector or affinity holds there. */
export type Standing = 'required' | 'allowed' | 'blocked' | 'unknown';

/** One workload on one pool. */
export interface Cell {
  readonly pool: Pool;
  readonly standing: Standing;
  /** It is required or allowed, but the pool does not declare a size that the pod asks for. */
  readonly sizeNotJudged: boolean;
  /** The pool's verdict on each kind of host in it. */
  readonly fit: PoolFit;
}

export interface PlacementRow {
  readonly workload: Workload;
  readonly admitted: AdmittedWorkload;
  /** In the order of the pools. */
  readonly cells: readonly Cell[];
}

export interface PlacementMap {
  /** By name. */
  readonly pools: readonly Pool[];
  readonly rows: readonly PlacementRow[];
}

export function placementMap(
  view: Pick<View, 'inventory' | 'workloads' | 'pools' | 'settings'>,
): PlacementMap {
  const { inventory, workloads, settings } = view;
  const pools = [...view.pools].sort((a, b) => compareNames(a.name, b.name));
  const snapshot = Snapshot.empty(inventory, pools, new DaemonSets([], inventory));
  const rows = workloads.map((workload) => {
    const admitted = admitWorkload(workload, { inventory, ...settings });
    return { workload, admitted, cells: cellsOf(fitWorkload(admitted, snapshot), pools) };
  });
  return { pools, rows };
}

/** The sorted names of the nodes, and of the declared pools, on which it has this verdict. */
export function hostNames({ cells }: PlacementRow, verdict: Verdict): string[] {
  const classes = cells.flatMap(({ fit }) => fit.classes).filter((fit) => fit.verdict === verdict);
  const names = classes.flatMap(({ on }) => on.hosts.map(({ name }) => name));
  return unique(names).sort(compareText);
}

/** `2 of 3 nodes`, when only some of a pool's nodes share the cell's standing. */
export function nodeShare({ fit }: Cell): string | undefined {
  const nodeCount = (classes: readonly HostsFit[]): number => sumBy(classes, ({ on }) => on.size);
  const existing = fit.classes.filter(({ isNew }) => !isNew);
  const sharing = existing.filter(({ verdict }) => verdict === fit.verdict);
  if (sharing.length === existing.length) return undefined;
  if (sharing.length === 0) return 'a new node';
  return `${nodeCount(sharing)} of ${nodeCount(existing)} nodes`;
}

/** What keeps the workload off the pool or off some of its nodes, and what could not be judged. */
export function reasonsOf({ fit }: Cell): string[] {
  return unique(sortBy(fit.classes, distance).flatMap(describeFit));
}

/** The sorted codes of all that leaves a verdict of the workload unknown. */
export function codesOf({ cells }: PlacementRow): string[] {
  return unique(cells.flatMap(({ fit }) => fit.classes.flatMap(unknownCodes))).sort(compareText);
}

export function runsNowhere({ cells }: PlacementRow): boolean {
  return cells.every(({ standing }) => standing === 'blocked');
}

function cellsOf(fitted: FittedWorkload, pools: readonly Pool[]): Cell[] {
  const fits = fitted.fits();
  const held = isHeld(fits);
  const standingOf = ({ verdict, pool }: PoolFit, sizeNotJudged: boolean): Standing => {
    if (verdict === 'no') return 'blocked';
    if (verdict === 'unknown' && !sizeNotJudged) return 'unknown';
    return held || namesPool(fitted.pod, pool, pools) ? 'required' : 'allowed';
  };
  return fits.map((fit) => {
    const sizeNotJudged = fit.verdict === 'unknown' && fit.classes.some(doubtsOnlySize);
    return { pool: fit.pool, standing: standingOf(fit, sizeNotJudged), sizeNotJudged, fit };
  });
}

// Whether a pool has a device at all is more than a matter of size.
function doubtsOnlySize({ reasons, doubts }: Fit): boolean {
  return (
    reasons.length === 0 &&
    doubts.every((doubt) => doubt.kind === 'resource' && !isExtendedResource(doubt.resource))
  );
}

/** Whether its selector or affinity holds it to the pools where it can run. */
function isHeld(fits: readonly PoolFit[]): boolean {
  const picksNodes = (reason: Reason): boolean =>
    isChoice(reason) && !(reason.kind === 'label' && isUniversalKey(reason.requirement.key));
  if (fits.some(({ classes }) => classes.some(({ reasons }) => reasons.some(picksNodes)))) {
    return true;
  }
  // A zone or an architecture is no choice of a pool, unless it leaves only one.
  const left = fits.filter(({ classes }) => classes.some(({ reasons }) => !reasons.some(isChoice)));
  return left.length === 1 && fits.length > 1;
}

// Avoiding some nodes, or asking for what nearly every pod runs on, is not choosing the others.
function isChoice(reason: Reason): boolean {
  if (reason.kind !== 'label') return reason.kind === 'node-name';
  const { key, operator, values = [] } = reason.requirement;
  const isUsual = USUAL_PLATFORM.some(
    ([label, value]) => key.endsWith(label) && values.includes(value),
  );
  return operator !== 'NotIn' && operator !== 'DoesNotExist' && !isUsual;
}
