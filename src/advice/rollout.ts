/** Advice for a Pending pod. Its workload's rollout comes first, as it may be the cause or cure. */
import { changeAtOwner, isPatchable, patchSpec, resume } from './delivery';
import { Fix, FixRequest, pinnedNodeName, podsOf, Subject } from './fix';
import { findFixes, MOST_TRIED } from './fixes';
import { MOST_FIXES } from './proposal';
import { budgetsIgnored, without } from './reach';
import { deliver, WEBHOOK_DIFFERS } from './template-change';
import { isRunning } from './turnover';
import { ClusterPod } from '../model/cluster-pod';
import { unique } from '../model/collections';
import { Host } from '../model/host';
import { mayBeUnavailable } from '../model/rollout';
import { someOf } from '../model/text';
import { isDaemonSet, Workload } from '../model/workload';
import { admitWorkload } from '../scheduling/eligibility';
import { isReachable } from '../scheduling/reason';
import { Growth, growthFor } from '../simulation/growth';
import { groupMisses, MissedNodes, nodeCount, reasonsKey } from '../simulation/misses';

export interface Advice {
  /** What the rollout has to do with the pod. */
  readonly notes: readonly string[];
  readonly fixes: readonly Fix[];
}

const NO_ADVICE: Advice = { notes: [], fixes: [] };

const PAUSED =
  'The Deployment is paused, so a change to its template reaches no pod until it is resumed.';
const STILL_FITS_NOWHERE =
  'Its template has changed since this pod was made, but still fits no node. ' +
  'A fix is for the template as it is now.';

const OLD_POD_FIRST = { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };

/** For a pod that fits no node. */
export function advise(
  misses: readonly MissedNodes[],
  growths: readonly Growth[],
  request: FixRequest,
): Advice {
  const { notes, fixes } = forNewerTemplate(misses, request) ?? forPod(misses, growths, request);
  return { notes: request.subject.workload?.paused ? [PAUSED, ...notes] : notes, fixes };
}

function forPod(
  misses: readonly MissedNodes[],
  growths: readonly Growth[],
  request: FixRequest,
): Advice {
  const deadlock = forDeadlock(request);
  const fixes = [...deadlock.fixes, ...findFixes(misses, growths, request)];
  return { notes: deadlock.notes, fixes: fixes.slice(0, MOST_FIXES) };
}

/** A fix for a pod of an older template would undo what has been mended since. */
function forNewerTemplate(before: readonly MissedNodes[], request: FixRequest): Advice | undefined {
  const { snapshot, flags } = request;
  const subject = successorOf(request);
  if (!subject) return undefined;
  const workload = subject.workload!;
  const fits = snapshot.fits(subject.admitted);
  const fit = fits.find(isReachable);
  if (fit) return forMendedTemplate(subject, fit.on.sample, request);

  // While it rolls, a template that fits no better is explained through its own pod.
  const misses = groupMisses(fits);
  if (!workload.paused || missesKey(misses) === missesKey(before)) return undefined;
  const fixes = findFixes(misses, growthFor(subject.admitted, snapshot), { ...request, subject });
  const resumed = (fix: Fix): Fix => ({
    ...fix,
    commands: unique([...fix.commands, ...resume(workload, flags)]),
  });
  return { notes: [STILL_FITS_NOWHERE], fixes: fixes.map(resumed) };
}

/** The pod that a Deployment would make now, if the subject may be from an older template. */
function successorOf({ subject, view }: FixRequest): Subject | undefined {
  const { workload, actual } = subject;
  if (workload?.kind !== 'Deployment' || workload.admitted || !actual) return undefined;
  if (!isPatchable(workload)) return undefined;
  const isRolling = podsOf(workload, view).some((pod) => pod.owner?.name !== actual.owner?.name);
  if (!workload.paused && !isRolling) return undefined;
  const admitted = admitWorkload(workload, { inventory: view.inventory, ...view.settings });
  return admitted.refusals.length > 0 ? undefined : { ...subject, admitted };
}

