/** Which machine a new node would be, and what it costs. */
import { getOrCreate, memoized, minBy, sortBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Machine, MachineSet } from '../../model/machine';
import { CAPACITY_TYPES, Prices } from '../../model/prices';
import { ONE, Quantity } from '../../model/quantity';
import { LABEL, SPOT_LABELS } from '../../model/well-known';
import { offeredValues } from '../../scheduling/filters/node-affinity';
import {
  Allowance,
  AT_LEAST,
  AT_MOST,
  Load,
  NO_LOAD,
  offerOf,
  roomIn,
  Sized,
} from '../../scheduling/load';

/** The clouds ask about as much for a core as for this much memory. */
const MEMORY_FOR_A_CORE = Number(8n * 2n ** 30n * ONE);

export class MachineChoice {
  private readonly ordered = memoized((_: MachineSet) => new Map<string, Machine[]>());

  constructor(public readonly prices?: Prices) {}

  /** The cheapest that holds a load. Without a price it is the smallest. */
  public sizeFor(shapes: readonly Host[], load: Load, allowance: Allowance): Sized {
    const holdingAt = (at: Allowance): Sized[] =>
      shapes.flatMap((shape) => this.firstHolding(shape, load, at) ?? []);
    let sizes = holdingAt(allowance);
    // Its pods carry a doubt.
    if (sizes.length === 0) sizes = holdingAt(AT_MOST);
    const cheapest = minBy(sortBy(sizes, bulkOfSize), (sized) => this.priceOf(sized) ?? Infinity);
    return cheapest ?? { host: shapes[0], ...AT_LEAST };
  }

  /** @param standIn the name under which a node of no known type is priced */
  public priceOf(sized: Sized, standIn?: string): number | undefined {
    const type = typeOf(sized) ?? standIn;
    return type === undefined ? undefined : this.prices?.of(type, capacityTypesOf(sized.host));
  }

  /** Priced ones first, the cheapest first. Of the others, plain and current ones, smallest first. */
  public machinesOf(host: Host): Machine[] {
    const machines = host.open?.machines;
    if (!machines) return [];
    return getOrCreate(this.ordered(machines), capacityTypesOf(host).join(), () => {
      const sizedAs = (machine: Machine): Sized => ({ host, machine, ...AT_LEAST });
      const usual = usualTypes(machines.currentAlternatives());
      const smallestFirst = sortBy(machines.all, (machine) => bulkOfSize(sizedAs(machine)));
      const usualFirst = sortBy(
        smallestFirst,
        ({ name, hasGpu }) => 2 * Number(hasGpu) + Number(!usual.has(name)),
      );
      return sortBy(usualFirst, (machine) => this.priceOf(sizedAs(machine)) ?? Infinity);
    });
  }

  private firstHolding(host: Host, load: Load, allowance: Allowance): Sized | undefined {
    const holds = (sized: Sized): boolean => roomIn(sized, NO_LOAD, load).pods > 0;
    const machines = host.open?.machines;
    if (!machines) return { host, ...allowance };
    for (const machine of this.machinesOf(host)) {
      const sized = { host, machine, ...allowance };
      const isSure = allowance.bound === 'upper' || machines.doubtAbout(machine) === undefined;
      if (isSure && holds(sized)) return sized;
    }
    return undefined;
  }
}

/** Burstable and shared-core types cannot keep up the CPU that they are sold with. */
const BURSTABLE = /^(t\d[a-z]?\.|e2-(micro|small|medium)$|Standard_B|ecs\.(t\d|e-))/;

/** The names of those that we would suggest without knowing their price. */
export const usualTypes = memoized(
  ({ all }: MachineSet) =>
    new Set(all.map(({ name }) => name).filter((name) => !BURSTABLE.test(name))),
);

export function typeOf({ host, machine }: Sized): string | undefined {
  return machine?.name ?? onlyValueOf(LABEL.instanceType, host);
}

/** The value that every node of a host has. */
export function onlyValueOf(key: string, host: Host): string | undefined {
  const values = valuesOf(key, host);
  return values?.length === 1 ? values[0] : undefined;
}

/** The values that a node of a host may have. Undefined when nothing lists them. */
export function valuesOf(key: string, { labels, open }: Host): readonly string[] | undefined {
  return labels.has(key) ? [labels.get(key)!] : open && offeredValues(key, open);
}

/** What a node is bought with, before its platform keeps some for itself. */
export function capacityIn(sized: Sized, resource: string): Quantity | undefined {
  const offer = offerOf(sized, resource);
  const advertised = sized.machine?.advertised(resource);
  return advertised !== undefined && advertised > (offer ?? 0n) ? advertised : offer;
}

/** Its CPU and memory as one figure, in cores. */
export function bulkOfSize(sized: Sized): number {
  const amountOf = (resource: string): number => Number(capacityIn(sized, resource) ?? 0n);
  return amountOf('cpu') / Number(ONE) + amountOf('memory') / MEMORY_FOR_A_CORE;
}

const capacityTypesOf = memoized((host: Host): string[] => {
  for (const [key, spot] of SPOT_LABELS) {
    const values = valuesOf(key, host);
    const typeNamed = (value: string): string => {
      if (value === spot) return 'spot';
      return CAPACITY_TYPES.includes(value) ? value : 'on-demand';
    };
    if (values) return values.map(typeNamed);
  }
  return ['on-demand'];
});

/** A shape whose nodes can be only of these types. */
export function heldTo(types: readonly string[], shape: Host, machines: MachineSet): Host {
  const requirement = { key: LABEL.instanceType, operator: 'In' as const, values: [...types] };
  return { ...shape, open: { ...shape.open!, machines: machines.meeting(requirement) } };
}
