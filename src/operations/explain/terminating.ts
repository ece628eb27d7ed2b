import { Answer, Explanation } from './explanation';
import { Fix, FixRequest } from '../../advice/fix';
import { freesOnly, podsPlaced, without } from '../../advice/reach';
import { declareOutOfService, deleteByForce, finalizerNote } from '../../advice/removal';
import { ClusterFlags } from '../../model/cluster-flags';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { unique } from '../../model/collections';
import { isSilent, Node } from '../../model/host';
import { Inventory } from '../../model/inventory';
import { someOf } from '../../model/text';
import { roomHeldByTerminating } from '../../simulation/terminating';

/** A kubelet takes a moment past the grace period to report that a pod has stopped. */
const PATIENCE_MS = 60_000;

/** For a pod that would fit, were it not for pods that are being deleted. */
export function terminatingAnswer(
  request: FixRequest,
  now: number,
): (Answer & Pick<Explanation, 'fixes'>) | undefined {
  const { subject, alike, view, snapshot, flags } = request;
  const held = roomHeldByTerminating(subject.admitted, snapshot);
  if (!held) return undefined;
  const { pods, nodes } = view.inventory;
  const holders = held.holders.map(({ pod, name }) => pods.get(`${pod.namespace}/${name}`)!);
  const dead = unique(holders.map(({ node }) => nodes.get(node!)!)).filter(isSilent);
  const overdue = holders.filter((pod) => isOverdue(pod, now));

  const fixed = { fork: without(holders, snapshot), next: subject.admitted, node: held.node };
  const served = podsPlaced(alike.length, { ...fixed, fork: held.afterwards });
  const isStuck = dead.length > 0 || overdue.length > 0;
  const leftOver = alike.length - served;
  const notes = [
    ...dead.map(
      ({ name }) => `${name} is unreachable, so no kubelet confirms that its pods have stopped.`,
    ),
    ...overdueNotes(overdue),
    ...(isStuck ? [] : [`The grace period ends at ${holders[0].deletion!.due}.`]),
    ...(leftOver > 0
      ? [`Even with every Terminating pod gone, ${leftOver} of these pods find no node.`]
      : []),
  ];
  const withReach = (fix: Fix): Fix => ({
    ...fix,
    cautions: [...fix.cautions, ...freesOnly(podsPlaced(alike.length, fixed), alike.length)],
  });
  const fixes = isStuck ? waysOut(holders, dead, held.node.name, flags).map(withReach) : [];
  const names = someOf(holders.map(({ namespace, name }) => `${namespace}/${name}`));
  const verb = holders.length === 1 ? 'is' : 'are';
  const summary = `fits ${held.node.name} but for ${names}, which ${verb} still Terminating`;
  return { state: 'room-terminating', stuck: isStuck || leftOver > 0, summary, notes, fixes };
}

export function isOnDeadNode(pod: ClusterPod, { nodes }: Inventory): boolean {
  const node = nodes.get(pod.node ?? '');
  return node !== undefined && isSilent(node) && !isFinished(pod);
}

export function isOverdue({ deletion }: ClusterPod, now: number): boolean {
  return deletion !== undefined && Date.parse(deletion.due) + PATIENCE_MS < now;
}

export function overdueNotes(pods: readonly ClusterPod[]): string[] {
  return [
    ...pods.map(({ name, deletion }) => `${name} should have been gone by ${deletion!.due}.`),
    ...pods.flatMap(finalizerNote),
  ];
}

function waysOut(
  holders: readonly ClusterPod[],
  dead: readonly Node[],
  node: string,
  flags: ClusterFlags,
): Fix[] {
  const byForce = deleteByForce(holders, node, flags);
  if (!byForce) return [];
  const areAllOnOneDeadNode = holders.every((pod) => pod.node === dead[0]?.name);
  return areAllOnOneDeadNode ? [declareOutOfService(dead[0], flags), byForce] : [byForce];
}