/** Equal for two pods that the nodes refuse alike. */
function missesKey(misses: readonly MissedNodes[]): string {
  const keys = misses.map(
    ({ pool, classes, reasons }) => `${pool.name} ${nodeCount(classes)} ${reasonsKey(reasons)}`,
  );
  return keys.sort().join();
}

function forMendedTemplate(next: Subject, node: Host, request: FixRequest): Advice {
  const workload = next.workload!;
  const mended = `Its template has already been mended: a pod made from it would fit ${node.name}.`;
  if (!workload.paused) {
    const replaces = 'The rollout replaces this pod once the new ones are ready';
    return { notes: [`${mended} ${replaces}, unless ${WEBHOOK_DIFFERS}.`], fixes: [] };
  }
  const fixed = { fork: request.snapshot, next: next.admitted, node };
  const { commands, cautions } = deliver({}, workload, fixed, request);
  const fix = {
    summary: 'resume the rollout',
    node: node.name,
    commands,
    cautions: [`this does not help if ${WEBHOOK_DIFFERS}`, ...cautions],
  };
  return { notes: [mended], fixes: [fix] };
}

/** For a new pod that waits for the room of an old one, which waits for the new one to run. */
function forDeadlock(request: FixRequest): Advice {
  const { subject, view, flags } = request;
  const { workload } = subject;
  if (!workload || !subject.actual || !keepsOldPods(workload)) return NO_ADVICE;
  const oldPods = podsOf(workload, view).filter((pod) => isOlder(pod, subject));
  const tried = oldPods.slice(0, MOST_TRIED);
  const inTheWay = tried.filter((pod) => fitsInPlaceOf(pod, request));
  if (inTheWay.length === 0) return NO_ADVICE;

  const isOnlyPod = workload.kind === 'Deployment' && oldPods.length === 1;
  const cautions = [
    isOnlyPod
      ? 'nothing serves until the new pod is ready'
      : 'one pod fewer serves during each rollout',
    ...budgetsIgnored(1, request),
  ];
  if (inTheWay.length < tried.length) {
    cautions.push('the controller may end another old pod, whose room is of no use');
  }
  const field = isDaemonSet(workload) ? 'updateStrategy' : 'strategy';
  const patch = patchSpec(workload, { [field]: OLD_POD_FIRST }, flags);
  const atOwner = changeAtOwner(workload);
  const fix = {
    summary: 'let an old pod go first, with maxSurge 0 and maxUnavailable 1',
    node: inTheWay[0].node!,
    commands: isPatchable(workload) ? [patch, ...resume(workload, flags)] : [],
    cautions: atOwner ? [...cautions, atOwner] : cautions,
  };
  return { notes: [deadlockNote(inTheWay)], fixes: [fix] };
}

function deadlockNote(inTheWay: readonly ClusterPod[]): string {
  const names = someOf(inTheWay.map(({ name }) => name));
  const podsAre = inTheWay.length > 1 ? `pods ${names} are` : `pod ${names} is`;
  const why = 'the rollout ends no old pod before a new one runs';
  return `Its own old ${podsAre} in the way, and ${why}.`;
}

// Where only the pods were seen, or for a DaemonSet, two generations side by side are the evidence.
function keepsOldPods(workload: Workload): boolean {
  const { kind, admitted, rollout, replicas } = workload;
  if (kind !== 'Deployment') return isDaemonSet(workload);
  if (admitted) return true;
  return rollout !== undefined && mayBeUnavailable(rollout, replicas) === 0;
}

/** Whether a pod of the same workload runs, and is one that the subject is to replace. */
function isOlder(pod: ClusterPod, subject: Subject): boolean {
  if (!isRunning(pod)) return false;
  if (isDaemonSet(subject.workload!)) return pod.node === pinnedNodeName(subject);
  return pod.owner?.name !== subject.actual!.owner?.name;
}

function fitsInPlaceOf(old: ClusterPod, { subject, view, snapshot }: FixRequest): boolean {
  const node = view.inventory.nodes.get(old.node!);
  return node !== undefined && isReachable(without([old], snapshot).fit(subject.admitted, node));
}
