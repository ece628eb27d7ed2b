import { meantLabel, tolerationHint } from '../../advice/near-miss';
import { addTolerations, isInCode, withCall } from '../../advice/phrases';
import { unique } from '../../model/collections';
import { formatQuantity, ONE } from '../../model/quantity';
import { isGpuResource } from '../../model/resources';
import { formatRequirement } from '../../model/selector';
import { Reason } from '../../scheduling/reason';
import { PoolFit, FittedWorkload } from '../../simulation/fit-workloads';

/** The changes that together would let a workload run on a pool that it misses. */
export function remedy({ workload }: FittedWorkload, fit: PoolFit): string {
  const taints = fit.reasons.filter((reason) => reason.kind === 'taint').map(({ taint }) => taint);
  const hints = taints
    .map((taint) => tolerationHint(workload.pod.tolerations, taint))
    .filter((hint) => hint !== undefined);
  const steps = fit.reasons
    .map((reason) => step(reason, fit, isInCode(workload)))
    .filter((text) => text !== undefined);
  if (taints.length > 0) {
    steps.unshift(
      hints.concat(withCall(fit.pool, 'place()', addTolerations(taints))).join(' To get in, '),
    );
  }
  return unique(steps).join('; and ');
}

function step(reason: Reason, { pool, host }: PoolFit, inCode: boolean): string | undefined {
  switch (reason.kind) {
    case 'cordon':
      return `uncordon the nodes of ${pool.name}`;
    case 'node-name':
      return 'remove nodeName, or name a node that exists';
    case 'dead-term':
      return reason.requirement
        ? 'compare with a whole number'
        : 'remove the empty term, or give it a requirement';
    case 'host-port':
      return `use another host port than ${reason.port.port}`;
    case 'volume':
      return `run it where the volume of ${reason.claim} is`;
    case 'evicted':
      return `tolerate ${reason.taint.key} for longer than 0 s`;
    case 'spread':
      return `label the nodes of ${pool.name} with ${reason.constraint.topologyKey}, or spread over another key`;
    case 'pod-affinity':
      return `label the nodes of ${pool.name} with ${reason.term.topologyKey}, or use another topology key`;
    case 'resource':
      return resourceStep(reason, pool, inCode);
    case 'label': {
      const wanted = formatRequirement(reason.requirement);
      const meant = meantLabel(reason.requirement, host);
      if (meant) return `it selects ${wanted}: did you mean ${meant}?`;
      const canAdd =
        !reason.field &&
        reason.actual.length === 0 &&
        reason.requirement.operator !== 'DoesNotExist';
      return `stop requiring ${wanted}${canAdd ? `, or add that label to ${pool.path}` : ''}`;
    }
    default:
      return undefined;
  }
}

function resourceStep(
  { resource, allocatable, used }: Extract<Reason, { kind: 'resource' }>,
  pool: PoolFit['pool'],
  inCode: boolean,
): string {
  const gpu = isGpuResource(resource);
  const prop = gpu
    ? 'gpus'
    : resource === 'cpu' || resource === 'memory'
      ? resource
      : `resources['${resource}']`;
  const free = allocatable - used;
  if (resource === 'pods') return `let the nodes of ${pool.name} take more pods`;
  if (allocatable === 0n) {
    return `run it on a pool that has ${resource}${pool.declared ? `, or declare allocatable.${prop} on ${pool.path}` : ''}`;
  }
  const larger = pool.declared
    ? `raise allocatable.${prop} on ${pool.path}`
    : `give ${pool.name} larger nodes`;
  if (free <= 0n) return `lower the ${resource} that its DaemonSets ask for, or ${larger}`;
  return `${gpu && inCode ? `set gpus to ${free / ONE} or fewer` : `ask for ${formatQuantity(resource, free)} ${resource} or less`}, or ${larger}`;
}
