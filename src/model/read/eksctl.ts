import { readZones } from './eksctl-zones';
import { Field } from './field';
import { readTaint } from './node';
import { readKubeletSettings } from './node-class';
import { apiGroup } from './pod-templates';
import { isJson, Json } from '../json';
import { DeclaredPool } from '../pool';
import { parseQuantity } from '../quantity';
import { Requirement } from '../selector';
import { isTypo } from '../spelling';
import { Effect, plainTaint, Taint, taintFault } from '../taint';
import { quote } from '../text';
import { KARPENTER_POOL_LABEL, LABEL, looksLikeStartupTaint } from '../well-known';

export const EKSCTL_GROUP_LABEL = 'alpha.eksctl.io/nodegroup-name';
export const MANAGED_GROUP_LABEL = 'eks.amazonaws.com/nodegroup';

const RESOURCE_TAG = 'k8s.io/cluster-autoscaler/node-template/resources/';
const DEFAULT_INSTANCE_TYPE = 'm5.large';
const DEFAULT_NODE_COUNT = 2;

export const EKSCTL_KIND = 'ClusterConfig';

const GROUP_LISTS = ['managedNodeGroups', 'nodeGroups'];
/** Those that, misspelt and so passed over, would give other nodes than were meant. */
const GROUP_FIELDS = [
  'labels',
  'taints',
  'instanceType',
  'instanceTypes',
  'availabilityZones',
  'minSize',
  'maxSize',
  'maxPodsPerNode',
];

/** What an eksctl `ClusterConfig` says of a cluster's nodes. */
export interface EksctlConfig {
  readonly cluster: string;
  readonly pools: readonly DeclaredPool[];
  /** Fargate, Karpenter or Auto Mode may run pods outside its node groups. */
  readonly hasOtherNodes: boolean;
}

export function isEksctlConfig(object: Json): boolean {
  return object.kind === EKSCTL_KIND && apiGroup(object) === 'eksctl.io';
}

export function readEksctlConfig(root: Field): EksctlConfig {
  checkSpelling(root, GROUP_LISTS);
  const cluster = readRequiredName(root.get('metadata'));
  const managed = root.get('managedNodeGroups').list((group) => readGroup(group, root, true));
  const selfManaged = root.get('nodeGroups').list((group) => readGroup(group, root, false));
  return {
    cluster,
    pools: [...managed, ...selfManaged],
    hasOtherNodes:
      root.get('fargateProfiles').items().length > 0 ||
      root.get('karpenter').isSet ||
      root.at(['autoModeConfig', 'enabled']).boolean() === true,
  };
}

function readGroup(group: Field, root: Field, isManaged: boolean): DeclaredPool {
  checkSpelling(group, GROUP_FIELDS);
  const name = readRequiredName(group);
  const taints = readTaints(group.get('taints'));
  const isWindows = /^windows/i.test(group.get('amiFamily').string() ?? '');
  const diskGiB = group.get('volumeSize').count();
  const kubelet = group.get('kubeletExtraConfig');
  const absentKeys = [KARPENTER_POOL_LABEL, ...(isManaged ? [] : [MANAGED_GROUP_LABEL])];
  return {
    name,
    path: `NodeGroup/${name}`,
    selector: { [isManaged ? MANAGED_GROUP_LABEL : EKSCTL_GROUP_LABEL]: name },
    labels: {
      [LABEL.os]: isWindows ? 'windows' : 'linux',
      'alpha.eksctl.io/cluster-name': root.at(['metadata', 'name']).string() ?? '',
      [EKSCTL_GROUP_LABEL]: name,
      ...(isManaged && managedLabels(group, name)),
      ...Object.fromEntries(readTexts(group.get('labels'))),
    },
    requirements: [
      ...oneOf(LABEL.zone, readZones(group, root)),
      ...oneOf(LABEL.arch, selectedArchitectures(group.get('instanceSelector'))),
      ...oneOf(LABEL.instanceType, readInstanceTypes(group)),
      ...oneOf('node-lifecycle', isManaged ? [] : lifecyclesOf(group)),
      ...absentKeys.map((key): Requirement => ({ key, operator: 'DoesNotExist' })),
    ],
    taints: taints.filter((taint) => !looksLikeStartupTaint(taint)),
    startupTaints: taints.filter(looksLikeStartupTaint),
    allocatable: readTaggedResources(group.get('tags')),
    ...readSize(group),
    maxPods: group.get('maxPodsPerNode').count() || kubelet.get('maxPods').count() || undefined,
    diskSize: diskGiB ? `${diskGiB}Gi` : undefined,
    kubelet: kubelet.isSet ? readKubeletSettings(kubelet) : undefined,
    platform: 'eks',
    unsupported: [],
    acknowledgements: [],
  };
}

