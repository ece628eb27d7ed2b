/** What else to know about a scenario, as sentences. */
import { describeNodesToAdd, nodesToAdd } from './pools';
import { fixesFor } from './unplaced';
import { compareText, groupBy, unique } from '../../model/collections';
import { isPlaceholder } from '../../model/pod';
import { minNodesOf } from '../../model/pool';
import { CAPACITY_TYPES } from '../../model/prices';
import { mayBeUnavailable } from '../../model/rollout';
import { list, someOf } from '../../model/text';
import { isTransientTaint } from '../../model/well-known';
import { objectId } from '../../model/workload';
import { CapacityContext } from '../../rules/capacity/context';
import { ROLL_IN_PLACE } from '../../rules/support/surge';
import { wantedReplicas } from '../../simulation/app/workload-groups';
import { pendingByWorkload } from '../../simulation/sizing/demand';
import { Outcome } from '../../simulation/sizing/forecast';
import { zonesOf } from '../../simulation/sizing/zones';

export function notesOn(outcome: Outcome, context: CapacityContext): string[] {
  const notes = [
    closedNodesNote,
    scaledUpNote,
    targetsNote,
    surgeNotes,
    placeholderNote,
    replacementNote,
    otherZonesNotes,
    priceNote,
  ];
  return notes.flatMap((note) => note(outcome, context) ?? []);
}

function closedNodesNote({ sizing }: Outcome, { inventory }: CapacityContext): string | undefined {
  const closed = sizing.layout.nodes
    .flatMap(({ node }) => inventory.nodes.get(node.name) ?? [])
    .filter(({ unschedulable, taints }) => unschedulable || taints.some(isTransientTaint));
  if (closed.length === 0) return undefined;
  return `this counts on nodes that take no pods now: ${namesOf(closed)}`;
}

function scaledUpNote(
  { name, groups }: Outcome,
  { inventory }: CapacityContext,
): string | undefined {
  if (name === 'peak') return undefined;
  const above = groups
    .map(({ fitted }) => fitted.workload)
    .filter(
      (workload) => workload.isStored && workload.replicas > wantedReplicas(workload, inventory),
    );
  if (above.length === 0) return undefined;
  const sizes = unique(above).map(({ path, replicas }) => `${path} has ${replicas} replicas`);
  return `this counts autoscalers at their minimum, but right now ${someOf(sizes)}`;
}

function targetsNote(
  { name }: Outcome,
  { workloads, inventory }: CapacityContext,
): string | undefined {
  if (name !== 'peak') return undefined;
  const known = new Set(
    workloads.map(({ workload }) => objectId(workload.kind, workload.namespace, workload.name)),
  );
  const absent = [...inventory.autoscalers.keys()].filter((target) => !known.has(target));
  if (absent.length === 0) return undefined;
  return `this leaves out ${someOf(absent.sort(compareText))}, which only an autoscaler names`;
}

function surgeNotes({ name, sizing }: Outcome, { forecast }: CapacityContext): string[] {
  const { steady } = forecast;
  if (name !== 'rollout' || steady.sizing.verdict !== 'yes') return [];
  const short = new Set([...pendingByWorkload(sizing.packing).keys()].map(({ fitted }) => fitted));
  const rolling = steady.groups.filter(
    ({ fitted }) => short.has(fitted) && fitted.workload.rollout,
  );
  const byNeed = groupBy(
    rolling,
    ({ fitted, count }) => mayBeUnavailable(fitted.workload.rollout!, count) === 0,
  );
  return [...byNeed].map(([needsRoom, groups]) =>
    needsRoom
      ? `an update of ${namesOf(groups)} waits for room, unless you ${ROLL_IN_PLACE}`
      : `maxUnavailable lets ${namesOf(groups)} roll out without the whole surge, but slower`,
  );
}

function placeholderNote({ groups, sizing }: Outcome): string | undefined {
  const placeholders = groups.filter(({ pod }) => isPlaceholder(pod));
  if (sizing.verdict !== 'no' || placeholders.length === 0) return undefined;
  return `this keeps room for ${namesOf(placeholders)}, which pods of higher priority may preempt`;
}

/** A pool that never changes its size may have nothing that moves its nodes. */
function replacementNote(
  { zone, sizing }: Outcome,
  { pools }: CapacityContext,
): string | undefined {
  if (zone === undefined) return undefined;
  const used = groupBy(
    sizing.layout.nodes.filter(({ bindings }) => bindings.length > 0),
    ({ pool }) => pool.name,
  );
  const moving = pools.filter((pool) => {
    const zones = zonesOf(pool);
    const size = minNodesOf(pool);
    if (size !== pool.maxNodes || pool.declared?.nodeNames || !zones.includes(zone)) return false;
    return (used.get(pool.name)?.length ?? 0) > size - Math.ceil(size / zones.length);
  });
  if (moving.length === 0) return undefined;
  return `this counts on the lost nodes of ${namesOf(moving)} being replaced in other zones`;
}

/** What makes room for the loss of the worst zone may not do for that of another. */
function otherZonesNotes({ zone }: Outcome, { forecast, inventory }: CapacityContext): string[] {
  if (zone === undefined) return [];
  const failing = [...forecast.losses].filter(
    ([other, loss]) => other !== zone && loss.verdict === 'no',
  );
  if (failing.length === 0) return [];
  const ownFixes = new Set(fixesFor(forecast.zoneLoss.sizing));
  return failing.map(([other, loss]) => {
    const additions = inventory.seesNodes ? nodesToAdd(loss.layout.packing) : [];
    const needs = [
      ...additions.map((each) => `add ${describeNodesToAdd(each, other)}`),
      ...fixesFor(loss).filter((fix) => !ownFixes.has(fix)),
    ];
    const failure = `the loss of ${other} does not fit either`;
    return needs.length > 0 ? `${failure}: for that, ${list(needs)}` : failure;
  });
}

function priceNote({ sizing }: Outcome, { forecast }: CapacityContext): string | undefined {
  const { prices } = forecast.choice;
  if (!prices) return undefined;
  const unpriced = sizing.layout.nodes.filter(({ price }) => price === undefined);
  const types = unique(
    unpriced.map(({ type, pool }) => {
      if (type === undefined) return `the pool ${pool.name}`;
      const hasOtherPrice = prices.of(type, CAPACITY_TYPES) !== undefined;
      return hasOtherPrice ? `${type} in the capacity type of ${pool.name}` : type;
    }),
  );
  return types.length > 0 ? `there is no price for ${someOf(types)}` : undefined;
}

function namesOf(items: readonly { readonly name: string }[]): string {
  return someOf(unique(items.map(({ name }) => name)));
}
