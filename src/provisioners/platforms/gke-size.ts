// GKE counts a pool's nodes for each zone, where a pool's props count them all.

import { GOOGLE } from './machines';
import { Fault } from '../../model/problem';
import { GkePoolOptions, ManagedPoolOptions } from '../options';
import { PoolSpec } from '../pool-spec';
import { SizedPool } from '../sizing';
import { startupTaintsLookLasting } from '../unsupported';

export type GkeOptions = ManagedPoolOptions & GkePoolOptions & { readonly location: string };

const REGION = /^[a-z]+-[a-z]+\d+$/;

/** GKE gives a regional cluster three zones unless told otherwise. */
function zoneCount(pool: PoolSpec, location: string): number {
  const defaultZones = GOOGLE.zone.test(location) ? 1 : 3;
  return pool.zones.length || defaultZones;
}

/** A location that is a Terraform reference may be a zone or a region. */
function knowsZones(pool: PoolSpec, location: string): boolean {
  return pool.zones.length > 0 || REGION.test(location) || GOOGLE.zone.test(location);
}

export function initialNodesPerZone(pool: SizedPool, location: string): number {
  const zones = zoneCount(pool, location);
  return Math.min(Math.ceil(pool.minNodes / zones), Math.floor(pool.maxNodes / zones));
}

/** Undefined for a pool that autoscales. */
export function fixedNodesPerZone(pool: SizedPool, options: GkeOptions): number | undefined {
  // GKE's API cannot tell an autoscaler's maximum of 0 from none.
  if (pool.maxNodes === 0) return 0;
  if (options.autoscaling ?? true) return undefined;
  return pool.maxNodes / zoneCount(pool, options.location);
}

export function* fixedSizeFaults(
  declared: PoolSpec,
  pool: SizedPool,
  options: GkeOptions,
): Iterable<Fault> {
  const perZone = fixedNodesPerZone(pool, options);
  if (perZone === undefined || pool.maxNodes === 0) return;
  const { minNodes = pool.maxNodes } = declared;
  if (minNodes !== pool.maxNodes) {
    yield {
      message: `minNodes is ${minNodes} and maxNodes ${pool.maxNodes}, but autoscaling is off`,
      fix: 'make them equal, or give this pool a provisioner with autoscaling',
    };
  }
  const zones = zoneCount(pool, options.location);
  if (!knowsZones(pool, options.location)) {
    yield {
      message: 'GKE counts a fixed pool for each zone, but its location does not tell how many',
      fix: 'set zones',
    };
  } else if (!Number.isInteger(perZone)) {
    yield {
      message: `${pool.maxNodes} nodes cannot be shared equally between the pool's ${zones} zones`,
      fix: `make maxNodes a multiple of ${zones}, or change zones`,
    };
  }
}

export function gkeUnsupported(pool: SizedPool, options: GkeOptions): string[] {
  if (fixedNodesPerZone(pool, options) !== undefined) return [];
  const sentences = startupTaintsLookLasting(pool, 'GKE');
  const zones = zoneCount(pool, options.location);
  if (knowsZones(pool, options.location) && pool.maxNodes < zones) {
    sentences.push(
      `maxNodes ${pool.maxNodes} is below the pool's ${zones} zones, and GKE starts as many ` +
        'nodes in each, so it starts with none: raise maxNodes, or list fewer zones',
    );
  }
  return sentences;
}
