/** Sums up why a pod fits no node: one entry for the nodes of a pool that refuse it alike. */
import { HostClass } from './host-classes';
import { ClassFit } from './snapshot';
import { compareText, groupBy, sumBy } from '../model/collections';
import { Host, isControlPlane } from '../model/host';
import { Pool } from '../model/pool';
import { isTransientTaint } from '../model/well-known';
import { distance } from '../scheduling/distance';
import { Reason, reasonsOfKind, withoutCordonTaint } from '../scheduling/reason';

/** A host of a pool, and why it refuses a pod. */
export interface Miss {
  readonly pool: Pool;
  readonly host: Host;
  readonly reasons: readonly Reason[];
}

/** Nodes of one pool that refuse a pod alike. `host` is the one that lacks least. */
export interface MissedNodes extends Miss {
  /** Nearest first. */
  readonly classes: readonly HostClass[];
}

/** Small enough that the room which a node lacks only breaks ties. */
const SHORTFALL_WEIGHT = 0.1;
/** Few pods are meant for the control plane. */
const CONTROL_PLANE_STEPS = 1;

/** Groups the nodes by pool and reason, nearest miss first. */
export function groupMisses(fits: readonly ClassFit[]): MissedNodes[] {
  const ranked = fits.map((fit) => ({ fit, rank: rankOf(fit) }));
  ranked.sort((a, b) => a.rank - b.rank || compareNames(a.fit, b.fit));
  const groups = groupBy(
    ranked.map(({ fit }) => fit),
    ({ pool, reasons }) => `${pool.name}\n${reasonsKey(reasons)}`,
  );
  return [...groups.values()].map((alike) => {
    const [{ pool, on, reasons }] = alike;
    const classes = alike.map((fit) => fit.on);
    return { pool, host: on.sample, reasons: withoutCordonTaint(reasons), classes };
  });
}

export function nodeCount(classes: readonly HostClass[]): number {
  return sumBy(classes, ({ size }) => size);
}

/** The names of up to `count` nodes, without listing them all. */
export function firstNames(classes: readonly HostClass[], count: number): string[] {
  const hosts: Host[] = [];
  for (const each of classes) {
    if (hosts.length < count) hosts.push(...each.first(count - hosts.length));
  }
  return hosts.map(({ name }) => name);
}

/** Equal for two nodes that differ only in how full they are. */
export function reasonsKey(reasons: readonly Reason[]): string {
  return reasons.map((reason) => `${reason.kind} ${detailOf(reason)}`).join('\n');
}

function detailOf(reason: Reason): string {
  switch (reason.kind) {
    case 'taint': {
      const { key, value, effect } = reason.taint;
      // The autoscaler's taints hold the time.
      return `${key} ${isTransientTaint(reason.taint) ? '' : value} ${effect}`;
    }
    case 'label':
      return `${reason.requirement.key} ${reason.requirement.operator}`;
    case 'resource': {
      const { resource, requested, allocatable } = reason;
      return `${resource} ${allocatable === 0n} ${requested > allocatable}`;
    }
    case 'host-port':
      return String(reason.port.port);
    case 'volume-driver':
    case 'volume-limit':
      return reason.driver;
    case 'feature':
      return reason.name;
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

/** Lower is nearer. */
function rankOf({ verdict, reasons, doubts, on }: ClassFit): number {
  const steps = distance({ verdict, doubts, reasons: withoutCordonTaint(reasons) });
  const penalty = isControlPlane(on.sample) ? CONTROL_PLANE_STEPS : 0;
  return steps + shortfall(reasons) * SHORTFALL_WEIGHT + penalty;
}

/** The share of the pod's requests for which a node has no room, from 0 to 1 for each resource. */
function shortfall(reasons: readonly Reason[]): number {
  const lacks = reasonsOfKind(reasons, 'resource');
  return sumBy(lacks, ({ requested, free }) => 1 - Number(free) / Number(requested));
}

function compareNames(a: ClassFit, b: ClassFit): number {
  return compareText(a.pool.name, b.pool.name) || compareText(a.on.sample.name, b.on.sample.name);
}
