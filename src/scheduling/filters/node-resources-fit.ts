import { minBy, sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { mostAtLaunch } from '../launch';
import {
  AT_LEAST,
  AT_MOST,
  freeIn,
  freeOn,
  lackedIn,
  Load,
  needsEveryMachine,
  offerOf,
  resourcesOf,
  Sized,
  sizesOf,
} from '../load';
import { Doubt, noObjections, Objections, Reason, reasonsOfKind } from '../reason';

export function checkResources(footprint: Load, host: Host, load: Load, into: Objections): void {
  const check = host.open?.machines ? checkMachines : checkSize;
  if (!host.open?.launch) return check(footprint, host, load, into);

  const found = noObjections();
  check(footprint, host, load, found);
  const lacked = reasonsOfKind(found.reasons, 'resource').map(({ resource }) => resource);
  const unknown = [...footprint.used].filter(
    ([resource, requested]) =>
      requested > (mostAtLaunch(resource, host) ?? requested) && !lacked.includes(resource),
  );
  const isReplaced = (doubt: Doubt): boolean =>
    doubt.kind === 'resource' && unknown.some(([resource]) => resource === doubt.resource);
  into.reasons.push(...found.reasons);
  into.doubts.push(...found.doubts.filter((doubt) => !isReplaced(doubt)));
  for (const [resource, requested] of unknown) {
    const atLaunch = mostAtLaunch(resource, host) || undefined;
    const about = { kind: 'resource', resource, unknownToKarpenter: true, atLaunch } as const;
    if (host.open.launch.otherResources === 'doubted') into.doubts.push(about);
    else into.reasons.push({ ...about, requested, allocatable: 0n, free: 0n });
  }
}

function checkSize(footprint: Load, host: Host, load: Load, into: Objections): void {
  for (const [resource, requested] of footprint.used) {
    const free = freeOn(host, load, resource);
    if (free === undefined) {
      // Every node takes some pods, so a pool need not say how many.
      if (resource !== 'pods') into.doubts.push({ kind: 'resource', resource });
    } else if (requested > free) {
      const allocatable = host.allocatable.get(resource) ?? 0n;
      into.reasons.push({ kind: 'resource', resource, requested, allocatable, free });
    }
  }
}

/** Yes at the lower bound of a machine's size, no above every upper bound, and else a doubt. */
function checkMachines(footprint: Load, host: Host, load: Load, into: Objections): void {
  const resources = resourcesOf(footprint, load);
  const lacks = (sized: Sized): string[] => lackedIn(sized, footprint, load);
  const holds = (sized: Sized): boolean => lacks(sized).length === 0;
  const needsAll = needsEveryMachine(host, 'lower');
  const atLeast = sizesOf(host, resources, AT_LEAST);
  if (needsAll ? atLeast.every(holds) : atLeast.some(holds)) return;

  const shortfallOf = (sized: Sized): number =>
    sumBy(lacks(sized), (resource) => 1 + shareLacked(sized, resource, footprint, load));
  const most = minBy(sizesOf(host, resources, AT_MOST), shortfallOf)!;
  const least = needsAll
    ? minBy(atLeast, (sized) => -shortfallOf(sized))!
    : { ...most, ...AT_LEAST };
  if (!holds(most)) {
    into.reasons.push(...lacks(most).map((name) => reasonFor(name, least, most, footprint, load)));
    return;
  }
  into.doubts.push(...lacks(least).map((name) => doubtFor(name, least, most, footprint, load)));
  const key = host.open!.machines!.doubtAbout(most.machine!);
  if (key !== undefined) into.doubts.push({ kind: 'label', key });
}

function shareLacked(sized: Sized, resource: string, footprint: Load, load: Load): number {
  const requested = footprint.used.get(resource);
  return requested ? 1 - Number(freeIn(sized, load, resource)) / Number(requested) : 1;
}

function reasonFor(
  resource: string,
  least: Sized,
  most: Sized,
  footprint: Load,
  load: Load,
): Reason {
  const { host, machine } = most;
  const lack = {
    kind: 'resource',
    resource,
    // Of a resource that the pod does not ask for, its DaemonSets ask too much.
    requested: footprint.used.get(resource) ?? load.used.get(resource)!,
    allocatable: host.allocatable.get(resource) ?? offerOf(most, resource)!,
    free: freeIn(most, load, resource)!,
  } as const;
  if (host.allocatable.has(resource)) return lack;
  const { name, family } = machine!;
  const advertised = machine!.advertised(resource);
  const machines = host.open!.machines!;
  const among = machines.all.length;
  const isAsAll = among > 1 && machines.areAlikeIn(resource);
  const surelyFree = freeIn(least, load, resource)!;
  return { ...lack, machine: { name, family, advertised, among, isAsAll, surelyFree, load } };
}

function doubtFor(resource: string, least: Sized, most: Sized, footprint: Load, load: Load): Doubt {
  const upper = offerOf(most, resource);
  if (upper === undefined) return { kind: 'resource', resource };
  const range = {
    machines: [...new Set([least.machine!.name, most.machine!.name])],
    requested: footprint.used.get(resource) ?? 0n,
    held: load.used.get(resource) ?? 0n,
    least: offerOf(least, resource)!,
    most: upper,
  };
  return { kind: 'resource', resource, range };
}
