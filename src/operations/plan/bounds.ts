import { Batch, Floor, isLiftable, needsOf, spreadSelects, Stranded } from './floor';
import { Clash, Rivals, shareOf } from './rivals';
import { groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Spread } from '../../model/pod';
import { isHard } from '../../model/taint';
import { isTolerated } from '../../model/toleration';
import { matchesNodeAffinity } from '../../scheduling/filters/node-affinity';

/**
 * What the other new pods must put on a node to leave no room for one more of ours: so many pods,
 * and so large a share of all they ask for.
 */
interface Price {
  readonly node: Host;
  readonly pods: number;
  readonly share: number;
}

const ROUNDING = 1e-9;

/**
 * Limits on how many pods of a batch find no node. They hold for any order of pods and any choice
 * of nodes, but need not be reached.
 */
export function boundsOf(batch: Batch, floor: Floor, rivals: Rivals): Stranded {
  if (floor.reachOf(batch).nodes.length === 0) return { least: batch.count, most: batch.count };
  const sure = surelySeated(batch, floor, rivals);
  if (sure >= batch.count) return { least: 0, most: 0 };
  return {
    least: Math.max(batch.count - mostSeated(batch, floor, rivals), 0),
    most: batch.count - sure,
  };
}

/** The nodes on which one pod of a batch could land, each with how many it has room for. */
export function possibleNodes(batch: Batch, floor: Floor, rivals: Rivals): Map<Host, number> {
  const { pod } = batch.candidate;
  const needs = needsOf(batch).map(([name, amount]) => ({ amount, free: floor.free(name) }));
  const neighbours = floor.neighbourFilter(batch);
  const lenient =
    pod.spread.length + pod.affinity.length > 0 &&
    (floor.leansOnLeavers(batch) ||
      followsOthers(batch, floor, rivals) ||
      rivals.count(batch, (other) =>
        pod.spread.some((spread) => spreadSelects(spread, pod, other)),
      ) > 0);
  const possible = new Map<Host, number>();
  for (const node of floor.reachOf(batch).nodes) {
    let room = pod.hostPorts.length > 0 ? 1 : Infinity;
    for (const { amount, free } of needs) {
      room = Math.min(room, Math.floor(free.get(node)! / amount));
    }
    if (room > 0 && neighbours(node).every((reason) => lenient && isLiftable(reason))) {
      possible.set(node, room);
    }
  }
  return possible;
}

/** How many pods of these batches lack room even if the nodes' free resources could be pooled. */
export function shortfall(batches: readonly Batch[], floor: Floor): number {
  const nodes = [
    ...new Set(
      [...new Set(batches.map((batch) => floor.reachOf(batch)))].flatMap((reach) => reach.nodes),
    ),
  ];
  const asks = batches.flatMap((batch) =>
    needsOf(batch).map(([name, amount]) => ({ name, amount, count: batch.count })),
  );
  return [...groupBy(asks, ({ name }) => name)].reduce((most, [name, ofResource]) => {
    let free = nodes.reduce((sum, node) => sum + Math.max(floor.free(name).get(node)!, 0), 0);
    let left = 0;
    for (const { amount, count } of ofResource.sort((a, b) => a.amount - b.amount)) {
      const seated = Math.min(count, Math.floor(free / amount));
      free -= seated * amount;
      left += count - seated;
    }
    return Math.max(most, left);
  }, 0);
}

function mostSeated(batch: Batch, floor: Floor, rivals: Rivals): number {
  const { pod } = batch.candidate;
  const possible = [...possibleNodes(batch, floor, rivals)];
  const seats = (nodes: readonly [Host, number][]): number =>
    nodes.reduce((sum, [, room]) => sum + room, 0);
  // Pods that repel each other get one seat in each domain. A node without the label is in none.
  const apart = pod.antiAffinity
    .filter((term) => pod.nodeName === undefined && floor.termSelects(term, pod, pod))
    .map(({ topologyKey }) =>
      [...groupBy(possible, ([node]) => node.labels.get(topologyKey))].reduce(
        (sum, [domain, nodes]) => sum + (domain === undefined ? seats(nodes) : 1),
        0,
      ),
    );
  return Math.min(seats(possible), ...apart);
}

