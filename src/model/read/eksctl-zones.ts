import { Field } from './field';
import { unique } from '../collections';

/** A subnet is listed under its zone, or under any name with the zone as its `az`. */
const ZONE_NAME = /^[a-z]+(-[a-z]+)+-\d[a-z]$/;

/** The zones of a node group in an eksctl config. None if the config does not tell them all. */
export function readZones(group: Field, root: Field): readonly string[] {
  const own = group.get('availabilityZones').strings();
  const isOutsideZones = group.get('localZones').isSet || group.get('outpostARN').isSet;
  if (own.length > 0 || isOutsideZones) return own;

  const named = group.get('subnets').strings();
  const side = group.get('privateNetworking').boolean() ? 'private' : 'public';
  const subnets = root.at(['vpc', 'subnets', side]);
  const names = named.length > 0 ? named : subnets.keys();
  if (names.length === 0) return root.get('availabilityZones').strings();
  const zones = names.map((name) => zoneOfSubnet(name, subnets));
  return zones.every((zone) => zone !== undefined) ? unique(zones) : [];
}

function zoneOfSubnet(name: string, subnets: Field): string | undefined {
  return subnets.at([name, 'az']).string() ?? ZONE_NAME.exec(name)?.[0];
}
