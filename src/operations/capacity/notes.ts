/** What else to know about a scenario, as sentences. */
import { unique } from '../../model/collections';
import { mayBeUnavailable } from '../../model/rollout';
import { someOf } from '../../model/text';
import { isTransientTaint } from '../../model/well-known';
import { CapacityContext } from '../../rules/capacity/context';
import { pendingByWorkload } from '../../simulation/sizing/demand';
import { Outcome } from '../../simulation/sizing/forecast';
import { spreadKeysOf } from '../../simulation/sizing/spread-domains';

export function notesOn(outcome: Outcome, context: CapacityContext): string[] {
  const notes = [closedNodesNote, surgeNote, spreadNote, priceNote];
  return notes.flatMap((note) => note(outcome, context) ?? []);
}

function closedNodesNote({ sizing }: Outcome, { inventory }: CapacityContext): string | undefined {
  const closed = sizing.layout.nodes
    .flatMap(({ node }) => inventory.nodes.get(node.name) ?? [])
    .filter(({ unschedulable, taints }) => unschedulable || taints.some(isTransientTaint));
  if (closed.length === 0) return undefined;
  return `this counts on nodes that take no pods now: ${namesOf(closed)}`;
}

function surgeNote({ name, sizing }: Outcome, { forecast }: CapacityContext): string | undefined {
  const { steady } = forecast;
  if (name !== 'rollout' || steady.sizing.verdict !== 'yes') return undefined;
  const short = new Set([...pendingByWorkload(sizing.packing).keys()].map(({ fitted }) => fitted));
  const unhindered = steady.groups.filter(({ fitted, count }) => {
    const { rollout } = fitted.workload;
    return short.has(fitted) && rollout && mayBeUnavailable(rollout, count) > 0;
  });
  if (unhindered.length === 0) return undefined;
  return `maxUnavailable lets ${namesOf(unhindered)} roll out without the whole surge, but slower`;
}

function spreadNote({ zone, groups }: Outcome): string | undefined {
  const waiting = groups.filter((group) =>
    group.pod.spread.some(
      ({ topologyKey, honorsTaints }) => !honorsTaints && spreadKeysOf(group).includes(topologyKey),
    ),
  );
  if (zone === undefined || waiting.length === 0) return undefined;
  return (
    `the spread of ${namesOf(waiting)} counts the lost zone until its Nodes are deleted, ` +
    'unless it sets nodeTaintsPolicy: Honor'
  );
}

function priceNote({ sizing }: Outcome, { forecast }: CapacityContext): string | undefined {
  if (!forecast.choice.prices) return undefined;
  const unpriced = sizing.layout.nodes.filter(({ price }) => price === undefined);
  const types = unique(unpriced.map(({ type, pool }) => type ?? `the pool ${pool.name}`));
  return types.length > 0 ? `there is no price for ${someOf(types)}` : undefined;
}

function namesOf(items: readonly { readonly name: string }[]): string {
  return someOf(unique(items.map(({ name }) => name)));
}
