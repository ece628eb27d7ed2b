import {
  PREFERRED,
  readChoice,
  readLabelMap,
  readPreference,
  readTerms,
  REQUIRED,
} from './affinity';
import { readContainers, readPodResources } from './containers';
import { readClaimReference } from './devices';
import { readClaimClasses, readInlineDisks } from './disks';
import { compact, Field } from './field';
import { readRequiredFeatures } from './required-features';
import { crossesNamespaces, readPodTerms, readSpreads } from './topology';
import { isDnsSubdomain, keyFault } from '../names';
import { Pod } from '../pod';
import { Labels } from '../selector';
import { quote } from '../text';
import { Toleration, tolerationFault } from '../toleration';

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
  const { containers, hostPorts } = readContainers(spec, hostNetwork);
  return {
    hostNetwork,
    hostPorts,
    containers,
    tolerations: spec.get('tolerations').list(readToleration),
    nodeSelector: readLabelMap(spec.get('nodeSelector')),
  };
}

/**
 * Reads a pod spec, and reports what the API server would refuse among the fields that bear on
 * placement.
 * @param common those of a pod with the same `COMMON_FIELDS`, which are then not read again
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
  const volumes = spec.get('volumes').items();
  const ephemeral = volumes.filter((volume) => volume.get('ephemeral').isSet);
  const nodeName = readNodeName(spec.get('nodeName'));
  const schedulerName = readSchedulerName(spec.get('schedulerName'));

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
    spread: readSpreads(spec.get('topologySpreadConstraints'), labels),
    volumeClaims: compact(volumes.map(claimNameOf)),
    claimTemplates: compact(ephemeral.map(nameOf)),
    claimClasses: readClaimClasses(ephemeral.map(ephemeralClaimOf)),
    inlineDisks: readInlineDisks(volumes),
    resourceClaims: spec.get('resourceClaims').list(readClaimReference),
    requiredFeatures: readRequiredFeatures(spec),
    podGroup: readPodGroup(spec),
    hasEmptyDir: volumes.some((volume) => volume.get('emptyDir').isSet),
    schedulingGates: readGates(spec.get('schedulingGates'), nodeName),
    schedulerName,
    runtimeClassName: spec.get('runtimeClassName').string() || undefined,
    priority: spec.get('priority').integer(),
    priorityClassName: spec.get('priorityClassName').string() || undefined,
    neverPreempts: readNeverPreempts(spec),
    hasDeadline: spec.get('activeDeadlineSeconds').isSet,
    crossesNamespaces: affinity.isSet && crossesNamespaces(affinity),
    os: readOs(spec.get('os')),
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

/** @param parent a pod spec or a PriorityClass */
export function readNeverPreempts(parent: Field): boolean | undefined {
  const policy = parent.get('preemptionPolicy');
  if (!policy.isSet) return undefined;
  return readChoice(policy, ['PreemptLowerPriority', 'Never']) === 'Never';
}

function readGates(field: Field, nodeName: string | undefined): readonly string[] {
  const names = field.list(nameOf);
  for (const [index, name] of names.entries()) {
    const gate = field.at([index]);
    const fault = keyFault('scheduling gate', name);
    if (fault) {
      gate.report(fault);
    } else if (names.indexOf(name) < index) {
      gate.report({ message: `the gate ${quote(name)} is listed twice`, fix: 'list it once' });
    }
  }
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

function readSchedulerName(field: Field): string | undefined {
  const name = field.string();
  return name && name !== 'default-scheduler' ? name : undefined;
}

/** Kubernetes 1.35 names it in `workloadRef`, and later versions in `schedulingGroup`. */
function readPodGroup(spec: Field): string | undefined {
  const group = spec.get('schedulingGroup').get('podGroupName').string();
  return group ?? spec.get('workloadRef').get('podGroup').string();
}

function readOs(field: Field): string | undefined {
  return field.isSet ? readChoice(field.get('name'), ['linux', 'windows']) : undefined;
}

function claimNameOf(volume: Field): string | undefined {
  return volume.get('persistentVolumeClaim').get('claimName').string();
}

function ephemeralClaimOf(volume: Field): [name: string, spec: Field] {
  return [nameOf(volume), volume.get('ephemeral').get('volumeClaimTemplate').get('spec')];
}

function nameOf(field: Field): string {
  return field.get('name').string() ?? '';
}
