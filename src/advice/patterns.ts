/** What the reasons of all the nodes say when they are read together. */
import { tolerationHint } from './near-miss';
import { describeClosedDomain } from './spread-steps';
import { unique } from '../model/collections';
import { nodeRequirements, Pod } from '../model/pod';
import { formatQuantity } from '../model/quantity';
import { formatResource } from '../model/resources';
import { formatRequirement, formatSelector } from '../model/selector';
import { count, someOf } from '../model/text';
import { isTransientTaint } from '../model/well-known';
import { AdmittedPod } from '../scheduling/admission/admit';
import { isReachable, isSelection, ReasonOf, reasonsOfKind, taintsIn } from '../scheduling/reason';
import { closedDomainOf, honoringTaints } from '../simulation/closed-domains';
import { Miss } from '../simulation/misses';
import { Snapshot } from '../simulation/snapshot';
import { shortfallOf, UsableRoom, usableRoom } from '../simulation/usable-room';

type Lack = ReasonOf<'resource'>;

/**
 * @param misses cover every node, nearest first
 * @param pods how many such pods wait
 */
export function patterns(
  admitted: AdmittedPod,
  misses: readonly Miss[],
  snapshot: Snapshot,
  pods: number,
): string[] {
  if (misses.length === 0) return [];
  return [
    ...crossedSelection(misses),
    ...selectsNothing(admitted.pod, misses),
    ...closedDomain(admitted, misses, snapshot),
    ...lackOfRoom(admitted, misses, snapshot, pods),
    ...tooLarge(misses),
    ...misspeltTolerations(admitted.pod, misses[0]),
  ];
}

function isSelected({ reasons }: Miss): boolean {
  return !reasons.some(isSelection);
}

function isTolerated({ reasons }: Miss): boolean {
  return taintsIn(reasons).every(isTransientTaint);
}

function lacksOf({ reasons }: Miss): Lack[] {
  return reasonsOfKind(reasons, 'resource');
}

function poolNames(misses: readonly Miss[]): string {
  return someOf(unique(misses.map(({ pool }) => pool.name)));
}

function crossedSelection(misses: readonly Miss[]): string[] {
  const selected = misses.filter(isSelected);
  const tolerated = misses.filter(isTolerated);
  if (selected.length === 0 || tolerated.length === 0 || tolerated.some(isSelected)) return [];
  return [
    `The nodes that it tolerates (${poolNames(tolerated)}) ` +
      `are not the nodes that it selects (${poolNames(selected)}).`,
  ];
}

function selectsNothing(pod: Pod, misses: readonly Miss[]): string[] {
  const requirements = nodeRequirements(pod);
  if (requirements.length === 0 || misses.some(isSelected)) return [];
  const unmet = misses.map(unmetRequirements);
  const metNowhere = unique(unmet[0]).filter((text) => unmet.every((each) => each.includes(text)));
  if (metNowhere.length > 0) return [`No node matches ${metNowhere.join(' or ')}.`];

  const hasOneAlternative = (pod.requiredTerms?.length ?? 1) === 1;
  if (!hasOneAlternative || unmet.some((each) => each.length === 0)) return [];
  return [`No node matches all of ${formatSelector(requirements)} at once.`];
}

function unmetRequirements({ reasons }: Miss): string[] {
  return reasonsOfKind(reasons, 'label').map(({ requirement }) => formatRequirement(requirement));
}

function closedDomain(
  admitted: AdmittedPod,
  misses: readonly Miss[],
  snapshot: Snapshot,
): string[] {
  const isOnlySkewed = ({ reasons }: Miss): boolean =>
    reasons.every(({ kind }) => kind === 'spread');
  const closed = misses.some(isOnlySkewed) && closedDomainOf(admitted.pod, snapshot);
  if (!closed) return [];
  const pod = honoringTaints(admitted.pod, closed.constraint.topologyKey);
  if (!snapshot.fits({ ...admitted, pod }).some(isReachable)) return [];
  return [
    `Its spread counts ${describeClosedDomain(closed)}. ` +
      'That domain never fills, so it caps the others.',
  ];
}

