import { Miss } from './misses';
import { tolerationHint } from '../../advice/near-miss';
import { unique } from '../../model/collections';
import { nodeRequirements, Pod } from '../../model/pod';
import { formatQuantity } from '../../model/quantity';
import { formatResource } from '../../model/resources';
import { formatRequirement, formatSelector } from '../../model/selector';
import { formatTaint } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { isTransientTaint } from '../../model/well-known';
import { isSelection, Reason } from '../../scheduling/reason';

/** What the reasons of all the nodes say when they are read together. */
export function patterns(pod: Pod, misses: readonly Miss[]): string[] {
  return [
    ...crossedSelection(misses),
    ...selectsNothing(pod, misses),
    ...fragmentation(misses),
    ...tooLarge(misses),
    ...nearMisses(pod, misses),
  ];
}

function reasonsOf({ fits }: Miss): readonly Reason[] {
  return fits[0].reasons;
}

function isSelected(miss: Miss): boolean {
  return !reasonsOf(miss).some(isSelection);
}

function lastingTaintsOf(miss: Miss): string[] {
  return reasonsOf(miss).flatMap((reason) =>
    reason.kind === 'taint' && !isTransientTaint(reason.taint) ? [formatTaint(reason.taint)] : [],
  );
}

function poolNames(misses: readonly Miss[]): string {
  return someOf(unique(misses.map(({ pool }) => pool.name)));
}

function crossedSelection(misses: readonly Miss[]): string[] {
  const selected = misses.filter(isSelected);
  const tolerated = misses.filter((miss) => lastingTaintsOf(miss).length === 0);
  if (selected.length === 0 || tolerated.length === 0 || tolerated.some(isSelected)) return [];
  return [
    `The nodes that it tolerates (${poolNames(tolerated)}) are not the nodes that it selects (${poolNames(selected)}).`,
  ];
}

function selectsNothing(pod: Pod, misses: readonly Miss[]): string[] {
  if (misses.length === 0 || misses.some(isSelected) || nodeRequirements(pod).length === 0) {
    return [];
  }
  const unmet = misses.map((miss) =>
    reasonsOf(miss).flatMap((reason) =>
      reason.kind === 'label' ? [formatRequirement(reason.requirement)] : [],
    ),
  );
  const nowhere = unique(unmet[0]).filter((requirement) =>
    unmet.every((each) => each.includes(requirement)),
  );
  if (nowhere.length > 0) return [`No node matches ${nowhere.join(' or ')}.`];
  return (pod.requiredTerms?.length ?? 1) === 1 && unmet.every((each) => each.length > 0)
    ? [`No node matches all of ${formatSelector(nodeRequirements(pod))} at once.`]
    : [];
}

// Only nodes that lack nothing but room count, since room elsewhere is of no use to the pod.
function fragmentation(misses: readonly Miss[]): string[] {
  const roomless = misses
    .filter((miss) => reasonsOf(miss).every(({ kind }) => kind === 'resource'))
    .flatMap(({ fits }) => fits);
  const totals = new Map<
    string,
    { requested: bigint; free: bigint; most: bigint; largest: bigint; nodes: number }
  >();
  for (const reason of roomless.flatMap(({ reasons }) => reasons)) {
    if (reason.kind !== 'resource') continue;
    const free = reason.allocatable > reason.used ? reason.allocatable - reason.used : 0n;
    const total = totals.get(reason.resource) ?? {
      requested: reason.requested,
      free: 0n,
      most: 0n,
      largest: 0n,
      nodes: 0,
    };
    const largest = reason.allocatable > total.largest ? reason.allocatable : total.largest;
    totals.set(reason.resource, {
      ...total,
      largest,
      free: total.free + free,
      most: free > total.most ? free : total.most,
      nodes: total.nodes + 1,
    });
  }
  const everywhere = [...totals].filter(([, { nodes }]) => nodes === roomless.length);
  if (roomless.length > 0 && everywhere.length === 0) {
    return [
      `Each node that it may use has room in one way, but none has enough ${[...totals.keys()].join(' and ')} at once.`,
    ];
  }
  return everywhere.flatMap(([resource, { requested, free, most, largest, nodes }]) => {
    const [asked, inAll, atMost, size] = [requested, free, most, largest].map((amount) =>
      formatQuantity(resource, amount),
    );
    if (requested > largest) {
      return largest === 0n ||
        misses.every((miss) => exceededOn(miss).some((reason) => reason.resource === resource))
        ? []
        : `No node that it may use is that large: it asks for ${formatResource(resource, requested)}, and the largest has ${size}.`;
    }
    return free < requested
      ? []
      : `There is enough ${resource} in total, but on no one node: it asks for ${asked}, and ${count(nodes, 'node')} have ${inAll} free, at most ${atMost} each.`;
  });
}

function exceededOn(miss: Miss): Extract<Reason, { kind: 'resource' }>[] {
  return reasonsOf(miss).flatMap((reason) =>
    reason.kind === 'resource' && reason.requested > reason.allocatable ? [reason] : [],
  );
}

function tooLarge(misses: readonly Miss[]): string[] {
  const exceeded = misses.map(exceededOn);
  return (exceeded[0] ?? [])
    .filter(
      ({ resource }) =>
        resource !== 'pods' &&
        exceeded.every((each) => each.some((other) => other.resource === resource)),
    )
    .map(({ resource, requested }) =>
      exceeded.flat().some((other) => other.resource === resource && other.allocatable > 0n)
        ? `No node is that large: none has ${formatResource(resource, requested)}, even when it is empty.`
        : `No node offers ${resource}. If one has the device, see whether its device plugin runs there.`,
    );
}

function nearMisses(pod: Pod, misses: readonly Miss[]): string[] {
  const taints = misses
    .slice(0, 1)
    .filter(isSelected)
    .flatMap(reasonsOf)
    .flatMap((reason) => (reason.kind === 'taint' ? [reason.taint] : []));
  return taints.flatMap(
    (taint) => tolerationHint(pod.tolerations, taint)?.replace(/^it/, 'It') ?? [],
  );
}
