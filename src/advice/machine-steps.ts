/** Ways to give a pod a larger node. A machine is named only if it surely holds the pod. */
import { fieldFor, hasProps } from './pool-fields';
import { Situation } from './step';
import { minBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { MachineSet } from '../model/machine';
import { isKarpenterPool, Pool } from '../model/pool';
import { ONE, Quantity } from '../model/quantity';
import { isExtendedResource } from '../model/resources';
import { Selector, selectorOf } from '../model/selector';
import { list } from '../model/text';
import { LABEL } from '../model/well-known';
import { alternatives } from '../scheduling/intent';
import { Load, resourcesOf, roomIn, Sized, sizesOf } from '../scheduling/load';
import { LackingMachine, ReasonOf } from '../scheduling/reason';

const MEBIBYTE = 2n ** 20n * ONE;
const GIBIBYTE = 1024n * MEBIBYTE;
const PRICED = ['cpu', 'memory'];
/** A vCPU costs about as much as so many bytes of memory. */
const BYTES_PER_CPU = 8 * 2 ** 30;

/** Where each kind of node class keeps the settings that decide a resource. */
const NODE_CLASS_FIELDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  EC2NodeClass: {
    pods: 'kubelet.maxPods',
    'ephemeral-storage': 'the volumeSize in blockDeviceMappings',
  },
  NodeClass: { 'ephemeral-storage': 'ephemeralStorage.size' },
  AKSNodeClass: { pods: 'maxPods', 'ephemeral-storage': 'osDiskSizeGB' },
};
const POOL_PROPS: Readonly<Record<string, string>> = {
  pods: 'maxPods',
  'ephemeral-storage': 'diskSize',
};

export function declareInOverlay(resource: string): string {
  return `declare ${resource} in the capacity of a NodeOverlay, which needs Karpenter's feature gate`;
}

/** An amount that people would write, and that is no more than this one. */
export function roundDown(resource: string, amount: Quantity): Quantity {
  if (resource === 'cpu' || resource === 'pods' || isExtendedResource(resource)) return amount;
  const unit = amount >= 8n * GIBIBYTE ? GIBIBYTE : MEBIBYTE;
  return (amount / unit) * unit;
}

export function largerNodes(
  { resource, allocatable }: ReasonOf<'resource'>,
  machine: LackingMachine,
  situation: Situation,
): string[] {
  const { pool } = situation;
  const found = [...raiseSetting(resource, pool), ...otherMachine(machine, situation)];
  if (found.length > 0) return found;
  if (allocatable > 0n) return [`give ${pool.name} larger nodes`];
  const move = `run it on a pool that has ${resource}`;
  const canDeclare = hasProps(pool) && !isKarpenterPool(pool);
  return canDeclare ? [move, `declare it in allocatable on ${pool.path}`] : [move];
}

function raiseSetting(resource: string, pool: Pool): string[] {
  if (!Object.hasOwn(POOL_PROPS, resource)) return [];
  const { kind = '', name } = pool.declared?.nodeClass ?? {};
  const field = Object.hasOwn(NODE_CLASS_FIELDS, kind) && NODE_CLASS_FIELDS[kind][resource];
  if (field) return [`raise ${field} of the ${kind} ${name}`];
  return [`raise ${fieldFor(POOL_PROPS[resource], pool)} on ${pool.path}`];
}

function otherMachine({ family, load }: LackingMachine, situation: Situation): string[] {
  const { admitted, pool } = situation;
  const [shape] = pool.shapes;
  const own = shape?.open?.machines;
  if (!own) return [];
  // An image that is built for one architecture does not start on another.
  const arch = shape.labels.get(LABEL.arch);
  // Where the pool allows both, the image is more likely to be built for amd64.
  const architectures = arch ? [arch] : [...own.valuesOf(LABEL.arch)].sort();
  const smallest = (machines: MachineSet, selector: Selector): string | undefined => {
    const names = architectures.map((value) => {
      const sameArch = narrowed(machines, [...selectorOf([[LABEL.arch, value]]), ...selector]);
      return smallestHolding(sameArch, shape, load, situation);
    });
    return names.find(Boolean);
  };

  const ofFamily = family === undefined ? [] : [own.alternatives(family)];
  for (const candidates of [...ofFamily, own.currentAlternatives(), own.alternatives()]) {
    for (const selector of alternatives(admitted.pod)) {
      const name = smallest(candidates, selector);
      if (name) {
        return [own.isChosen ? allow(name, candidates, pool) : `use ${name} for ${pool.path}`];
      }
    }
  }
  const unselected = own.isChosen && smallest(own, []);
  return unselected ? [`let it select ${unselected}`] : [];
}

/** Karpenter launches only what meets every requirement, so each that excludes the type is named. */
function allow(name: string, among: MachineSet, { declared, path }: Pool): string {
  const machine = narrowed(among, selectorOf([[LABEL.instanceType, name]]));
  const { labels = {}, requirements = [] } = declared ?? {};
  const excluding = [...selectorOf(Object.entries(labels)), ...requirements].filter(
    (requirement) => narrowed(machine, [requirement]).all.length === 0,
  );
  const keys = unique(excluding.map(({ key }) => key));
  if (keys.length === 0) return `allow ${name} on ${path}`;
  const noun = keys.length === 1 ? 'requirement' : 'requirements';
  return `allow ${name} on ${path} by widening its ${noun} on ${list(keys)}`;
}

function narrowed(machines: MachineSet, selector: Selector): MachineSet {
  const onMachines = selector.filter(({ key }) => machines.decides(key));
  return onMachines.reduce((left, requirement) => left.meeting(requirement), machines);
}

function smallestHolding(
  machines: MachineSet,
  shape: Host,
  load: Load,
  { admitted: { footprint }, pool }: Situation,
): string | undefined {
  const host = { ...shape, open: { ...shape.open!, machines } };
  const budget = pool.limits?.left;
  const sizes = sizesOf(host, resourcesOf(footprint, load), { bound: 'lower', budget }, PRICED);
  const holding = sizes.filter((sized) => roomIn(sized, footprint, load).pods > 0);
  return minBy(holding, priceOf)?.machine!.name;
}

function priceOf({ machine }: Sized): number {
  const [cpu, memory] = PRICED.map((resource) => Number(machine!.cost(resource, 'lower')));
  return cpu * BYTES_PER_CPU + memory;
}