// A pod is stranded only once every node that is open to it has been closed, and the other new pods
// may be too few or too small for that.
function surelySeated(batch: Batch, floor: Floor, rivals: Rivals): number {
  if (followsOthers(batch, floor, rivals)) return 0;
  const demand = rivals.demandAround(batch);
  const needs = needsOf(batch).map(([name, amount]) => ({
    name,
    amount,
    free: floor.free(name),
    total: demand.total.get(name)!,
    largest: demand.largest.get(name)!,
  }));
  const resources = needs.map(({ name }) => name);
  const othersShare = rivals.bulk(demand, resources) - shareOf(batch, demand, resources);
  const isTooDear = (pods: number, share: number): boolean =>
    pods >= demand.pods || share > othersShare + ROUNDING;
  const clashes = rivals.clashes(batch);
  const neighbours = floor.neighbourFilter(batch);
  const spreads = clashes.flatMap(({ spread }) => spread ?? []);
  const lone = spreads.length === 1 && spreads[0].minDomains === undefined ? spreads[0] : undefined;

  const open: Price[] = [];
  const skewed: Price[] = [];
  let [sumPods, sumShare] = [0, 0];
  for (const node of floor.reachOf(batch).nodes) {
    let [pods, share] = [demand.pods, othersShare + 1];
    for (const { amount, free, total, largest } of needs) {
      const slack = free.get(node)! - amount;
      if (slack >= total - amount) continue;
      pods = Math.min(pods, Math.floor(slack / largest) + 1);
      share = Math.min(share, slack / total);
    }
    if (share < 0) continue;
    const reasons = neighbours(node);
    if (reasons.length === 0) {
      open.push({ node, pods, share });
      sumPods += pods;
      sumShare += share;
      if (clashes.length === 0 && isTooDear(sumPods, sumShare)) return batch.count;
    } else if (
      reasons.every(
        (reason) => reason.kind === 'spread' && reason.constraint === lone && !reason.missingLabel,
      )
    ) {
      skewed.push({ node, pods, share });
    }
  }
  if (clashes.length === 0) return Math.max(sumPods - (demand.pods - batch.count), 0);

  const holds = (prices: readonly Price[], against: readonly Clash[]): boolean =>
    isTooDear(priceLeft(prices, against, 'pods'), priceLeft(prices, against, 'share'));
  if (holds(open, clashes)) return batch.count;
  if (!lone) return 0;
  // The emptiest domain always passes the spread, so room in every domain is enough.
  const byDomain = groupBy([...open, ...skewed], ({ node }) => node.labels.get(lone.topologyKey));
  const others = clashes.filter(({ spread }) => !spread);
  const domains = [...domainsOf(lone, batch, floor)];
  return domains.length > 0 && domains.every((domain) => holds(byDomain.get(domain) ?? [], others))
    ? batch.count
    : 0;
}

// Each clashing pod closes a whole domain for nothing. At worst they close the dearest.
function priceLeft(
  prices: readonly Price[],
  clashes: readonly Clash[],
  unit: 'pods' | 'share',
): number {
  const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
  return clashes.reduce(
    (left, { topologyKey, pods }) => {
      const domains = new Map<unknown, number>();
      for (const price of prices) {
        const domain = topologyKey === undefined ? price.node : price.node.labels.get(topologyKey);
        if (domain !== undefined) domains.set(domain, (domains.get(domain) ?? 0) + price[unit]);
      }
      return left - sum([...Float64Array.from(domains.values()).sort().slice(-pods)]);
    },
    sum(prices.map((price) => price[unit])),
  );
}

function domainsOf(
  { topologyKey, honorsAffinity, honorsTaints }: Spread,
  { candidate: { pod } }: Batch,
  floor: Floor,
): Set<string> {
  const counted = floor.classes.filter(
    ([node]) =>
      (!honorsAffinity || matchesNodeAffinity(pod, node)) &&
      (!honorsTaints ||
        node.taints.every((taint) => !isHard(taint) || isTolerated(pod.tolerations, taint))),
  );
  return new Set(counted.flat().flatMap(({ labels }) => labels.get(topologyKey) ?? []));
}

function followsOthers(batch: Batch, floor: Floor, rivals: Rivals): boolean {
  const { pod } = batch.candidate;
  return pod.affinity.some(
    (term) => rivals.count(batch, (other) => floor.termSelects(term, pod, other)) > 0,
  );
}
