/** What each pool can add to a cluster. */
import { BaseCluster } from './base-cluster';
import { Agents, agentsKey, Occupied } from './daemon-sets';
import { Distinctions } from './distinctions';
import { mostUnderLimits } from './pool-limits';
import { Snapshot } from './snapshot';
import { splitShape } from './split-shape';
import { getOrCreate, groupBy, memoized } from '../model/collections';
import { modelText } from '../model/demands';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { inGrowthOrder, nodesOf, Pool } from '../model/pool';
import { Resources } from '../model/resources';
import { unnamed } from '../model/shapes';
import { LABEL } from '../model/well-known';
import { AdmittedPod } from '../scheduling/admission/admit';
import { isUndecided } from '../scheduling/filters/node-affinity';

/** The nodes that a pool may still add. */
export interface Headroom {
  readonly pool: Pool;
  readonly shapes: readonly Occupied[];
  /** Infinite without a limit, and zero for a pool that is at its limit. */
  readonly nodes: number;
  /** The capacity that those may have together. */
  readonly budget?: Resources;
}

/**
 * Shapes of one pool that run the same DaemonSets and lie in the same domains. Other nodes see no
 * difference between them, so a new node may put off its choice among them.
 */
export interface NodeTemplate {
  readonly headroom: Headroom;
  readonly shapes: readonly Host[];
  readonly agents: Agents;
  /** The topology keys in use for which the pool names no value. */
  readonly unknownKeys: readonly string[];
}

/** Whether its nodes' size is a range, or depends on what the pool's other nodes leave. */
export function varies({ shapes, headroom }: NodeTemplate): boolean {
  return shapes[0].open?.machines !== undefined || headroom.budget !== undefined;
}

const templateCache = memoized((_: BaseCluster) => new Map<string, NodeTemplate[]>());

/** The templates of every pool, told apart as finely as these pods need. */
export function templatesFor(snapshot: Snapshot, pods: readonly AdmittedPod[]): NodeTemplate[] {
  const distinctions = topologyOf(snapshot, pods);
  const key = modelText([
    [...distinctions.labels].map(([name, values]) => [name, ...values]),
    [...distinctions.exactKeys],
  ]);
  return getOrCreate(templateCache(snapshot.base), key, () =>
    headroomsOf(snapshot.base).flatMap((headroom) => templatesOf(headroom, distinctions)),
  );
}

/** The template of one more node like an existing one, whether or not its pool can grow. */
export function templateLike(shape: Host, pool: Pool, { base }: Snapshot): NodeTemplate {
  const headroom = { pool, shapes: base.daemonSets.variantsOf(unnamed(shape), pool), nodes: 1 };
  return templatesOf(headroom, new Distinctions())[0];
}

const headroomsOf = memoized((base: BaseCluster): Headroom[] =>
  inGrowthOrder(base.pools.pools)
    .flatMap((pool) => headroomsOfPool(pool, base))
    .map(withinLimits),
);

function withinLimits(headroom: Headroom): Headroom {
  const budget = headroom.pool.limits?.left;
  if (!budget) return headroom;
  const most = mostUnderLimits(headroom.shapes, budget, [], () => 1n);
  return { ...headroom, budget, nodes: Math.min(headroom.nodes, Number(most?.amount ?? Infinity)) };
}

function headroomsOfPool(pool: Pool, { daemonSets, inventory }: BaseCluster): Headroom[] {
  const variantsOf = (shape: Host): Occupied[] => daemonSets.variantsOf(shape, pool);
  const nodes = Math.max((pool.maxNodes ?? Infinity) - nodesOf(pool).length, 0);
  const nodeNames = pool.declared?.nodeNames;

  // With the nodes in sight, a pod that names a node means one of those, and no new one.
  if (inventory.seesNodes) {
    return nodeNames ? [] : [{ pool, nodes, shapes: pool.shapes.map(unnamed).flatMap(variantsOf) }];
  }
  if (!nodeNames) return [{ pool, nodes, shapes: daemonSets.onShapes(pool) }];
  return nodeNames.map((name) => {
    const named = pool.shapes.map((shape) => ({
      ...shape,
      open: { ...shape.open!, nodeNames: [name] },
    }));
    return { pool, nodes: 1, shapes: named.flatMap(variantsOf) };
  });
}

/** All that decides a node's domains, and whether a spread constraint counts it. */
function topologyOf(snapshot: Snapshot, pods: readonly AdmittedPod[]): Distinctions {
  const distinctions = Distinctions.of(pods.filter(({ pod }) => pod.spread.length > 0));
  const avoiding = pods.flatMap(({ pod }) => snapshot.podsAvoiding(pod.labels));
  for (const { pod } of [...pods, ...avoiding, ...snapshot.base.daemonSets.all]) {
    for (const key of topologyKeysOf(pod)) distinctions.addExactKey(key);
  }
  return distinctions;
}

/** But for the hostname, of which every node has its own. */
export function topologyKeysOf({ affinity, antiAffinity, spread }: Pod): string[] {
  const keys = [...affinity, ...antiAffinity, ...spread].map(({ topologyKey }) => topologyKey);
  return keys.filter((key) => key !== LABEL.hostname);
}

function templatesOf(headroom: Headroom, distinctions: Distinctions): NodeTemplate[] {
  const variants = headroom.shapes.flatMap(({ host, agents }) =>
    splitShape(host, distinctions).map((part) => ({ host: part, agents })),
  );
  const keys = [...distinctions.labels.keys()];
  const likeness = ({ host, agents }: Occupied): string =>
    modelText([agentsKey(agents), host.taints, keys.map((key) => labelOf(host, key))]);

  return [...groupBy(variants, likeness).values()].map((alike) => ({
    headroom,
    shapes: alike.map(({ host }) => host),
    agents: alike[0].agents,
    unknownKeys: [...distinctions.exactKeys].filter((key) => isUndecided(key, alike[0].host)),
  }));
}

/** The value, or else whether the machines have the label at all. */
function labelOf({ labels, open }: Host, key: string): string | boolean | undefined {
  const machines = open?.machines;
  if (labels.has(key) || !machines?.decides(key)) return labels.get(key);
  return machines.valuesOf(key).length > 0;
}
