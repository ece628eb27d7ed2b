import { describeLackingMachine, describeRange } from './machine-wording';
import { Doubt, Fit, Reason, ReasonOf } from './reason';
import { unique } from '../model/collections';
import { formatPath } from '../model/json';
import { PodTerm } from '../model/pod';
import { Problem } from '../model/problem';
import { formatQuantity, Quantity } from '../model/quantity';
import { formatResource } from '../model/resources';
import { formatRequirement, formatSelector } from '../model/selector';
import { formatTaint } from '../model/taint';
import { count, list } from '../model/text';
import { LABEL } from '../model/well-known';

/** One clause, which reads after the name of a pool or node. */
const UNSEEN = {
  'node-pool': 'its Karpenter NodePool is not in the input',
  zone: 'it does not declare its zones',
  machine: 'it allows machine types of which it has no node yet',
};

export function describeReason(reason: Reason): string {
  switch (reason.kind) {
    case 'invalid':
      return `the API server refuses it: ${describeProblem(reason.problem)}`;
    case 'halt':
      return `can launch no node: ${reason.why}`;
    case 'cordon':
      return 'is cordoned';
    case 'node-name':
      return `is not the node ${reason.nodeName}`;
    case 'taint':
      return `does not tolerate ${formatTaint(reason.taint)}`;
    case 'label':
      return describeLabel(reason);
    case 'dead-term':
      return reason.requirement
        ? `the scheduler cannot read ${formatRequirement(reason.requirement)}, so its term matches no node`
        : 'an empty affinity term matches no node';
    case 'host-port':
      return `host port ${reason.port.port}/${reason.port.protocol} is taken`;
    case 'resource':
      return describeResource(reason);
    case 'volume-driver':
      return `lacks the CSI driver ${reason.driver}`;
    case 'volume-limit':
      return describeVolumeLimit(reason);
    case 'volume':
      return `cannot reach the volume of claim ${reason.claim}`;
    case 'spread':
      return reason.missingLabel
        ? `lacks the label ${reason.constraint.topologyKey}, over which the pod spreads`
        : `would skew the spread over ${reason.constraint.topologyKey} by more than ${reason.constraint.maxSkew}`;
    case 'pod-affinity':
      return `has no ${describeTerm(reason.term)}`;
    case 'pod-anti-affinity':
      return describeAntiAffinity(reason);
    case 'device-class':
      return `the DeviceClass ${reason.name} does not exist`;
    case 'feature':
      return `does not declare the feature ${reason.name}, which the pod needs`;
    case 'evicted':
      return `is evicted at once by ${formatTaint(reason.taint)}`;
  }
}

export function describeDoubt(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'label':
      if (doubt.unknownToKarpenter) return unknownLabel(doubt.key);
      return doubt.unreadable
        ? `the scheduler cannot read the preference ${formatRequirement(doubt.unreadable)}`
        : `the pool does not declare the label ${doubt.key}`;
    case 'resource':
      if (doubt.unknownToKarpenter) return unknownResource(doubt.resource, doubt.atLaunch);
      if (doubt.range) return describeRange(doubt.resource, doubt.range);
      return `the pool does not declare its ${doubt.resource}`;
    case 'limits':
      return "the nodes that it needs may exceed the pool's limits";
    case 'node-name':
      return `the pool of node ${doubt.nodeName} is not known`;
    case 'scheduler':
      return `the scheduler ${doubt.name} has its own rules`;
    case 'runtime-class':
      return `the RuntimeClass ${doubt.name} was not seen, and may add tolerations or a selector`;
    case 'volume-claim':
      return `the volume of claim ${doubt.name} may be out of reach`;
    case 'resource-claim':
      return `the resource claim ${doubt.name} ${doubt.why}`;
    case 'devices':
      return `${doubt.resource} may come through dynamic resource allocation, but ${doubt.why}`;
    case 'feature':
      return `it needs the feature ${doubt.name}, and the node does not list its features`;
    case 'gang':
      return `it is in the pod group ${doubt.name}, and a gang starts only when enough of its pods fit`;
    case 'agent':
      return `the DaemonSet ${doubt.name} may run on its node too, and take its room`;
    case 'unseen-node':
      return `${doubt.pool} might add a node for it: ${UNSEEN[doubt.about]}`;
    case 'token':
      return `only deployment will tell ${list(doubt.fields)}`;
    case 'gate':
      return `the scheduling gate ${doubt.name} holds the pod until it is removed`;
    case 'pod-affinity':
      return doubt.unseenNamespace
        ? `the labels of namespace ${doubt.unseenNamespace} were not seen`
        : 'its pod affinity depends on where other pods run';
  }
}

