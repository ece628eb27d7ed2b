import { Fault } from '../../model/problem';
import { list } from '../../model/text';
import { PoolSpec } from '../pool-spec';

/** The subnets of a format that knows a zone only by a subnet in it. */
export interface Networks {
  /** The name of the option that holds `all`. That of `byZone` ends in `ByZone`. */
  readonly option: string;
  readonly all?: string[];
  readonly byZone?: Record<string, string>;
}

/** Empty when the provisioner was given none. */
export function networksOf(pool: PoolSpec, { all, byZone = {} }: Networks): string[] {
  if (pool.zones.length > 0) return pool.zones.map((zone) => byZone[zone]);
  return all ?? Object.values(byZone);
}

/** Each of the pool's zones needs a network. */
export function* zoneNetworkFaults(
  pool: PoolSpec,
  { option, byZone = {} }: Networks,
): Iterable<Fault> {
  const missing = pool.zones.filter((zone) => !Object.hasOwn(byZone, zone));
  if (missing.length === 0) return;
  yield {
    message:
      'this format chooses a zone by its network, ' +
      `and the provisioner has none for ${list(missing)}`,
    fix: `add ${list(missing)} to the provisioner's ${option}ByZone`,
  };
}

/** For a format with no other way to get a network, so that even a pool without zones needs one. */
export function* networkFaults(pool: PoolSpec, networks: Networks): Iterable<Fault> {
  yield* zoneNetworkFaults(pool, networks);
  if (networksOf(pool, networks).length > 0) return;
  yield {
    message: 'the provisioner has no network for the nodes',
    fix: `set its ${networks.option} or ${networks.option}ByZone`,
  };
}
