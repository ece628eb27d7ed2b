/** What the check could not decide. Nothing that is listed here has been called fine. */
import { UnjudgedWorkload } from './finding';
import { RuleContext } from './rule';
import { mayRunUndeclared, UNDECLARED_NODES_CODE } from './support/undeclared';
import { unseenLabels } from './support/unseen-label';
import { describeOpenDoubt, SETTLED_BY, withSettling } from '../advice/settling';
import { unique } from '../model/collections';
import { Unread } from '../model/inventory';
import { count } from '../model/text';
import { Doubt } from '../scheduling/reason';
import { AppFit } from '../simulation/app/app-fit';
import { isService, WorkloadGroup } from '../simulation/app/workload-groups';
import { FittedWorkload, PoolFit } from '../simulation/fit-workloads';
import { topologyKeysOf } from '../simulation/node-template';
import { unseenNodeFor } from '../simulation/unseen-nodes';

/** One thing that could not be judged. */
export interface OpenPoint {
  /** Users store this, so it never changes. */
  readonly code: string;
  readonly reason: string;
  /** The pools whose declarations could settle it. */
  readonly pools?: readonly string[];
}

const SETTLED_ON_POOL: ReadonlySet<Doubt['kind']> = new Set([
  'label',
  'resource',
  'limits',
  'agent',
]);

export function unjudgedOf(context: RuleContext): UnjudgedWorkload[] {
  const workloads = context.workloads.map((fitted) =>
    unjudgedEntry(fitted.workload.path, [...openPoints(fitted, context), ...unknownsOf(fitted)]),
  );
  return [
    ...workloads.filter(({ reasons }) => reasons.length > 0),
    ...context.pools.flatMap(({ path, declared }) => deferredEntries(path, declared?.deferred)),
    ...context.inventory.unread.map(describeUnread),
  ];
}

/** An entry for a pool or an object, if any of its fields hold tokens. */
export function deferredEntries(path: string, fields: readonly string[] = []): UnjudgedWorkload[] {
  return fields.length > 0 ? [unjudgedEntry(path, [pointOf({ kind: 'token', fields })])] : [];
}

export function unjudgedEntry(path: string, points: readonly OpenPoint[]): UnjudgedWorkload {
  const pools = unique(points.flatMap((point) => point.pools ?? []));
  return {
    path,
    reasons: unique(points.map(({ reason }) => reason)),
    codes: unique(points.map(({ code }) => code)),
    ...(pools.length > 0 && { pools }),
  };
}

/** What an operator decides of a pod, and its resource does not show. */
export function unknownsOf({ workload }: FittedWorkload): OpenPoint[] {
  return (workload.unknowns ?? []).map((reason) => openPoint('operator', reason));
}

export function pointOf(doubt: Doubt): OpenPoint {
  return { code: doubt.kind, reason: describeOpenDoubt(doubt) };
}

function openPoint(code: keyof typeof SETTLED_BY, reason: string): OpenPoint {
  return { code, reason: withSettling(reason, SETTLED_BY[code]) };
}

function openPoints(fitted: FittedWorkload, context: RuleContext): OpenPoint[] {
  if (fitted.possible.length === 0 || fitted.refusals.length > 0) {
    return unseenPlaces(fitted, context);
  }
  const app = context.app();
  const group = app.groupOf(fitted);
  const doubts = doubtsAbout(fitted, app).map((doubt) => ({
    ...pointOf(doubt),
    pools: poolsToSettle(doubt, fitted),
  }));
  if (group) return [...doubts, ...openRoom(group, app)];
  return fitted.daemon ? [...doubts, ...openAgentRules(fitted)] : doubts;
}

function poolsToSettle(doubt: Doubt, { possible }: FittedWorkload): string[] {
  if (!SETTLED_ON_POOL.has(doubt.kind)) return [];
  return possible.filter(({ doubts }) => doubts.includes(doubt)).map(({ pool }) => pool.name);
}

/** Why a workload that fits no pool may run all the same. */
export function unseenPlaces(fitted: FittedWorkload, context: RuleContext): OpenPoint[] {
  if (fitted.refusals.length > 0) return [];
  const mayRun = !fitted.daemon && mayRunUndeclared(fitted, context);
  const reason = 'it fits no declared pool, and the other nodes are not known';
  if (mayRun) return [openPoint(UNDECLARED_NODES_CODE, reason)];
  return unseenLabels(fitted, context)?.doubts.map(pointOf) ?? [];
}

/** What is left open about a workload, by itself and beside the rest of the app. */
export function doubtsAbout(fitted: FittedWorkload, app: AppFit): Doubt[] {
  const group = app.groupOf(fitted);
  if (!group) return doubtsOnPools(fitted.possible);

  // A service's partner is for the packing to find, or to say that it has not.
  const stillOpen = ({ kind }: Doubt): boolean => !isService(group) || kind !== 'pod-affinity';
  return [...doubtsOnPools(fitted.possible, stillOpen), ...app.doubtsAbout(group)];
}

/** None if any pool leaves nothing open. */
function doubtsOnPools(
  fits: readonly PoolFit[],
  stillOpen: (doubt: Doubt) => boolean = () => true,
): Doubt[] {
  const byPool = fits.map(({ doubts }) => doubts.filter(stillOpen));
  return byPool.some(({ length }) => length === 0) ? [] : byPool.flat();
}

function openRoom(group: WorkloadGroup, app: AppFit): OpenPoint[] {
  if (!group.mayRunElsewhere) return [];
  const pending = isService(group)
    ? app.packing.pendingOf(group)
    : Number(app.spareFor(group) !== 'yes');
  // A workload that no pool surely takes has been listed for that.
  const isGuess = ({ doubts }: PoolFit): boolean =>
    doubts.some(({ kind }) => kind === 'unseen-node');
  if (pending === 0 || group.fitted.reachable.every(isGuess)) return [];
  const unseen = unseenNodeFor(group, app.packing.snapshot);
  const hope = unseen ? `but ${describeOpenDoubt(unseen)}` : 'and may run on others';
  const reason = `${count(pending, 'pod')} found no room on the nodes that are known, ${hope}`;
  return [unseen ? { code: unseen.kind, reason } : openPoint(UNDECLARED_NODES_CODE, reason)];
}

/** Its controller makes a pod for each node, whatever the pod's rules say of the others. */
function openAgentRules({ pod }: FittedWorkload): OpenPoint[] {
  const isWide = topologyKeysOf(pod).length > 0;
  const reason = 'its rules about pods on other nodes are not judged for a DaemonSet';
  return isWide ? [openPoint('pod-affinity', reason)] : [];
}

export function describeUnread({ path, reason }: Unread): UnjudgedWorkload {
  return unjudgedEntry(path, [{ code: 'unread', reason }]);
}
