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
  return pool.zones.length > 0
    ? pool.zones.map((zone) => byZone[zone])
    : (all ?? Object.values(byZone));
}

/** @param required whether the format has no other way to get them */
export function* networkFaults(
  pool: PoolSpec,
  networks: Networks,
  required: boolean,
): Iterable<Fault> {
  const { option, byZone = {} } = networks;
  const missing = pool.zones.filter((zone) => !Object.hasOwn(byZone, zone));
  if (missing.length > 0) {
    yield {
      message: `this format chooses a zone by its network, and the provisioner has none for ${list(missing)}`,
      fix: `add ${list(missing)} to the provisioner's ${option}ByZone`,
    };
  } else if (required && networksOf(pool, networks).length === 0) {
    yield {
      message: 'the provisioner has no network for the nodes',
      fix: `set its ${option} or ${option}ByZone`,
    };
  }
}
