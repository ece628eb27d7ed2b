import { AuditSubject } from './subject';
import { append, compareText, groupBy, unique } from '../../model/collections';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { tolerationFor } from '../../model/toleration';
import { isTransientTaint } from '../../model/well-known';
import { Workload } from '../../model/workload';
import { originOf, TaintOrigin } from '../taint-origin';

/** A workload that gets past a taint. */
export interface Passer {
  readonly path: string;
  /** Its toleration names no key, and so passes any taint of that effect. */
  readonly wildcard: boolean;
  /** For how long it may stay. Absent is for good. */
  readonly seconds?: number;
}

/** A taint, where it is, and who gets past it. */
export interface TaintAccess extends TaintOrigin {
  readonly taint: string;
  /** It tells of a node's present state, and not of what its pool is for. */
  readonly passing: boolean;
  readonly nodeCount: number;
  readonly pools: readonly string[];
  /** Those that name the taint come first. */
  readonly toleratedBy: readonly Passer[];
}

/**
 * A taint's spelling. The autoscaler's hold the time, which would give each node a taint of its
 * own.
 */
export function taintName(taint: Taint): string {
  return taint.key.endsWith('ClusterAutoscaler') ? taintSlot(taint) : formatTaint(taint);
}

/** Lasting taints first. The one asked about is listed even when no node has it. */
export function taintAccess(subject: AuditSubject): TaintAccess[] {
  const {
    pools,
    workloads,
    view,
    options: { tolerating },
  } = subject;
  const byKey = new Map<string, Workload[]>();
  for (const [workload, tolerations] of workloads) {
    unique(tolerations.map(({ key }) => key ?? '')).forEach((key) => append(byKey, key, workload));
  }
  const passers = (taint: Taint): Passer[] =>
    unique([...(byKey.get(taint.key) ?? []), ...(byKey.get('') ?? [])])
      .flatMap((workload) => {
        const toleration = tolerationFor(workloads.get(workload)!, taint);
        return toleration
          ? [
              {
                path: workload.path,
                wildcard: !toleration.key,
                seconds: toleration.tolerationSeconds,
              },
            ]
          : [];
      })
      .sort((a, b) => Number(a.wildcard) - Number(b.wildcard) || compareText(a.path, b.path));
  const access = (taint: Taint, holders: readonly string[]): TaintAccess => ({
    taint: taintName(taint),
    passing: isTransientTaint(taint),
    nodeCount: holders.length,
    pools: unique(holders),
    ...originOf(taint, unique(holders), view),
    toleratedBy: passers(taint),
  });

  const held = pools.flatMap(({ name, hosts }) =>
    hosts.flatMap(({ taints }) =>
      taints.filter((taint) => subject.shows(taint)).map((taint) => ({ taint, pool: name })),
    ),
  );
  if (tolerating && held.length === 0) return [access(tolerating, [])];
  return Array.from(groupBy(held, ({ taint }) => taintName(taint)).values(), (all) =>
    access(
      all[0].taint,
      all.map(({ pool }) => pool),
    ),
  ).sort((a, b) => Number(a.passing) - Number(b.passing) || compareText(a.taint, b.taint));
}
