/**
 * Finds the smallest changes that let a Pending pod in. Each of the nearest misses proposes an
 * edit for each of its reasons.
 */
import { Fix, FixRequest, pinnedAmong, pinnedNodeName } from './fix';
import { outrankOthers } from './priority-steps';
import { cheapestThatWork, Proposal } from './proposal';
import { freesOnly, podsPlaced } from './reach';
import { COST, Edit } from './step';
import { stepsFor } from './steps';
import { summarize, tryOnNewNode, tryOnNode } from './trial';
import { minBy, sortBy, sumBy, unique, uniqueBy } from '../model/collections';
import { isControlPlane } from '../model/host';
import { nodesOf } from '../model/pool';
import { LABEL } from '../model/well-known';
import { distance } from '../scheduling/distance';
import { isReachable, Reason, reasonsOfKind } from '../scheduling/reason';
import { describeDoubt } from '../scheduling/wording';
import { Growth, nodeLike } from '../simulation/growth';
import { Miss } from '../simulation/misses';
import { shortfallAt } from '../simulation/usable-room';

/** How many nodes, pools or pods are worth a try. */
export const MOST_TRIED = 24;

/** @param misses nearest first */
export function findFixes(
  misses: readonly Miss[],
  growths: readonly Growth[],
  request: FixRequest,
): Fix[] {
  const unhelpful = growths.filter(({ reasons, isAtLimit }) => reasons.length > 0 && !isAtLimit);
  const nearestPools = sortBy(unhelpful, distance).slice(0, MOST_TRIED);
  const nearestNodes = misses.slice(0, MOST_TRIED);
  const proposals = [
    ...nearestNodes.flatMap((miss) => [...editsForNode(miss, request), ...addNode(miss, request)]),
    ...nearestPools.flatMap((growth) => editsForNewNode(growth, request)),
  ];
  const doubts = request.subject.admitted.doubts.map(describeDoubt);
  return cheapestThatWork(proposals).map((fix) => ({
    ...fix,
    cautions: unique([...fix.cautions, ...doubts]),
  }));
}

function addNode(miss: Miss, { subject, alike, snapshot }: FixRequest): Proposal<Fix>[] {
  const { pool, host } = miss;
  if (pinnedNodeName(subject) !== undefined || isControlPlane(host)) return [];
  if (pool.shapes[0]?.open?.halt) return [];
  const tryOut = (): Fix | undefined => {
    const newNode = nodeLike(host, snapshot);
    if (!isReachable(newNode.fit(subject.admitted, snapshot))) return undefined;
    const fork = snapshot.fork();
    newNode.join(fork);
    const freed = podsPlaced(alike.length, { fork, next: subject.admitted, node: newNode.node });
    const zone = host.labels.get(LABEL.zone);
    const inZone = zone ? `, in zone ${zone}` : '';
    const isSpent = [...(pool.limits?.left ?? [])].some(
      ([resource, left]) => left < (host.allocatable.get(resource) ?? 0n),
    );
    const isAtLimit = isSpent || nodesOf(pool).length >= (pool.declared?.maxNodes ?? Infinity);
    const limit = pool.isStatic ? 'replicas on' : 'the limit on the nodes of';
    return {
      summary: `add a node like ${host.name} to ${pool.name}${inZone}`,
      node: host.name,
      commands: [],
      cautions: [
        ...(isAtLimit ? [`first raise ${limit} ${pool.path}`] : []),
        ...freesOnly(freed, alike.length),
      ],
    };
  };
  // Where several pods lack room that is nowhere, a change to them frees only a few.
  const isShort = alike.length > 1 && shortfallAt(miss, alike.length, subject.admitted, snapshot);
  return [{ cost: isShort ? COST.tweak : COST.newNode, tryOut }];
}

