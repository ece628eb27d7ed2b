import { limitsToRaise } from '../../advice/capacity';
import { FixRequest } from '../../advice/fix';
import { memoized } from '../../model/collections';
import { withShapes } from '../../model/shapes';
import { count, list } from '../../model/text';
import { View } from '../../model/view';
import { Reason } from '../../scheduling/reason';
import { Miss } from '../../simulation/misses';
import { packOnNewNodes } from '../../simulation/pack';
import { Scenario } from '../../simulation/scenario';
import { grown } from '../../simulation/sizing/size';
import { Snapshot } from '../../simulation/snapshot';
import { shortfallAt } from '../../simulation/usable-room';
import { describeNodesToAdd, nodesToAdd } from '../capacity/pools';

/** What a node holds against a pod only because of the pods that run already. */
const CROWDING: readonly Reason['kind'][] = [
  'resource',
  'host-port',
  'volume-limit',
  'pod-anti-affinity',
  'spread',
];

const growable = memoized((view: View) => Snapshot.of(view, { pools: view.pools.map(withShapes) }));

/** For pods whose nodes are too few: which nodes would hold them. */
export function nodesToAddNotes(misses: readonly Miss[], request: FixRequest): string[] {
  const { subject, alike, view } = request;
  if (!lacksNodes(misses, request)) return [];

  const group = { ...subject.admitted, name: 'the waiting pods', count: alike.length };
  const withinLimits = packOnNewNodes(Scenario.of(growable(view), [group]));
  const packing = grown(withinLimits);
  if (packing.pendingCount > 0 || packing.newNodes.size === 0) return [];

  const additions = list(nodesToAdd(packing).map((each) => describeNodesToAdd(each)));
  const pods = alike.length === 1 ? 'it' : `the ${count(alike.length, 'pod')}`;
  const raises = limitsToRaise(withinLimits, packing);
  const first = raises.length > 0 ? ` For that, ${list(raises)}.` : '';
  return [`Adding ${additions} would make room for ${pods}.${first}`];
}

/** One pod that the free room would hold, were it in one piece, has smaller fixes than a node. */
function lacksNodes(misses: readonly Miss[], { subject, alike, snapshot }: FixRequest): boolean {
  const crowded = misses.find(({ reasons }) =>
    reasons.every(({ kind }) => CROWDING.includes(kind)),
  );
  if (!crowded) return false;
  return alike.length > 1 || shortfallAt(crowded, 1, subject.admitted, snapshot) !== undefined;
}
