import { Answer } from './explanation';
import { newNodeLike } from './fixes';
import { Miss } from './misses';
import { pinnedNode, Scene } from './scene';
import { Subject } from './subjects';
import { unique } from '../../model/collections';
import { Node } from '../../model/host';
import { Pool } from '../../model/pool';
import { isExtendedResource } from '../../model/resources';
import { formatTaint } from '../../model/taint';
import { count, list, someOf } from '../../model/text';
import { KARPENTER_POOL_LABEL, LABEL, TAINT_KEY } from '../../model/well-known';
import { checkHost } from '../../scheduling/fit';
import { mayNotSelect } from '../../scheduling/intent';
import { Reason } from '../../scheduling/reason';
import { describeDoubt, describeReason } from '../../scheduling/wording';
import { isNewNode, isStartupTaint, STARTUP_MINUTES } from '../../model/node-startup';

const NOT_UP_YET: readonly string[] = [TAINT_KEY.notReady, TAINT_KEY.networkUnavailable];

/** The answer for a pod that will fit a node which has only just joined. */
export function startingNodes(misses: readonly Miss[], scene: Scene): Answer | undefined {
  const starting = misses
    .filter(({ pool, fits }) =>
      fits[0].reasons.every((reason) => passesWithTime(reason, pool, scene)),
    )
    .flatMap(({ fits }) => fits.filter(({ node }) => isNewNode(node as Node, scene.now)));
  if (starting.length === 0) return undefined;
  const awaited = starting[0].reasons.map((reason) =>
    reason.kind === 'resource'
      ? `offers ${reason.resource}`
      : reason.kind === 'taint' && `has lost ${formatTaint(reason.taint)}`,
  );
  return {
    state: 'node-starting',
    stuck: false,
    summary: `waits for ${someOf(starting.map(({ node }) => node.name))}, which ${starting.length > 1 ? 'are' : 'is'} still starting`,
    notes: [
      `It fits once ${starting[0].node.name} ${list(awaited as string[])}. A node that takes over ${STARTUP_MINUTES} minutes counts as stuck.`,
    ],
  };
}

/**
 * What the declared pools could do for a pod that fits no node: a sentence on each that bears on
 * it, and those that could add its node.
 */
export function growth(
  subject: Subject,
  misses: readonly Miss[],
  scene: Scene,
): { pools: string[]; notes: string[] } {
  const { candidate } = subject;
  const found = { pools: [] as string[], notes: [] as string[] };
  const needsOldNode = pinnedNode(subject) !== undefined || candidate.pod.nodeName !== undefined;
  for (const pool of needsOldNode ? [] : scene.view.declaredPools) {
    const own = misses.filter((miss) => miss.pool.declared === pool.declared);
    const size = own.reduce((sum, { fits }) => sum + fits.length, 0);
    const karpenter = pool.hosts[0].labels.has(KARPENTER_POOL_LABEL);
    const { reasons, doubts } = checkHost(candidate, pool.hosts[0]);
    if (reasons.length > 0) {
      // A pool with nodes has its line among the groups already.
      if (size === 0 && reasons.every(({ kind }) => kind !== 'label')) {
        found.notes.push(
          `${pool.name} has no node, and a new one would not help: ${reasons.map(describeReason).join('; ')}.`,
        );
      }
      continue;
    }
    // Karpenter picks a machine to suit the pod. Any other pool adds one like those that it has.
    const likeTheOthers = (): boolean =>
      own.some(({ fits: [{ node }] }) =>
        scene.acceptsOnNew(candidate, newNodeLike(node, pool), node),
      );
    const helps =
      size > 0 && !karpenter
        ? likeTheOthers()
        : (karpenter || !mayNotSelect(candidate.pod, doubts)) && !needsPartner(subject, misses);
    if (!helps) continue;
    if (pool.maxNodes !== undefined && size >= pool.maxNodes) {
      found.notes.push(
        `Another node of ${pool.name} would take it, but the pool is at its limit of ${count(pool.maxNodes, 'node')}.`,
      );
    } else if (karpenter || size === 0 || pool.maxNodes !== undefined) {
      const open = size > 0 && !karpenter ? [] : unique(doubts.map(describeDoubt));
      found.pools.push(pool.name);
      found.notes.push(
        `${pool.name} has ${count(size, 'node')} and may grow${open.length > 0 ? `, though ${list(open)}` : ''}. ` +
          `If no node comes, ${karpenter ? 'Karpenter' : 'the autoscaler'} tells why in the pod's events.`,
      );
    }
  }
  return found;
}

// No new node holds the pod that this one must run beside, and no node at all is near a pod that
// does not exist.
function needsPartner({ candidate }: Subject, misses: readonly Miss[]): boolean {
  const lacking = misses.filter(({ fits }) =>
    fits[0].reasons.some(({ kind }) => kind === 'pod-affinity'),
  ).length;
  return (
    lacking > 0 &&
    (lacking === misses.length ||
      candidate.pod.affinity.some(({ topologyKey }) => topologyKey === LABEL.hostname))
  );
}

// A device appears only once its plugin has started.
function passesWithTime(reason: Reason, pool: Pool, { view }: Scene): boolean {
  if (reason.kind === 'taint') {
    return NOT_UP_YET.includes(reason.taint.key) || isStartupTaint(reason.taint, pool);
  }
  if (
    reason.kind !== 'resource' ||
    reason.allocatable > 0n ||
    !isExtendedResource(reason.resource)
  ) {
    return false;
  }
  const promised =
    view.declaredPools.find(({ declared }) => declared === pool.declared)?.hosts ?? [];
  return (
    pool.selector !== undefined &&
    [...promised, ...pool.hosts].some(
      ({ allocatable }) => (allocatable.get(reason.resource) ?? 0n) >= reason.requested,
    )
  );
}