/** The cheapest way past each reason, and the cheapest that leaves the node alone. */
function editsForNode(miss: Miss, request: FixRequest): Proposal<Fix>[] {
  const choices = editChoices(miss, request);
  const cheapest = cheapestOfEach(choices);
  const plans = cheapest ? [cheapest] : [];
  if (plans.some(changesNode)) plans.push(cheapestOfEach(choices.map(preferringPodEdits))!);
  const outrank = outrankOthers(miss.host, request);
  // It evicts others, so it comes after a change that touches only this pod.
  if (outrank) plans.push([{ ...outrank, cost: Math.max(outrank.cost, costOf(cheapest ?? [])) }]);
  return plans.flatMap(withFallback).map((edits) => ({
    cost: costOf(edits),
    summary: summarize(edits),
    tryOut: () => tryOnNode(edits, miss.host, request) ?? tryOnOtherPinnedNodes(edits, request),
  }));
}

function editsForNewNode(
  { pool, template, reasons }: Growth,
  request: FixRequest,
): Proposal<Fix>[] {
  const choices = editChoices({ pool, host: template.shapes[0], reasons }, request);
  const edits = cheapestOfEach(choices.map(podEdits));
  if (!edits) return [];
  return withFallback(edits).map((plan) => ({
    cost: costOf(plan) + COST.newNode,
    tryOut: () => tryOnNewNode(plan, pool, request),
  }));
}

function withFallback(edits: Edit[]): Edit[][] {
  if (!edits.some(({ fallback }) => fallback)) return [edits];
  return [edits, edits.map((edit) => edit.fallback ?? edit)];
}

/** For each reason, the edits of which one is needed. */
function editChoices({ pool, host, reasons }: Miss, request: FixRequest): Edit[][] {
  const { admitted, workload } = request.subject;
  const situation = { admitted, workload, pool, host, nodePools: request.view.nodePools };
  return reasons.map((reason) => {
    for (const variant of worstFirst(reason, request)) {
      const edits = stepsFor(variant, situation).flatMap(({ edit }) => edit ?? []);
      if (edits.length > 0) return edits;
    }
    return [];
  });
}

/** Undefined if some reason has no edit. */
function cheapestOfEach(choices: readonly (readonly Edit[])[]): Edit[] | undefined {
  if (choices.some((edits) => edits.length === 0)) return undefined;
  const cheapest = choices.map((edits) => minBy(edits, ({ cost }) => cost)!);
  return uniqueBy(cheapest, ({ summary }) => summary);
}

function changesNode(edits: readonly Edit[]): boolean {
  return edits.some(({ node }) => node);
}

function podEdits(edits: readonly Edit[]): readonly Edit[] {
  return edits.filter(({ node }) => !node);
}

function preferringPodEdits(edits: readonly Edit[]): readonly Edit[] {
  return podEdits(edits).length > 0 ? podEdits(edits) : edits;
}

function costOf(edits: readonly Edit[]): number {
  return sumBy(edits, ({ cost }) => cost);
}

/**
 * One template serves every node of a DaemonSet. This gives a lack of room as each of its Pending
 * pods meets it, the worst first.
 */
function worstFirst(reason: Reason, request: FixRequest): Reason[] {
  const { subject, siblings, view, snapshot } = request;
  if (reason.kind !== 'resource' || pinnedNodeName(subject) === undefined) return [reason];
  const reasons = pinnedAmong(siblings, view).flatMap(
    (pinned) => snapshot.fit(pinned.subject.admitted, pinned.node).reasons,
  );
  const lacks = reasonsOfKind(reasons, 'resource').filter(
    ({ resource, requested }) => resource === reason.resource && requested === reason.requested,
  );
  return sortBy([reason, ...lacks], ({ free }) => free);
}

/** The first pod of a DaemonSet may be on a node that is too full for any fix. */
function tryOnOtherPinnedNodes(edits: readonly Edit[], request: FixRequest): Fix | undefined {
  if (changesNode(edits)) return undefined;
  for (const { subject, node } of pinnedAmong(request.alike.slice(1, MOST_TRIED), request.view)) {
    const fix = tryOnNode(edits, node, { ...request, subject });
    if (fix) return fix;
  }
  return undefined;
}
