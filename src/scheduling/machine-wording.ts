/** Words for a request that a pool's machines do not meet, or may not. */
import { Load } from './load';
import { LackingMachine, ReasonOf, SizeRange } from './reason';
import { aMachine } from '../model/machine';
import { formatEstimate, formatQuantity } from '../model/quantity';
import { formatResource } from '../model/resources';
import { someOf } from '../model/text';

type Lack = ReasonOf<'resource'>;

export function describeLackingMachine(lack: Lack, machine: LackingMachine): string {
  const { resource, requested, allocatable } = lack;
  const { name, among, load } = machine;
  const nearest = among > 1 ? `its nearest machine, ${aMachine(name)},` : aMachine(name);
  // The node class gives every machine the same disk and pod limit.
  const subject = machine.isAsAll && !machine.advertised ? 'a node' : nearest;
  if (resource === 'pods') {
    const most = formatQuantity(resource, allocatable);
    return `${subject} takes at most ${most} pods${describeLoad(resource, load)}`;
  }
  const asks = `asks for ${formatResource(resource, requested)}`;
  if (allocatable === 0n && machine.isAsAll) return `${asks}, but none of its machines has any`;
  if (allocatable === 0n) return `${asks}, but ${subject} has none`;
  return `${asks}, but ${subject} ${describeSize(lack, machine)}${describeLoad(resource, load)}`;
}

function describeSize({ resource, allocatable }: Lack, { advertised }: LackingMachine): string {
  const most = formatEstimate(resource, allocatable, 'up');
  if (advertised === undefined || advertised < allocatable) return `offers at most ${most}`;
  if (advertised === allocatable) return `has ${most}`;
  return `has ${formatQuantity(resource, advertised)}, of which at most ${most} reach pods`;
}

function describeLoad(resource: string, { used, agents }: Load): string {
  const held = used.get(resource);
  if (!held) return '';
  const takers = [...(agents ?? [])].filter(([, own]) => own.has(resource)).map(([path]) => path);
  const verb = takers.length === 1 ? 'takes' : 'take';
  return `, and ${someOf(takers) || 'other pods'} ${verb} ${formatQuantity(resource, held)}`;
}

export function describeRange(resource: string, range: SizeRange): string {
  const { machines, requested, held, least, most } = range;
  const beside =
    held > 0n ? ` beside the ${formatEstimate(resource, held, 'up')} of other pods` : '';
  const subject = machines.map(aMachine).join(' or ');
  const from = formatEstimate(resource, least, 'down');
  const to = formatEstimate(resource, most, 'up');
  const asks = `it asks for ${formatResource(resource, requested)}${beside}`;
  return `${asks}, and ${subject} offers between ${from} and ${to}`;
}
