import { FixRequest } from '../../advice/fix';
import { memoized } from '../../model/collections';
import { withShapes } from '../../model/shapes';
import { count, list } from '../../model/text';
import { View } from '../../model/view';
import { reasonsOfKind } from '../../scheduling/reason';
import { Miss } from '../../simulation/misses';
import { packOnNewNodes } from '../../simulation/pack';
import { Scenario } from '../../simulation/scenario';
import { Layout } from '../../simulation/sizing/layout';
import { MachineChoice } from '../../simulation/sizing/machine-choice';
import { grown } from '../../simulation/sizing/size';
import { Snapshot } from '../../simulation/snapshot';
import { shortfallOf, usableRoom } from '../../simulation/usable-room';
import { describeNodesToAdd, nodesToAdd } from '../capacity/pools';

const growable = memoized((view: View) => Snapshot.of(view, { pools: view.pools.map(withShapes) }));
const choiceFor = memoized((_: View) => new MachineChoice());

/** For pods that ask for more than their nodes have free in all: which nodes would hold them. */
export function nodesToAddNotes(misses: readonly Miss[], request: FixRequest): string[] {
  const { subject, alike, snapshot, view } = request;
  const { admitted } = subject;
  const full = misses.find(({ reasons }) => reasons.every(({ kind }) => kind === 'resource'));
  const isShort = reasonsOfKind(full?.reasons ?? [], 'resource').some(({ resource, requested }) =>
    shortfallOf(alike.length, requested, usableRoom(admitted, resource, snapshot)),
  );
  if (!isShort) return [];

  const group = { ...admitted, name: 'the waiting pods', count: alike.length };
  const packing = grown(packOnNewNodes(Scenario.of(growable(view), [group])));
  if (packing.pendingCount > 0 || packing.newNodes.size === 0) return [];
  const additions = nodesToAdd(new Layout(packing, choiceFor(view))).map(describeNodesToAdd);
  const pods = alike.length === 1 ? 'it' : `the ${count(alike.length, 'pod')}`;
  return [`Adding ${list(additions)} would make room for ${pods}.`];
}
