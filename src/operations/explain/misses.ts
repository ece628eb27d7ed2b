import { Scene } from './scene';
import { compareText } from '../../model/collections';
import { isControlPlane } from '../../model/host';
import { Pool } from '../../model/pool';
import { sameTaint } from '../../model/taint';
import { isTransientTaint, TAINT_KEY } from '../../model/well-known';
import { distance } from '../../scheduling/distance';
import { Reason } from '../../scheduling/reason';
import { NodeFit } from '../../simulation/snapshot';

/** Nodes of one pool that refuse a pod alike. */
export interface Miss {
  readonly pool: Pool;
  /** The one that lacks least comes first. */
  readonly fits: readonly NodeFit[];
}

/** Groups the nodes by pool and reason, nearest miss first. */
export function groupMisses(fits: readonly NodeFit[], scene: Scene): Miss[] {
  const byPool = new Map<Pool, Map<string, NodeFit[]>>();
  let last: { pool: Pool; group: NodeFit[] } | undefined;
  for (const fit of fits) {
    const pool = scene.poolOf(fit.node);
    if (last?.pool !== pool || !areAlike(last.group[0].reasons, fit.reasons)) {
      const groups = byPool.get(pool) ?? new Map<string, NodeFit[]>();
      const key = signature(fit.reasons);
      last = { pool, group: groups.get(key) ?? [] };
      byPool.set(pool, groups.set(key, last.group));
    }
    last.group.push(fit);
  }
  return [...byPool]
    .flatMap(([pool, groups]) =>
      Array.from(groups.values(), (group) => ({ pool, fits: nearestFirst(group) })),
    )
    .map((miss) => ({ miss, far: remoteness(miss.fits[0]) }))
    .sort(
      (a, b) =>
        a.far - b.far ||
        compareText(a.miss.pool.name, b.miss.pool.name) ||
        compareText(a.miss.fits[0].node.name, b.miss.fits[0].node.name),
    )
    .map(({ miss }) => miss);
}

/** Equal for two nodes that differ only in how full they are. */
export function signature(reasons: readonly Reason[]): string {
  let text = '';
  for (const reason of reasons) text += `${reason.kind} ${detail(reason)}\n`;
  return text;
}

/** Leaves out the taint that only mirrors a cordon. */
export function telling(reasons: readonly Reason[]): readonly Reason[] {
  return reasons[0]?.kind === 'cordon'
    ? reasons.filter(
        (reason) => reason.kind !== 'taint' || reason.taint.key !== TAINT_KEY.unschedulable,
      )
    : reasons;
}

/** A quick yes for the commonest reasons, which spares most nodes a signature. */
function areAlike(a: readonly Reason[], b: readonly Reason[]): boolean {
  return (
    a.length === b.length &&
    a.every((one, i) => {
      const other = b[i];
      if (one.kind === 'taint') return other.kind === 'taint' && sameTaint(one.taint, other.taint);
      return (
        one.kind === 'label' && other.kind === 'label' && one.requirement === other.requirement
      );
    })
  );
}

function detail(reason: Reason): string {
  switch (reason.kind) {
    // The autoscaler's taints hold the time.
    case 'taint':
      return `${reason.taint.key} ${isTransientTaint(reason.taint) ? '' : reason.taint.value} ${reason.taint.effect}`;
    case 'label':
      return `${reason.requirement.key} ${reason.requirement.operator}`;
    case 'resource':
      return `${reason.resource} ${reason.allocatable === 0n} ${reason.requested > reason.allocatable}`;
    case 'host-port':
      return String(reason.port.port);
    case 'volume':
      return reason.claim;
    case 'spread':
      return `${reason.constraint.topologyKey} ${reason.missingLabel}`;
    case 'pod-affinity':
    case 'pod-anti-affinity':
      return reason.term.topologyKey;
    default:
      return '';
  }
}

function nearestFirst(group: NodeFit[]): NodeFit[] {
  if (shortfall(group[0]) === 0) return group;
  return group
    .map((fit) => ({ fit, lack: shortfall(fit) }))
    .sort((a, b) => a.lack - b.lack)
    .map(({ fit }) => fit);
}

/** The share of the pod's requests for which a node has no room, from 0 to 1 for each resource. */
function shortfall({ reasons }: NodeFit): number {
  let sum = 0;
  for (const reason of reasons) {
    if (reason.kind === 'resource') {
      sum += Math.min(
        Number(reason.requested + reason.used - reason.allocatable) / Number(reason.requested),
        1,
      );
    }
  }
  return sum;
}

function remoteness(fit: NodeFit): number {
  return (
    distance({ ...fit, reasons: telling(fit.reasons) }) +
    shortfall(fit) / 10 +
    (isControlPlane(fit.node) ? 1 : 0)
  );
}