function managedLabels(group: Field, name: string): Record<string, string> {
  const capacityType = group.get('spot').boolean() ? 'SPOT' : 'ON_DEMAND';
  const isReserved = group.get('instanceMarketOptions').isSet;
  return {
    [MANAGED_GROUP_LABEL]: name,
    ...(!isReserved && { 'eks.amazonaws.com/capacityType': capacityType }),
  };
}

/** eksctl's bootstrap script sets this label. Newer images, the default among them, do not run it. */
function lifecyclesOf(group: Field): string[] {
  const runsScript = /^(AmazonLinux2$|Ubuntu)/i.test(group.get('amiFamily').string() ?? '');
  if (!runsScript) return [];
  return group.get('instancesDistribution').isSet ? ['on-demand', 'spot'] : ['on-demand'];
}

/** None where something that we cannot see chooses them. */
function readInstanceTypes(group: Field): readonly string[] {
  const several = [
    ...group.get('instanceTypes').strings(),
    ...group.at(['instancesDistribution', 'instanceTypes']).strings(),
  ];
  if (several.length > 0) return several;
  const one = group.get('instanceType').string();
  if (one) return [one];
  const isChosenElsewhere =
    group.get('instanceSelector').keys().length > 0 || group.get('launchTemplate').isSet;
  return isChosenElsewhere ? [] : [DEFAULT_INSTANCE_TYPE];
}

/** None unless a selector chooses the machines, and names their architecture. */
function selectedArchitectures(selector: Field): string[] {
  const named = selector.get('cpuArchitecture').string();
  return named ? [named === 'x86_64' ? 'amd64' : named] : [];
}

/** eksctl fills in a missing bound from the desired size. */
function readSize(group: Field): Pick<DeclaredPool, 'minNodes' | 'maxNodes'> {
  const desired = group.get('desiredCapacity').count();
  const least = group.get('minSize').count();
  const most = group.get('maxSize').count();
  const minNodes = least ?? desired ?? Math.min(DEFAULT_NODE_COUNT, most ?? Infinity);
  return { minNodes, maxNodes: most ?? Math.max(desired ?? 0, minNodes, 1) };
}

/** A list of taints, or the older mapping from each key to `value:Effect`. */
function readTaints(field: Field): readonly Taint[] {
  if (!isJson(field.value)) return field.list(readTaint);
  return readTexts(field).map(([key, text]) => {
    const colon = text.lastIndexOf(':');
    const value = text.slice(0, Math.max(colon, 0));
    const taint = { key, value, effect: text.slice(colon + 1) as Effect };
    field.get(key).report(taintFault(taint));
    return plainTaint(taint);
  });
}

/** The devices that the group's tags promise to the cluster autoscaler. */
function readTaggedResources(tags: Field): Record<string, string> {
  const amounts = readTexts(tags)
    .filter(([key, text]) => key.startsWith(RESOURCE_TAG) && parseQuantity(text) !== undefined)
    .map(([key, text]) => [key.slice(RESOURCE_TAG.length), text]);
  return Object.fromEntries(amounts);
}

/** eksctl takes a bare number or `true` where it wants a string. */
function readTexts(mapping: Field): [key: string, text: string][] {
  return mapping.keys().map((key) => {
    const field = mapping.get(key);
    const isBare = typeof field.value === 'number' || typeof field.value === 'boolean';
    return [key, isBare ? String(field.value) : (field.string() ?? '')];
  });
}

function readRequiredName(parent: Field): string {
  const name = parent.get('name').string();
  if (!name) parent.report({ message: 'has no name', fix: 'give it one' });
  return name ?? '';
}

function checkSpelling(parent: Field, known: readonly string[]): void {
  for (const key of parent.keys().filter((each) => !known.includes(each))) {
    const meant = known.find((each) => isTypo(key, each));
    if (!meant) continue;
    parent
      .get(key)
      .report({ message: 'is not a field of eksctl', fix: `spell it ${quote(meant)}` });
  }
}

function oneOf(key: string, values: readonly string[]): Requirement[] {
  return values.length > 0 ? [{ key, operator: 'In', values: [...values] }] : [];
}
