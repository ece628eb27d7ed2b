/** The ways in which a packer can try to spend little. Each is tried, and the best packing kept. */
import { heldTo, MachineChoice } from './machine-choice';
import { maxOf, memoized, minBy, sortBy } from '../../model/collections';
import { gpuResources, Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { AT_LEAST, freeIn, Load, NO_LOAD, roomIn, Sized, withPods } from '../../scheduling/load';
import { scores } from '../../scheduling/ranking';
import { WorkloadGroup } from '../app/workload-groups';
import { NewNode } from '../new-node';
import { NodeTemplate } from '../node-template';
import { Thrift } from '../packer';
import { PodGroup } from '../pod-group';
import { Scenario } from '../scenario';

/** So many of a pool's machine types are each tried as the one to fill. */
const MOST_TYPES_TRIED = 3;
/** Outweighs any other rank. */
const LAST = 1e9;

const favouredPools = memoized((group: PodGroup): ReadonlySet<Pool> => {
  const fits = (group as Partial<WorkloadGroup>).fitted?.reachable ?? [];
  const points = scores(
    group.pod,
    fits.map(({ host }) => host),
  );
  const most = maxOf(points, (each) => each);
  const isAny = points.every((each) => each === most);
  return new Set(
    isAny ? [] : fits.filter((_, index) => points[index] === most).map(({ pool }) => pool),
  );
});

/** Whether preferences and soft taints rank no other pool above this one, for a group's pods. */
export function isFavoured(pool: Pool, group: PodGroup): boolean {
  const favoured = favouredPools(group);
  return favoured.size === 0 || favoured.has(pool);
}

export function thriftsFor(scenario: Scenario, choice: MachineChoice): Thrift[] {
  const plain: Thrift = { isFavoured, rankOf: wastesGpus, choicesOf: ({ shapes }) => [shapes] };
  const hasChoice = scenario.groups.some((group) => scenario.templates(group).length > 1);
  if (!choice.prices) {
    const roomiestFirst = (template: NodeTemplate, group: PodGroup): number =>
      wastesGpus(template, group) + 1 / (NewNode.from(template).roomFor(group)?.pods ?? 0);
    return hasChoice ? [plain, { ...plain, rankOf: roomiestFirst }] : [plain];
  }

  const priced = memoized((template: NodeTemplate) => pricedSizes(template, scenario, choice));
  const cheapestFirst = (template: NodeTemplate, group: PodGroup): number => {
    const priceForPod = (sized: Sized): number => {
      const { pods } = roomIn(sized, group.footprint, template.agents.load);
      return pods > 0
        ? choice.priceOf(sized, template.headroom.pool.name)! / Math.min(pods, group.count)
        : LAST;
    };
    return minBy(priced(template).map(priceForPod), (price) => price) ?? LAST;
  };
  const filling = (place: number): Thrift => ({
    isFavoured,
    rankOf: cheapestFirst,
    choicesOf: memoized((template: NodeTemplate) => {
      const types = priced(template).flatMap(({ machine }) => machine?.name ?? []);
      const choices = [types.slice(place, place + 1), types].filter(({ length }) => length > 0);
      return [...choices.flatMap((some) => shapesHeldTo(some, template)), template.shapes];
    }),
  });
  const mostTypes = maxOf(scenario.templates(), (template) => priced(template).length);
  // Past the end of its types, a pool fills its largest priced machine.
  const places = [...Array(Math.min(mostTypes, MOST_TYPES_TRIED)).keys(), Infinity];
  return [plain, ...places.map(filling)];
}

/** A GPU node comes last for a pod that needs none. */
function wastesGpus({ shapes }: NodeTemplate, { footprint }: PodGroup): number {
  const gpus = gpusOf(shapes[0]);
  return gpus.length > 0 && !gpus.some((resource) => footprint.used.has(resource)) ? LAST : 0;
}

const gpusOf = memoized(gpuResources);

/** Only Karpenter lets the pods choose the machine. */
function shapesHeldTo(types: readonly string[], { shapes }: NodeTemplate): Host[][] {
  const held = shapes.flatMap((shape) => {
    const machines = shape.open?.machines;
    const own = types.filter(
      (type) => machines?.isChosen && machines.all.some(({ name }) => name === type),
    );
    return own.length > 0 ? [heldTo(own, shape, machines!)] : [];
  });
  return held.length > 0 ? [held] : [];
}

/** The sizes that have a price. Those that seem to hold the template's pods for least come first. */
function pricedSizes(template: NodeTemplate, scenario: Scenario, choice: MachineChoice): Sized[] {
  const { shapes, agents, headroom } = template;
  const users = scenario.groups.filter((group) =>
    scenario.feasibleNodes(group).templates.includes(template),
  );
  const demand = totalFootprint(users);
  const costs = new Map<Sized, number>();
  for (const host of shapes) {
    for (const machine of host.open?.machines?.all ?? [undefined]) {
      const sized = { host, machine, ...AT_LEAST };
      const price = choice.priceOf(sized, headroom.pool.name);
      if (price !== undefined) costs.set(sized, price * nodesByVolume(demand, sized, agents.load));
    }
  }
  return sortBy(costs.keys(), (sized) => costs.get(sized)!);
}

export function totalFootprint(groups: readonly Pick<PodGroup, 'footprint' | 'count'>[]): Load {
  const add = (sum: Load, { footprint, count }: (typeof groups)[number]): Load =>
    withPods(sum, { used: footprint.used, hostPorts: [] }, count);
  return groups.reduce(add, NO_LOAD);
}

/** How many nodes of one size a load would fill, were pods divisible. */
export function nodesByVolume(load: Load, sized: Sized, agents: Load): number {
  const nodesFor = ([resource, amount]: [string, bigint]): number =>
    Number(amount) / Number(freeIn(sized, agents, resource) ?? Infinity);
  return Math.max(Math.ceil(maxOf(load.used, nodesFor)), 1);
}
