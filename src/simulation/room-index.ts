/**
 * Divides a class of hosts by whether a pod has room. A host with more of a resource never does
 * worse, so two requests that as many hosts can meet divide them alike. One division then serves
 * many pods, and no host needs a look for each of them.
 */
import { HostClass } from './host-classes';
import { VolumeIndex } from './volume-index';
import { getOrCreate, groupBy, memoized, sortBy, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { larger, Quantity, smaller } from '../model/quantity';
import { isPortTaken } from '../scheduling/host-ports';
import { allocatableOf, freeOn, Load } from '../scheduling/load';

export interface Amounts {
  readonly allocatable: Quantity;
  readonly free: Quantity;
}

/** What some real nodes have of one resource. */
export class Stock {
  public readonly least: Amounts;
  public readonly most: Amounts;
  public readonly totalFree: Quantity;
  private readonly byHost: ReadonlyMap<Host, Amounts>;
  private sorted?: readonly Host[];
  private sortedBySize?: readonly Host[];

  constructor(hosts: readonly Host[], amountsOf: (host: Host) => Amounts) {
    this.byHost = new Map(hosts.map((host) => [host, amountsOf(host)]));
    const all = [...this.byHost.values()];
    const free = all.map((each) => each.free);
    const allocatable = all.map((each) => each.allocatable);
    this.least = { allocatable: allocatable.reduce(smaller), free: free.reduce(smaller) };
    this.most = { allocatable: allocatable.reduce(larger), free: free.reduce(larger) };
    this.totalFree = free.reduce((a, b) => a + b);
  }

  public get emptiestFirst(): readonly Host[] {
    this.sorted ??= sortBy(this.byHost.keys(), (host) => -this.on(host).free);
    return this.sorted;
  }

  public get largestFirst(): readonly Host[] {
    this.sortedBySize ??= sortBy(this.byHost.keys(), (host) => -this.on(host).allocatable);
    return this.sortedBySize;
  }

  public has(host: Host): boolean {
    return this.byHost.has(host);
  }

  public on(host: Host): Amounts {
    return this.byHost.get(host)!;
  }

  /** From 0 for a full host, to 1 for the emptiest. */
  public freeShareOn(host: Host): number {
    return this.most.free === 0n ? 0 : Number(this.on(host).free) / Number(this.most.free);
  }

  /** Equal for two requests to which each host gives the same answer. */
  public rankOf(request: Quantity): string {
    const withRoom = countWith(request, this.emptiestFirst, (host) => this.on(host).free);
    const largeEnough = countWith(request, this.largestFirst, (host) => this.on(host).allocatable);
    return `${withRoom}/${largeEnough}`;
  }
}

/** The answers that a node can give to a request. */
enum Answer {
  FITS,
  HELD_BY_OTHERS,
  TOO_LARGE,
  HAS_NONE,
}

interface Request {
  readonly amount: Quantity;
  readonly stock: Stock;
}

/** So many are kept for each class, so that memory does not grow with pods times nodes. */
const MOST_DIVISIONS = 512;

export class RoomIndex {
  private readonly divisions = memoized(
    (_: readonly Host[]) => new Map<string, (readonly Host[])[]>(),
  );
  private readonly stocks = memoized((_: readonly Host[]) => new Map<string, Stock>());
  private readonly volumes = new VolumeIndex((host) => this.loadOf(host));

  /** @param loadOf must always give the same load for a host */
  constructor(private readonly loadOf: (host: Host) => Load) {}

  public stockOf(hosts: readonly Host[], resource: string): Stock {
    const amountsOf = (host: Host): Amounts => ({
      allocatable: allocatableOf(host, resource)!,
      free: freeOn(host, this.loadOf(host), resource)!,
    });
    return getOrCreate(this.stocks(hosts), resource, () => new Stock(hosts, amountsOf));
  }

  /** Where room is short, the hosts that lack least come first in each part. */
  public split(hostClass: HostClass, footprint: Load): HostClass[] {
    const parts = this.splitByRequests(hostClass, footprint);
    return footprint.volumes ? parts.flatMap((part) => this.volumes.split(part, footprint)) : parts;
  }

  private splitByRequests(hostClass: HostClass, { used, hostPorts }: Load): HostClass[] {
    const { group, except } = hostClass;
    if (group.length === 1) return [hostClass];
    const requests = [...used].map(([resource, amount]) => ({
      resource,
      amount,
      stock: this.stockOf(group, resource),
    }));
    const short = requests.filter(({ amount, stock }) => amount > stock.least.free);
    if (short.length === 0 && hostPorts.length === 0) return [hostClass];

    const ranks = short.map(({ resource, amount, stock }) => `${resource} ${stock.rankOf(amount)}`);
    const ports = hostPorts.map(({ ip, port, protocol }) => `${ip} ${port} ${protocol}`);
    const known = this.divisions(group);
    if (known.size > MOST_DIVISIONS) known.clear();
    const parts = getOrCreate(known, `${ranks} ${ports}`, () =>
      this.divideByRoom(group, short, hostPorts),
    );
    return HostClass.allOf(parts, except);
  }

  private divideByRoom(
    group: readonly Host[],
    short: readonly Request[],
    hostPorts: Load['hostPorts'],
  ): (readonly Host[])[] {
    let parts = [short[0]?.stock.emptiestFirst ?? group];
    for (const { amount, stock } of short) {
      parts = divide(parts, (host) => answer(stock.on(host), amount));
    }
    for (const port of hostPorts) {
      parts = divide(parts, (host) => isPortTaken(port, this.loadOf(host)));
    }
    return parts.map((part) => nearestFirst(part, short));
  }
}

/** @param hosts lack the same resources, and are in the order of the first request's stock */
function nearestFirst(hosts: readonly Host[], short: readonly Request[]): readonly Host[] {
  const lacking = short.filter(({ amount, stock }) => amount > stock.on(hosts[0]).free);
  if (lacking.every((request) => request === short[0])) return hosts;
  return sortBy(hosts, (host) => -sumBy(lacking, ({ stock }) => stock.freeShareOn(host)));
}

/** How many of some hosts have at least an amount, by bisection. Those with most come first. */
function countWith(
  amount: Quantity,
  hosts: readonly Host[],
  amountOn: (host: Host) => Quantity,
): number {
  let low = 0;
  let high = hosts.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (amountOn(hosts[middle]) >= amount) low = middle + 1;
    else high = middle;
  }
  return low;
}

function divide(
  parts: readonly (readonly Host[])[],
  keyOf: (host: Host) => unknown,
): (readonly Host[])[] {
  return parts.flatMap((part) => {
    const groups = groupBy(part, keyOf);
    return groups.size === 1 ? [part] : [...groups.values()];
  });
}

function answer({ allocatable, free }: Amounts, request: Quantity): Answer {
  if (request <= free) return Answer.FITS;
  if (request <= allocatable) return Answer.HELD_BY_OTHERS;
  return allocatable > 0n ? Answer.TOO_LARGE : Answer.HAS_NONE;
}
