/** What a scenario leaves open. With any of it, the scenario is not said to fit. */
import { withoutPool } from './unplaced';
import { SETTLED_BY, withSettling } from '../../advice/settling';
import { honorTaints } from '../../advice/spread-steps';
import { unique } from '../../model/collections';
import { RuleContext } from '../../rules/rule';
import { UNDECLARED_NODES_CODE } from '../../rules/support/undeclared';
import { OpenPoint, pointOf, unknownsOf, unseenPlaces } from '../../rules/unjudged';
import { Doubt } from '../../scheduling/reason';
import { isCertain } from '../../simulation/pod-group';
import { JointGroup, pendingByWorkload } from '../../simulation/sizing/demand';
import { Outcome } from '../../simulation/sizing/forecast';
import { spreadsAboveSkew } from '../../simulation/sizing/spread-domains';
import { hasKnownZones, zonesOf } from '../../simulation/sizing/zones';

/** A workload's or a pool's path, and one thing about it. */
type Entry = readonly [path: string, point: OpenPoint];

const NO_ROOM: OpenPoint = {
  code: UNDECLARED_NODES_CODE,
  reason: withSettling(
    'some pods found no room on the nodes that are known, and may run on others',
    SETTLED_BY[UNDECLARED_NODES_CODE],
  ),
};
const NO_ZONES: OpenPoint = {
  code: 'label',
  reason: withSettling(
    "its zones are not known, so a zone's loss was not judged",
    "declare the pool's zones, or label its nodes with them",
  ),
};
const NO_NODE_ZONES: OpenPoint = {
  code: 'label',
  reason: withSettling(
    "which of its nodes are in each zone is not known, so a zone's loss was not judged",
    'add its Nodes with -f or --live, or declare a pool for each zone',
  ),
};
const NO_AGENT: OpenPoint = {
  code: 'agent',
  reason: withSettling(
    'it finds no room on some nodes, and is not counted there',
    'make it fit on them, or keep it off them',
  ),
};

export function openPointsOf(outcome: Outcome, context: RuleContext): Entry[] {
  const { packing } = outcome.sizing;
  const elsewhere = [...pendingByWorkload(packing).keys()].filter((group) => !isCertain(group));
  const templates = unique([...packing.newNodes.values()].map(({ template }) => template));
  const crowdedOut = templates.flatMap(({ agents }) => [...agents.crowdedOut.keys()]);
  return [
    ...withoutPool(outcome, context).flatMap((fitted) =>
      [...unseenPlaces(fitted, context), ...unknownsOf(fitted)].map((point): Entry => [
        fitted.workload.path,
        point,
      ]),
    ),
    ...doubtsIn(outcome),
    ...outcome.groups.flatMap(({ name, fitted }) =>
      unknownsOf(fitted).map((point): Entry => [name, point]),
    ),
    ...elsewhere.map(({ name }): Entry => [name, NO_ROOM]),
    ...crowdedOut.map(({ workload }): Entry => [workload.path, NO_AGENT]),
    ...unknownZonesIn(outcome, context),
    ...spreadsOverLostNodes(outcome),
  ];
}

/** A layout past the pools' limits may be sure where a packing within them is not. */
function doubtsIn({ zone, sizing: { verdict, packing, layout } }: Outcome): Entry[] {
  const onNewNodes = (verdict === 'no' ? layout.packing : packing).doubts();
  // A new volume is made where its pod lands, and a gate only delays a pod.
  const bearsOnRoom = ({ kind }: Doubt): boolean =>
    kind === 'volume-claim' ? zone !== undefined : kind !== 'gate';
  return (layout.packing.scenario.groups as readonly JointGroup[]).flatMap((group) => {
    // One node alone cannot tell whether a partner is near, and a packing can.
    const ofNodes = onNewNodes.get(group)?.filter(({ kind }) => kind !== 'pod-affinity') ?? [];
    const points = [...group.doubts, ...ofNodes].filter(bearsOnRoom).map(pointOf);
    return group.members.flatMap(({ name }) => points.map((point): Entry => [name, point]));
  });
}

function unknownZonesIn(
  { name, sizing: { layout } }: Outcome,
  { pools, inventory }: RuleContext,
): Entry[] {
  if (name !== 'zone-loss') return [];
  const used = new Set(
    layout.nodes.filter(({ bindings }) => bindings.length > 0).map(({ pool }) => pool.name),
  );
  return pools
    .filter((pool) => used.has(pool.name))
    .flatMap((pool): Entry[] => {
      if (!hasKnownZones(pool)) return [[pool.path, NO_ZONES]];
      // A named machine goes with its zone, and nothing replaces it in another.
      const areUnseen = pool.declared?.nodeNames && !inventory.seesNodes;
      return areUnseen && zonesOf(pool).length > 1 ? [[pool.path, NO_NODE_ZONES]] : [];
    });
}

/** Lost nodes stay, tainted and empty, until something deletes them, and nothing says when. */
function spreadsOverLostNodes({ zone, sizing: { layout } }: Outcome): Entry[] {
  if (zone === undefined) return [];
  return spreadsAboveSkew(layout)
    .filter(({ constraint }) => !constraint.honorsTaints)
    .flatMap(({ group, constraint }) => {
      const reason = withSettling(
        'its spread counts the lost nodes as empty, so some pods wait until those are deleted',
        honorTaints(constraint.topologyKey),
      );
      return group.members.map(({ name }): Entry => [name, { code: 'lost-nodes', reason }]);
    });
}
