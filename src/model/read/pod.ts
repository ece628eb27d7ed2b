import { Field } from './field';
import { isDnsSubdomain, keyFault } from '../names';
import { Container, HostPort, Pod } from '../pod';
import {
  PREFERRED,
  readChoice,
  readLabelMap,
  readPreference,
  readTerms,
  REQUIRED,
} from './affinity';
import { readHostPorts } from './ports';
import { readPodTerms, readSpreads } from './topology';
import {
  isHugePages,
  requirementFaults,
  Requirements,
  Resources,
  withDefaults,
} from '../resources';
import { Labels } from '../selector';
import { quote } from '../text';
import { Toleration, tolerationFault } from '../toleration';

const NONE: readonly never[] = [];

/**
 * The parts of a pod spec that cost most to read, and that the pods of one controller have in
 * common.
 */
export type CommonParts = Pick<
  Pod,
  'hostNetwork' | 'hostPorts' | 'containers' | 'tolerations' | 'nodeSelector'
>;

/** The fields that `CommonParts` come from. */
export const COMMON_FIELDS = [
  'hostNetwork',
  'initContainers',
  'containers',
  'tolerations',
  'nodeSelector',
];

function readCommonParts(spec: Field): CommonParts {
  const hostNetwork = spec.get('hostNetwork').boolean() ?? false;
  const hostPorts: (HostPort | undefined)[] = [];
  const mainPorts = new Set<string>();
  const containersIn = (key: string): readonly Container[] =>
    spec.get(key).list((field) => {
      const role =
        key === 'containers'
          ? 'main'
          : field.get('restartPolicy').string() === 'Always'
            ? 'sidecar'
            : 'init';
      const ports = readHostPorts(
        field.get('ports'),
        hostNetwork,
        role === 'main' ? mainPorts : undefined,
      );
      if (role !== 'init') hostPorts.push(...ports);
      return readContainer(field, role);
    });
  const containers = containersIn('initContainers').concat(containersIn('containers'));
  const tolerations = spec.get('tolerations').list(readToleration);
  return {
    hostNetwork,
    hostPorts: compact(hostPorts),
    containers,
    tolerations,
    nodeSelector: readLabelMap(spec.get('nodeSelector')),
  };
}

/**
 * Reads a pod spec, and reports what the API server would refuse among the fields that bear on
 * placement.
 */
export function readPod(
  spec: Field,
  namespace: string,
  labels: Labels,
  common: CommonParts = readCommonParts(spec),
): Pod {
  const { hostNetwork, hostPorts, containers, tolerations, nodeSelector } = common;
  const affinity = spec.get('affinity');
  const nodeAffinity = affinity.get('nodeAffinity');
  const volumes = spec.get('volumes').list((volume) => volume);
  const nodeName = readNodeName(spec.get('nodeName'));
  const schedulerName = spec.get('schedulerName').string();

  return {
    namespace,
    labels,
    tolerations,
    nodeSelector,
    requiredTerms: readTerms(nodeAffinity.get(REQUIRED)),
    preferences: nodeAffinity.get(PREFERRED).list(readPreference),
    nodeName,
    containers,
    podResources: readPodResources(spec.get('resources')),
    overhead: spec.get('overhead').resources(),
    hostNetwork,
    hostPorts,
    affinity: readPodTerms(affinity.get('podAffinity'), labels),
    antiAffinity: readPodTerms(affinity.get('podAntiAffinity'), labels),
    spread: compact(readSpreads(spec.get('topologySpreadConstraints'), labels)),
    volumeClaims: compact(
      volumes.map((volume) => volume.get('persistentVolumeClaim').get('claimName').string()),
    ),
    claimTemplates: compact(
      volumes.map((volume) => (volume.get('ephemeral').isSet ? nameOf(volume) : undefined)),
    ),
    resourceClaims: spec.get('resourceClaims').list(nameOf),
    hasEmptyDir: volumes.some((volume) => volume.get('emptyDir').isSet),
    schedulingGates: readGates(spec.get('schedulingGates'), nodeName),
    schedulerName:
      schedulerName && schedulerName !== 'default-scheduler' ? schedulerName : undefined,
    runtimeClassName: spec.get('runtimeClassName').string() || undefined,
    priority: spec.get('priority').integer(),
    neverPreempts: spec.get('preemptionPolicy').string() === 'Never',
    os: spec.get('os').isSet
      ? readChoice(spec.get('os').get('name'), ['linux', 'windows'])
      : undefined,
  };
}

export function readToleration(field: Field): Toleration {
  const toleration = {
    key: field.get('key').string(),
    operator: field.get('operator').string(),
    value: field.get('value').string(),
    effect: field.get('effect').string(),
    tolerationSeconds: field.get('tolerationSeconds').integer(),
  };
  field.report(tolerationFault(toleration));
  return toleration;
}

function readContainer(field: Field, role: Container['role']): Container {
  const resources = field.get('resources');
  const { requests, limits } = readRequirements(resources);
  for (const fault of requirementFaults({ requests, limits })) resources.report(fault);
  return {
    name: nameOf(field),
    image: field.get('image').string() ?? '',
    role,
    requests,
    limits,
    nullResources: compact(
      nullsIn(resources.get('limits'), limits).concat(nullsIn(resources.get('requests'), requests)),
    ),
  };
}

function nullsIn(field: Field, read: Resources): string[] {
  return field.keys().filter((name) => !read.has(name) && !field.get(name).isSet);
}

function readRequirements(field: Field): Requirements {
  return { requests: field.get('requests').resources(), limits: field.get('limits').resources() };
}

// Admission checks the amounts, since the containers' fill the gaps first.
function readPodResources(field: Field): Requirements | undefined {
  if (!field.isSet) return undefined;
  const requirements = readRequirements(field);
  for (const name of withDefaults(requirements.requests, requirements.limits).keys()) {
    if (name !== 'cpu' && name !== 'memory' && !isHugePages(name)) {
      field.report({
        message: `pod-level resources take only cpu, memory and hugepages, not ${quote(name)}`,
        fix: 'move it to a container',
      });
    }
  }
  return requirements;
}

function readGates(field: Field, nodeName: string | undefined): readonly string[] {
  const names = field.list(nameOf);
  names.forEach((name, index) => {
    const repeated =
      names.indexOf(name) < index
        ? { message: `the gate ${quote(name)} is listed twice`, fix: 'list it once' }
        : undefined;
    field.at([index]).report(keyFault('scheduling gate', name) ?? repeated);
  });
  if (nodeName && names.length > 0) {
    field.report({
      message: 'a pod with a nodeName cannot have scheduling gates',
      fix: 'remove one of the two',
    });
  }
  return names;
}

function readNodeName(field: Field): string | undefined {
  const name = field.string() || undefined;
  if (name && !isDnsSubdomain(name)) {
    field.report({
      message: `${quote(name)} is not a node name`,
      fix: 'use the name that "kubectl get nodes" prints',
    });
  }
  return name;
}

function nameOf(field: Field): string {
  return field.get('name').string() ?? '';
}

// One shared empty list keeps a cluster of 150,000 pods small.
function compact<T>(items: readonly (T | undefined)[]): readonly T[] {
  if (items.length === 0) return NONE;
  const present = items.filter((item) => item !== undefined);
  return present.length === 0 ? NONE : present;
}
