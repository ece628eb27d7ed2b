/**
 * Would a new node help this one pod? A template takes the pod if it `suits` it and the cluster's
 * pods have nothing against it there. A packing asks the same two things before it adds a node, so
 * the answers agree.
 */
import { BaseCluster } from './base-cluster';
import { suits } from './feasibility';
import { NewNode } from './new-node';
import { NodeTemplate, templateLike, templatesFor, topologyKeysOf } from './node-template';
import { limitInTheWay } from './pool-limits';
import { Snapshot } from './snapshot';
import { getOrCreate, groupBy, memoized, minBy, sortBy } from '../model/collections';
import { gpuResources, Host } from '../model/host';
import { isStartupTaint } from '../model/node-startup';
import { Pool } from '../model/pool';
import { isExtendedResource } from '../model/resources';
import { atRest } from '../model/shapes';
import { TAINT_KEY } from '../model/well-known';
import { AdmittedPod } from '../scheduling/admission/admit';
import { distance } from '../scheduling/distance';
import { AdmittedWorkload } from '../scheduling/eligibility';
import { isPortTaken } from '../scheduling/host-ports';
import { allocatableOf } from '../scheduling/load';
import { Doubt, Fit, Reason } from '../scheduling/reason';

/** One pod on the next node of a pool. The reasons and doubts are those of `template`. */
export interface Growth extends Fit {
  readonly pool: Pool;
  /** The one that takes the pod, or else the nearest miss. */
  readonly template: NodeTemplate;
  /** Whether the node would take the pod. With no reason against, it may still be `isUnlikely`. */
  readonly helps: boolean;
  readonly isAtLimit: boolean;
  /** The resource whose limit it is at. Absent for the limit on its nodes. */
  readonly limitedResource?: string;
}

const NOT_UP_YET: readonly string[] = [TAINT_KEY.notReady, TAINT_KEY.networkUnavailable];

/** An answer for each pool that has a known way to grow, or for `only` that one. */
export function growthFor(admitted: AdmittedPod, snapshot: Snapshot, only?: Pool): Growth[] {
  const templates = templatesFor(snapshot, [admitted]);
  const wanted = templates.filter(({ headroom }) => !only || headroom.pool === only);
  const byHeadroom = groupBy(wanted, ({ headroom }) => headroom);
  return [...byHeadroom.values()].map((ofOne) => bestOf(ofOne, admitted, snapshot));
}

export function canAddNode({ helps, isAtLimit }: Growth): boolean {
  return helps && !isAtLimit;
}

function bestOf(templates: NodeTemplate[], admitted: AdmittedPod, snapshot: Snapshot): Growth {
  const takesPod = (template: NodeTemplate): boolean =>
    suits(template, admitted, snapshot) &&
    NewNode.from(template).neighbourReasons(admitted, snapshot).length === 0;
  const limitOn = (template: NodeTemplate): string | undefined => {
    const { budget } = template.headroom;
    return budget && limitInTheWay(template, admitted, budget);
  };
  const helpful = templates.filter(takesPod);
  const helps = helpful.length > 0;
  const affordable = helpful.filter((template) => !limitOn(template));
  const nearest = [affordable, helpful, templates].find(({ length }) => length > 0)!;
  const fits = nearest.map((template) => ({
    ...NewNode.from(template).fit(admitted, snapshot),
    template,
  }));
  const best = minBy(fits, distance)!;
  const { pool, nodes } = best.template.headroom;
  const doubts = [...best.doubts, ...unknownDomains(best.template, admitted)];
  const limitedResource = helps ? limitOn(best.template) : undefined;
  const isAtLimit = nodes === 0 || limitedResource !== undefined;
  return { ...best, doubts, pool, helps, isAtLimit, limitedResource };
}

/** A pool that names no zone may add its node in one that the pod's own rules exclude. */
function unknownDomains({ unknownKeys }: NodeTemplate, { pod }: AdmittedPod): Doubt[] {
  const keys = topologyKeysOf(pod).filter((key) => unknownKeys.includes(key));
  return keys.map((key) => ({ kind: 'label', key }));
}

const lookalikeCache = memoized((_: BaseCluster) => new Map<Host, NewNode>());

/** One more node like this one, were someone to add it. */
export function nodeLike(node: Host, snapshot: Snapshot): NewNode {
  const pool = snapshot.base.poolOf(node);
  return getOrCreate(lookalikeCache(snapshot.base), node, () =>
    NewNode.from(templateLike(atRest(node, pool), pool, snapshot)),
  );
}

/** The DaemonSets without which a new node would not have this reason, the largest first. */
export function agentsBehind(reason: Reason, { agents }: NodeTemplate): AdmittedWorkload[] {
  if (reason.kind === 'host-port') {
    return agents.running.filter(({ footprint }) => isPortTaken(reason.port, footprint));
  }
  if (reason.kind !== 'resource' || reason.requested > reason.allocatable) return [];
  const takers = agents.running.filter(({ footprint }) => footprint.used.has(reason.resource));
  return sortBy(takers, ({ footprint }) => -footprint.used.get(reason.resource)!);
}

/** Whether a node that has just joined a pool loses this reason once it has started. */
export function passesWithStartup(reason: Reason, pool: Pool): boolean {
  if (reason.kind === 'taint') {
    return NOT_UP_YET.includes(reason.taint.key) || isStartupTaint(reason.taint, pool);
  }
  // A device appears only once its plugin has started.
  if (reason.kind !== 'resource' || reason.allocatable > 0n) return false;
  if (!isExtendedResource(reason.resource) || !pool.selector) return false;
  const hasEnough = (host: Host): boolean => {
    const isGpuPool = gpuResources(host).includes(reason.resource);
    const amount = isGpuPool
      ? allocatableOf(host, reason.resource)
      : host.allocatable.get(reason.resource);
    return (amount ?? 0n) >= reason.requested;
  };
  return pool.shapes.some(hasEnough) || pool.hosts.some(hasEnough);
}