/** The reasons against, then, unless those settle it, what could not be judged. */
export function describeFit({ verdict, reasons, doubts }: Fit): string[] {
  const open = verdict === 'no' ? [] : doubts;
  return unique([...reasons.map(describeReason), ...open.map(describeDoubt)]);
}

export function describeProblem({ field, message }: Problem): string {
  return field.length > 0 ? `${formatPath(field)}: ${message}` : message;
}

function unknownLabel(key: string): string {
  return `Karpenter launches no node for the label ${key}, which is neither well known nor on the pool`;
}

function unknownResource(resource: string, atLaunch?: Quantity): string {
  const what = atLaunch ? `more than ${formatResource(resource, atLaunch)}` : resource;
  return `Karpenter launches no node for ${what}, unless a NodeOverlay declares it`;
}

function describeLabel(reason: ReasonOf<'label'>): string {
  const { requirement, actual, field } = reason;
  if (reason.unknownToKarpenter) return unknownLabel(requirement.key);
  const { key, operator, values = [] } = requirement;
  const isAvoided = operator === 'NotIn' || operator === 'DoesNotExist';
  if (field && isAvoided) return `is the node ${values[0]}, which the pod avoids`;
  if (field) return `is not the node ${values[0]}`;
  if (!isAvoided) return `lacks the label ${formatRequirement(requirement)}`;
  const label = actual.length > 0 ? `${key}=${list(actual, 'or')}` : key;
  return `has the label ${label}, which the pod avoids`;
}

function describeResource(reason: ReasonOf<'resource'>): string {
  const { resource, requested, allocatable, free, machine } = reason;
  if (reason.unknownToKarpenter) return unknownResource(resource, reason.atLaunch);
  if (machine) return describeLackingMachine(reason, machine);
  const size = allocatable === 0n ? 'none' : formatQuantity(resource, allocatable);
  if (resource === 'pods') {
    return allocatable === 0n ? 'has no room for pods' : `already holds its ${size} pods`;
  }
  const source = reason.byDeviceClass ? ' in its ResourceSlices' : '';
  const lack = `asks for ${formatResource(resource, requested)}, a node has ${size}${source}`;
  if (requested > allocatable) return lack;
  return `${lack}, of which other pods leave ${formatQuantity(resource, free)}`;
}

function describeVolumeLimit(reason: ReasonOf<'volume-limit'>): string {
  const { driver, needed, attached, limit } = reason;
  const lack = `needs ${count(needed, 'volume')} of ${driver}, a node can attach ${limit}`;
  return attached === 0 ? lack : `${lack}, and other pods use ${attached}`;
}

function describeAntiAffinity({ term, existing, other }: ReasonOf<'pod-anti-affinity'>): string {
  const domain = term.topologyKey === LABEL.hostname ? 'node' : term.topologyKey;
  return existing
    ? `this ${domain} runs ${other}, whose anti-affinity excludes the pod`
    : `its anti-affinity excludes this ${domain}, which runs ${other}`;
}

function describeTerm({ selector, topologyKey }: PodTerm): string {
  return `pod${selector?.length ? ` with ${formatSelector(selector)}` : ''} in the same ${topologyKey}`;
}
