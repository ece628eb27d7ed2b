/** Whether another machine type would hold a pool's pods for less. */
import { JointGroup } from './demand';
import { Layout, PackedNode } from './layout';
import { capacityIn, heldTo, MachineChoice, usualTypes } from './machine-choice';
import { fit } from './size';
import { nodesByVolume, totalFootprint } from './thrift';
import { getOrCreate, groupBy, maxOf, sortBy, sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Machine } from '../../model/machine';
import { minNodesOf, Pool } from '../../model/pool';
import { isGpuResource } from '../../model/resources';
import { LABEL } from '../../model/well-known';
import { AT_LEAST, Load, roomIn, Sized } from '../../scheduling/load';
import { podCount } from '../pod-group';
import { Scenario } from '../scenario';
import { Snapshot } from '../snapshot';

/** Each costs a packing, so only those that look best by volume are tried. */
const MOST_TYPES_TRIED = 3;

export interface OtherMachine {
  readonly type: string;
  readonly nodes: readonly PackedNode[];
  /** Today's. */
  readonly replaced: readonly PackedNode[];
  /** What they cost, as a share of today's: in price, or else the higher of CPU and memory. */
  readonly share: number;
  readonly isByPrice: boolean;
}

/**
 * @param layouts it must do so for the pool's pods in each. The answer is about the first.
 * @param most the highest share that is worth telling
 */
export function cheaperMachine(
  pool: Pool,
  layouts: readonly Layout[],
  most: number,
  choice: MachineChoice,
): OtherMachine | undefined {
  const holdsPods = (layout: Layout): boolean =>
    layout.nodesOf(pool).some(({ bindings }) => bindings.length > 0);
  const trials = layouts.filter(holdsPods).map((layout) => new Trial(pool, layout, choice));
  const shape = pool.shapes.find(({ open }) => open?.machines);
  if (trials.length === 0 || !shape) return undefined;

  const estimates = candidatesFor(shape, trials[0].nodes, choice).map((sized) => ({
    sized,
    share: maxOf(trials, (trial) => trial.estimate(sized)),
  }));
  const hopeful = sortBy(
    estimates.filter(({ share }) => share <= most),
    ({ share }) => share,
  );
  for (const { sized } of hopeful.slice(0, MOST_TYPES_TRIED)) {
    const found = trials.map((trial) => trial.packOn(sized.machine!, sized.host));
    if (found.every((each) => each && each.share <= most)) return found[0];
  }
  return undefined;
}

/** Of the same architecture, since images are built for one. For GPUs, of the same family. */
function candidatesFor(shape: Host, nodes: readonly PackedNode[], choice: MachineChoice): Sized[] {
  const own = shape.open!.machines!;
  const current = nodes.flatMap(({ sized }) => sized.machine ?? []);
  if (current.length < nodes.length || current.some(({ family }) => !family)) return [];
  const usesGpus = nodes.some(({ load }) => [...load.used.keys()].some(isGpuResource));
  const all = own.alternatives(usesGpus ? current[0].family : undefined);
  const used = heldTo(
    current.map(({ name }) => name),
    shape,
    own,
  ).open!.machines!;
  const machines = all.meeting({
    key: LABEL.arch,
    operator: 'In',
    values: [...used.valuesOf(LABEL.arch)],
  });

  const staysTrue = (key: string): boolean => key === LABEL.arch || !own.decides(key);
  const host: Host = {
    ...shape,
    labels: new Map([...shape.labels].filter(([key]) => staysTrue(key))),
    allocatable: new Map(
      [...shape.allocatable].filter(([name]) => ['pods', 'ephemeral-storage'].includes(name)),
    ),
    open: {
      ...shape.open!,
      machines,
      requirements: shape.open!.requirements.filter(({ key }) => staysTrue(key)),
    },
  };
  const usual = usualTypes(own.currentAlternatives());
  const isByPrice = nodes.every(({ price }) => price !== undefined);
  const isCandidate = (sized: Sized): boolean => {
    const { name, family, cloud, hasGpu } = sized.machine!;
    if (cloud !== current[0].cloud || current.some((machine) => machine.name === name)) {
      return false;
    }
    if (isByPrice) return choice.priceOf(sized) !== undefined;
    return family === current[0].family || (usual.has(name) && !hasGpu);
  };
  const ownFamilyFirst = sortBy(machines.all, ({ family }) => Number(family !== current[0].family));
  return ownFamilyFirst.map((machine) => ({ host, machine, ...AT_LEAST })).filter(isCandidate);
}

/** The pods that one layout has on a pool. */
class Trial {
  public readonly nodes: readonly PackedNode[];
  private readonly groups: JointGroup[];
  private readonly isByPrice: boolean;
  private readonly demand: Load;
  private readonly capacities = new Map<string, number>();

  constructor(
    private readonly pool: Pool,
    private readonly layout: Layout,
    private readonly choice: MachineChoice,
  ) {
    this.nodes = layout.nodesOf(pool);
    const byGroup = groupBy(
      this.nodes.flatMap(({ bindings }) => bindings),
      ({ group }) => group as JointGroup,
    );
    this.groups = [...byGroup].map(([group, bindings]) => ({
      ...group,
      count: podCount(bindings),
      mayRunElsewhere: false,
    }));
    this.isByPrice = this.nodes.every(({ price }) => price !== undefined);
    this.demand = totalFootprint(this.groups);
  }

  /** No packing on this size has a lower share. */
  public estimate(sized: Sized): number {
    const { agents } = this.nodes[0];
    const byVolume = Math.max(nodesByVolume(this.demand, sized, agents), minNodesOf(this.pool));
    if (byVolume > (this.pool.maxNodes ?? Infinity) || !(this.shareOf(sized, byVolume) < 1)) {
      return Infinity;
    }
    const nodesFor = ({ footprint, count }: JointGroup): number =>
      Math.ceil(count / roomIn(sized, footprint, agents).pods);
    return this.shareOf(sized, Math.max(byVolume, maxOf(this.groups, nodesFor)));
  }

  public packOn(machine: Machine, shape: Host): OtherMachine | undefined {
    const host = heldTo([machine.name], shape, shape.open!.machines!);
    const other = { ...this.pool, hosts: [host], shapes: [host] };
    const { inventory, daemonSets } = this.layout.packing.snapshot.base;
    const snapshot = Snapshot.empty(inventory, [other], daemonSets);
    const { verdict, layout } = fit(
      Scenario.of(snapshot, this.groups, { isApp: true }),
      this.choice,
    );
    const { nodes, packing } = layout;
    const losesAgent = [...packing.newNodes.values()].some(
      ({ template }) => template.agents.crowdedOut.size > 0,
    );
    if (verdict !== 'yes' || packing.doubtfulCount > 0 || losesAgent) return undefined;
    const share = this.shareOf(nodes[0].sized, nodes.length);
    return { type: machine.name, nodes, replaced: this.nodes, share, isByPrice: this.isByPrice };
  }

  private shareOf(sized: Sized, count: number): number {
    if (this.isByPrice) {
      const price = this.choice.priceOf(sized) ?? Infinity;
      return (count * price) / sumBy(this.nodes, (node) => node.price!);
    }
    return maxOf(
      ['cpu', 'memory'],
      (resource) => (count * Number(capacityIn(sized, resource))) / this.capacityOf(resource),
    );
  }

  private capacityOf(resource: string): number {
    return getOrCreate(this.capacities, resource, () =>
      sumBy(this.nodes, ({ sized }) => Number(capacityIn(sized, resource))),
    );
  }
}