// Only nodes that lack nothing but room count, since room elsewhere is of no use to the pod.
function lackOfRoom(
  admitted: AdmittedPod,
  misses: readonly Miss[],
  snapshot: Snapshot,
  pods: number,
): string[] {
  const full = misses.filter(({ reasons }) => reasons.every(({ kind }) => kind === 'resource'));
  if (full.length === 0) return [];
  const lacks = full.map(lacksOf);
  const everywhere = commonLacks(lacks);
  if (everywhere.length === 0) {
    const resources = unique(lacks.flat().map(({ resource }) => resource)).join(' and ');
    return [
      `Each node that it may use has room in one way, but none has enough ${resources} at once.`,
    ];
  }
  // `tooLarge` speaks of these.
  const exceeded = commonLacks(misses.map(exceededOn)).map(({ resource }) => resource);
  return everywhere
    .filter(({ resource }) => !exceeded.includes(resource))
    .flatMap((lack) => describeRoom(lack, usableRoom(admitted, lack.resource, snapshot), pods));
}

function describeRoom({ resource, requested }: Lack, room: UsableRoom, pods: number): string[] {
  const { nodes, totalFree, mostFree, mostAllocatable } = room;
  const format = (amount: bigint): string => formatQuantity(resource, amount);
  if (mostAllocatable === 0n) return [];
  if (requested > mostAllocatable) {
    return [
      `No node that it may use is that large: ` +
        `it asks for ${formatResource(resource, requested)}, ` +
        `and the largest has ${format(mostAllocatable)}.`,
    ];
  }
  const shortfall = shortfallOf(pods, requested, room);
  if (shortfall && pods === 1) return [];
  if (shortfall) {
    const usable = nodes === 1 ? 'the one node that has' : `the ${nodes} nodes that have`;
    return [
      `There is too little ${resource}: ` +
        `the ${pods} pods ask for ${format(shortfall.asked)} together, ` +
        `and there is ${format(totalFree)} free on ${usable} nothing else against them. ` +
        'Add nodes, or run fewer replicas.',
    ];
  }
  return [
    `There is enough ${resource} in total, but on no one node: it asks for ${format(requested)}, ` +
      `and ${count(nodes, 'node')} have ${format(totalFree)} free, ` +
      `at most ${format(mostFree)} each.`,
  ];
}

function tooLarge(misses: readonly Miss[]): string[] {
  const exceeded = misses.map(exceededOn);
  const isOffered = (resource: string): boolean =>
    exceeded.flat().some((lack) => lack.resource === resource && lack.allocatable > 0n);
  const describe = ({ resource, requested }: Lack): string => {
    const amount = formatResource(resource, requested);
    const advice = 'If one has the device, see whether its device plugin runs there.';
    return isOffered(resource)
      ? `No node is that large: none has ${amount}, even when it is empty.`
      : `No node offers ${resource}. ${advice}`;
  };
  return commonLacks(exceeded)
    .filter(({ resource }) => resource !== 'pods')
    .map(describe);
}

/** The requests that a node would not meet even if it were empty. */
function exceededOn(miss: Miss): Lack[] {
  return lacksOf(miss).filter(({ requested, allocatable }) => requested > allocatable);
}

/** Those of the first list whose resource is in every other. */
function commonLacks([first, ...others]: readonly Lack[][]): Lack[] {
  return first.filter(({ resource }) =>
    others.every((lacks) => lacks.some((lack) => lack.resource === resource)),
  );
}

function misspeltTolerations({ tolerations }: Pod, nearest: Miss): string[] {
  if (!isSelected(nearest)) return [];
  const hints = taintsIn(nearest.reasons).map((taint) => tolerationHint(tolerations, taint));
  return hints.flatMap((hint) => hint?.replace(/^it/, 'It') ?? []);
}
