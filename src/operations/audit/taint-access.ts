import { AuditSubject } from './subject';
import { append, compareText, groupBy, unique } from '../../model/collections';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { tolerationFor } from '../../model/toleration';
import { isTransientTaint } from '../../model/well-known';
import { Workload } from '../../model/workload';
import { originOf, TaintOrigin } from '../taint-origin';

/** A workload that gets past a taint. */
export interface TolerantWorkload {
  readonly path: string;
  /** Its toleration names no key, and so passes any taint of that effect. */
  readonly wildcard: boolean;
  /** For how long it may stay. Absent is for good. */
  readonly seconds?: number;
}

/** A taint, where it is, and who gets past it. */
export interface TaintAccess extends TaintOrigin {
  readonly taint: string;
  /** It is transient: it tells of a node's present state, and not of what its pool is for. */
  readonly passing: boolean;
  readonly nodeCount: number;
  readonly pools: readonly string[];
  /** Those that name the taint come first. */
  readonly toleratedBy: readonly TolerantWorkload[];
}

/**
 * The name under which a taint is listed. The autoscaler's taints hold a time as their value, which
 * would give each node an entry of its own.
 */
export function taintName(taint: Taint): string {
  return taint.key.endsWith('ClusterAutoscaler') ? taintSlot(taint) : formatTaint(taint);
}

/** A taint on one node. */
interface Occurrence {
  readonly taint: Taint;
  readonly pool: string;
}

/** Lasting taints first. The one asked about is listed even when no node has it. */
export function taintAccess(subject: AuditSubject): TaintAccess[] {
  const whoTolerates = tolerationIndex(subject);
  const accessTo = (taint: Taint, occurrences: readonly Occurrence[]): TaintAccess => {
    const pools = unique(occurrences.map(({ pool }) => pool));
    return {
      taint: taintName(taint),
      passing: isTransientTaint(taint),
      nodeCount: occurrences.length,
      pools,
      ...originOf(taint, pools, subject.view),
      toleratedBy: whoTolerates(taint),
    };
  };

  const byName = groupBy(shownTaints(subject), ({ taint }) => taintName(taint));
  const { tolerating } = subject.options;
  if (tolerating && byName.size === 0) return [accessTo(tolerating, [])];
  return [...byName.values()]
    .map((occurrences) => accessTo(occurrences[0].taint, occurrences))
    .sort((a, b) => Number(a.passing) - Number(b.passing) || compareText(a.taint, b.taint));
}

function* shownTaints(subject: AuditSubject): Iterable<Occurrence> {
  for (const { name, hosts } of subject.pools) {
    for (const taint of hosts.flatMap(({ taints }) => taints)) {
      if (subject.showsTaint(taint)) yield { taint, pool: name };
    }
  }
}

/**
 * Returns a lookup of the workloads that tolerate a taint. Only a toleration with the taint's key
 * or with none can match, so the workloads that have neither are never tried.
 */
function tolerationIndex({ workloads }: AuditSubject): (taint: Taint) => TolerantWorkload[] {
  const byKey = new Map<string, Workload[]>();
  for (const [workload, tolerations] of workloads) {
    const keys = unique(tolerations.map(({ key }) => key ?? ''));
    for (const key of keys) append(byKey, key, workload);
  }
  const withWildcard = byKey.get('') ?? [];

  return (taint) => {
    const withKey = byKey.get(taint.key) ?? [];
    const tolerant: TolerantWorkload[] = [];
    for (const workload of unique([...withKey, ...withWildcard])) {
      const toleration = tolerationFor(workloads.get(workload)!, taint);
      if (!toleration) continue;
      const { key, tolerationSeconds } = toleration;
      tolerant.push({ path: workload.path, wildcard: !key, seconds: tolerationSeconds });
    }
    return tolerant.sort(
      (a, b) => Number(a.wildcard) - Number(b.wildcard) || compareText(a.path, b.path),
    );
  };
}
