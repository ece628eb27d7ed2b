import { declareInOverlay, largerNodes, roundDown } from './machine-steps';
import { isInCode } from './phrases';
import { hasProps } from './pool-fields';
import { COST, Edit, Situation, Step } from './step';
import { minBy } from '../model/collections';
import { Container, Pod } from '../model/pod';
import { formatQuantity, ONE, Quantity } from '../model/quantity';
import {
  formatResource,
  isBasicResource,
  isExtendedResource,
  isGpuResource,
  Requirements,
} from '../model/resources';
import { ReasonOf } from '../scheduling/reason';
import { containerRequests, containerTotal } from '../scheduling/requests';

type Lack = ReasonOf<'resource'>;

const MILLICORE = 1n;
const MEBIBYTE = 1024n * 1024n * ONE;
/** Where other pods leave less than a tenth of a request, that is no offer. */
const LARGEST_CUT = 10n;
/** Round numbers from here up are usual as millicores, and rare as cores. */
const LEAST_SLIP = 100n * ONE;
const ROUND_MILLICORES = 50n * ONE;

export function resourceSteps(lack: Lack, situation: Situation): Step[] {
  const { pool } = situation;
  const { resource, allocatable, free, machine } = lack;
  if (lack.unknownToKarpenter) return [{ inSource: declareInOverlay(resource) }];
  if (machine) {
    const surely = { ...lack, free: roundDown(resource, machine.surelyFree) };
    const canAskLess = surely.free > 0n && resource !== 'pods';
    const enlarge = largerNodes(lack, machine, situation).map((inSource) => ({ inSource }));
    return canAskLess ? [askForLess(surely, situation), ...enlarge] : enlarge;
  }
  if (resource === 'pods') return [{ inSource: `let the nodes of ${pool.name} take more pods` }];

  const prop = `allocatable.${propOf(resource)} on ${pool.path}`;
  if (allocatable === 0n) {
    const move = { inSource: `run it on a pool that has ${resource}` };
    if (lack.byDeviceClass) return [move, { inSource: `run its DRA driver on ${pool.name}` }];
    return hasProps(pool) ? [move, { inSource: `declare ${prop}` }] : [move];
  }
  const enlarge = { inSource: hasProps(pool) ? `raise ${prop}` : `give ${pool.name} larger nodes` };
  if (free === 0n) {
    return [{ inSource: `lower the ${resource} that its DaemonSets ask for` }, enlarge];
  }
  return [askForLess(lack, situation), enlarge];
}

function askForLess(lack: Lack, { admitted, workload }: Situation): Step {
  const { resource, free } = lack;
  const edit = lowerRequest(lack, admitted.pod);
  if (lacksUnit(lack.requested, lack)) return { inSource: writeUnit(lack.requested), edit };
  const hasGpusProp = isGpuResource(resource) && workload !== undefined && isInCode(workload);
  const inSource = hasGpusProp
    ? `set gpus to ${free / ONE} or fewer`
    : `ask for ${formatQuantity(resource, free)} ${resource} or less`;
  return { inSource, edit };
}

/** Whether an amount such as 500 is more likely a slip for 500m than a wish for that many cores. */
function lacksUnit(amount: Quantity, { resource, allocatable }: Lack): boolean {
  const isRound = amount >= LEAST_SLIP && amount % ROUND_MILLICORES === 0n;
  return resource === 'cpu' && isRound && amount > allocatable * LARGEST_CUT;
}

function writeUnit(cores: Quantity): string {
  return `write ${cores / ONE}m cpu, since ${cores / ONE} is that many whole cores`;
}

/** The field of a pool's `allocatable` that holds a resource. */
function propOf(resource: string): string {
  if (isGpuResource(resource)) return 'gpus';
  return resource === 'cpu' || resource === 'memory' ? resource : `resources['${resource}']`;
}

/** Takes all that is lacking from the pod-level request, or else from the largest container's. */
function lowerRequest(lack: Lack, { containers, podResources }: Pod): Edit | undefined {
  const { resource } = lack;
  if (!isBasicResource(resource) && !isExtendedResource(resource)) return undefined;

  const ofPod = podResources?.requests.get(resource);
  if (ofPod !== undefined) {
    const after = lowered(ofPod, lack);
    const ofContainers = containerTotal(containers, containerRequests).get(resource) ?? 0n;
    if (after === undefined || after < ofContainers) return undefined;
    return { pod: (pod) => lowerPod(pod, resource, after), ...askFor(resource, after, ofPod) };
  }

  const largest = minBy(containers, (container) => -Number(requestOf(container, resource)));
  if (!largest) return undefined;
  const before = requestOf(largest, resource);
  const after = lowered(before, lack);
  if (after === undefined) return undefined;
  const where = containers.length > 1 ? ` in the container ${largest.name}` : '';
  return {
    pod: (pod) => lowerContainer(pod, largest.name, resource, after),
    ...askFor(resource, after, before, where),
  };
}

/** A request less what is lacking, in round units. Undefined if too little is left. */
function lowered(before: Quantity, lack: Lack): Quantity | undefined {
  const { resource, requested, allocatable, free } = lack;
  if (lacksUnit(before, lack)) return before / ONE;
  const unit = unitOf(resource);
  const after = ((before - (requested - free)) / unit) * unit;
  const isScraps = requested <= allocatable && after * LARGEST_CUT < before;
  return after <= 0n || isScraps ? undefined : after;
}

function unitOf(resource: string): Quantity {
  if (resource === 'cpu') return MILLICORE;
  return isExtendedResource(resource) ? ONE : MEBIBYTE;
}

function askFor(resource: string, after: Quantity, before: Quantity, where: string = ''): Edit {
  if (resource === 'cpu' && after * ONE === before) {
    return { summary: `${writeUnit(before)}${where}`, cost: COST.oversight };
  }
  const shareCut = 1 - Number(after) / Number(before);
  const old = formatQuantity(resource, before);
  return {
    summary: `ask for ${formatResource(resource, after)} instead of ${old}${where}`,
    cost: COST.tweak + COST.relax * shareCut,
    caution: 'only if the pod can work with that',
  };
}

function requestOf(container: Container, resource: string): Quantity {
  return containerRequests(container).get(resource) ?? 0n;
}

function lowerPod(pod: Pod, resource: string, amount: Quantity): Pod {
  if (!pod.podResources) return pod;
  return { ...pod, podResources: withRequest(pod.podResources, resource, amount) };
}

function lowerContainer(pod: Pod, name: string, resource: string, amount: Quantity): Pod {
  const lower = (container: Container): Container => {
    const request = requestOf(container, resource);
    // A template may leave the amount to a LimitRange, or have been lowered since the pod was made.
    const isLowEnough = request > 0n && request <= amount;
    if (container.name !== name || isLowEnough) return container;
    return withRequest(container, resource, amount);
  };
  return { ...pod, containers: pod.containers.map(lower) };
}

function withRequest<T extends Requirements>(own: T, resource: string, amount: Quantity): T {
  const requests = new Map(own.requests).set(resource, amount);
  if (!isExtendedResource(resource)) return { ...own, requests };
  // A device's limit must equal its request.
  return { ...own, requests, limits: new Map(own.limits).set(resource, amount) };
}
