/**
 * What a Karpenter pool's limits leave. Karpenter subtracts the capacity of each node from each
 * limit, and launches no machine that exceeds what is left.
 *
 * So the nodes together are worth at most the limit, times the best worth that any machine gives
 * for a unit of it. That holds for each limit by itself, and so for the tightest.
 */
import { Agents, Occupied } from './daemon-sets';
import { narrowShape } from './narrow-shape';
import { minBy } from '../model/collections';
import { Host } from '../model/host';
import { larger } from '../model/quantity';
import { Resources } from '../model/resources';
import { AdmittedPod } from '../scheduling/admission/admit';
import {
  AT_MOST,
  costOf,
  exceededLimit,
  Load,
  mayShare,
  resourcesOf,
  roomIn,
  Sized,
  sizesOf,
  withPods,
} from '../scheduling/load';

/** The most of something that a pool's new nodes can hold, and the limit that sets it. */
export interface Ceiling {
  readonly amount: bigint;
  readonly resource: string;
}

/** Shapes that run the same DaemonSets. */
interface Template {
  readonly shapes: readonly Host[];
  readonly agents: Agents;
}

/** What one node is worth. Undefined for no known limit. */
type Worth = (sized: Sized, agents: Load) => bigint | undefined;

/**
 * Undefined when no limit bounds it.
 * @param resources those on which a node's worth depends
 */
export function mostUnderLimits(
  shapes: readonly Occupied[],
  budget: Resources,
  resources: readonly string[],
  worthOf: Worth,
): Ceiling | undefined {
  const limited = [...budget.keys()];
  const nodes = shapes.flatMap(({ host, agents: { load } }) =>
    sizesOf(host, resources, { bound: 'upper', budget }, limited)
      .filter((sized) => !exceededLimit(sized, load))
      .map((sized) => ({ sized, load, worth: worthOf(sized, load) })),
  );
  const ceilings = [...budget].flatMap(([resource, left]) => {
    let amount = 0n;
    for (const { sized, load, worth } of nodes.filter((node) => node.worth !== 0n)) {
      const cost = costOf(sized, load, resource);
      if (worth === undefined || cost === 0n) return [];
      amount = larger(amount, (left * worth) / cost);
    }
    return [{ amount, resource }];
  });
  return minBy(ceilings, ({ amount }) => Number(amount));
}

/** The most pods of one kind that all the new nodes of one pool can hold. */
export function mostPodsUnderLimits(
  templates: readonly Template[],
  admitted: AdmittedPod,
  budget: Resources,
): Ceiling | undefined {
  const { footprint } = admitted;
  const shapes = templates.flatMap((template) => shapesFor(template, admitted));
  const podsOn: Worth = (sized, load) => {
    const { pods } = roomIn(sized, footprint, load);
    return pods === Infinity ? undefined : BigInt(pods);
  };
  const byMachines = mostUnderLimits(shapes, budget, [...footprint.used.keys()], podsOn);
  const byRequests = [...footprint.used]
    .filter(([resource]) => capsOffers(budget, resource, shapes))
    .map(([resource, each]) => ({ amount: budget.get(resource)! / each, resource }));
  return minBy([...byRequests, ...(byMachines ? [byMachines] : [])], ({ amount }) =>
    Number(amount),
  );
}

/** Whether the nodes together offer no more than a limit, whatever machines they are. */
export function capsOffers(
  budget: Resources,
  resource: string,
  shapes: readonly Occupied[],
): boolean {
  return budget.has(resource) && !shapes.some(({ host }) => mayShare(host, resource));
}

/** The limit that every machine which holds a pod exceeds, or that the cheapest of them does. */
export function limitInTheWay(
  template: Template,
  admitted: AdmittedPod,
  budget: Resources,
): string | undefined {
  const { footprint } = admitted;
  const { load } = template.agents;
  const resources = resourcesOf(footprint, load);
  const holding = shapesFor(template, admitted)
    .flatMap(({ host }) => sizesOf(host, resources, AT_MOST, [...budget.keys()]))
    .filter((sized) => roomIn(sized, footprint, load).pods > 0);
  const withPod = withPods(load, footprint);
  const exceeded = holding.map((sized) => exceededLimit({ ...sized, budget }, withPod));
  return exceeded.includes(undefined) ? undefined : exceeded[0];
}

function shapesFor({ shapes, agents }: Template, admitted: AdmittedPod): Occupied[] {
  return shapes.flatMap((shape) => narrowShape(shape, admitted)).map((host) => ({ host, agents }));
}
