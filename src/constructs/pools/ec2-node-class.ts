import { Construct } from 'constructs';
import { Ec2NodeClassProps } from './ec2-node-class-props';
import { emitObjects } from './generated-object';
import { INodeClass } from './karpenter-props';
import { isJson, Json } from '../../model/json';
import { isDnsSubdomain } from '../../model/names';
import { Fault, refuse } from '../../model/problem';
import { list, quote } from '../../model/text';
import { isToken, unlessToken } from '../../model/tokens';
import { dataFaults } from '../../provisioners/json-data';
import { guardFaults, merge } from '../../provisioners/overrides';
import {
  checkOptions,
  gibibytesOf,
  listFrom,
  optional,
  OptionKinds,
  wholeNumberFault,
} from '../arguments';
import { ClusterRecord, clusterRecord, NODE_CLASS, pathOf } from '../records';

const OPTIONS: OptionKinds<Ec2NodeClassProps> = {
  cluster: 'value',
  amiAlias: 'value',
  name: 'value',
  clusterName: 'value',
  role: 'value',
  instanceProfile: 'value',
  subnetIds: 'value',
  securityGroupIds: 'value',
  diskSize: 'value',
  maxPods: 'value',
  tags: 'value',
  overrides: 'value',
};

const KIND = 'EC2NodeClass';
const AMI_FAMILIES = ['al2', 'al2023', 'bottlerocket', 'windows2019', 'windows2022', 'windows2025'];
const LONGEST_ALIAS = 30;
const RESERVED_TAG =
  /^($|eks:eks-cluster-name$|kubernetes\.io\/cluster|karpenter\.sh\/node(pool|claim)$|karpenter\.k8s\.aws\/ec2nodeclass$)/;
/** The CRD's limit on a size in Gi. */
const LARGEST_DISK_GIB = 59_000;

/** Karpenter's settings for AWS. It emits an `EC2NodeClass`, which the check reads too. */
export class Ec2NodeClass extends Construct implements INodeClass {
  public readonly name: string;

  constructor(scope: Construct, id: string, props: Ec2NodeClassProps) {
    super(scope, id);
    const place = this.node.path;
    checkOptions(place, props, OPTIONS);
    const cluster = clusterRecord(place, props?.cluster);
    this.name = props.name ?? id;
    refuse(
      place,
      nameFault(this, cluster),
      aliasFault(props.amiAlias),
      ...identityFaults(props),
      ...tagFaults(props.tags),
      wholeNumberFault('maxPods', unlessToken(props.maxPods), 1),
      ...dataFaults(props.overrides ?? {}),
    );

    const generated = merge(
      {},
      {
        apiVersion: 'karpenter.k8s.aws/v1',
        kind: KIND,
        metadata: { name: this.name },
        spec: specOf(place, props, props.clusterName ?? cluster.name),
      },
    );
    const manifest = merge(generated, props.overrides ?? {});
    refuse(place, ...guardFaults(generated, manifest, { 'metadata.name': 'name' }));
    if (cluster.emitPools) emitObjects(this, [manifest], [KIND]);
    NODE_CLASS.set(this, { cluster, manifest });
  }
}

function specOf(place: string, props: Ec2NodeClassProps, clusterName: string): Json {
  const { amiAlias, role, instanceProfile, maxPods, tags } = props;
  const selectorTerms = (prop: 'subnetIds' | 'securityGroupIds', prefix: string): Json[] => {
    const ids = listFrom(place, prop, props[prop]);
    refuse(place, ...ids.map((id) => idFault(prop, id, prefix)));
    if (ids.length > 0) return ids.map((id) => ({ id }));
    return [{ tags: { 'karpenter.sh/discovery': clusterName } }];
  };
  const diskGiB = optional(props.diskSize, (size) => gibibytesOf(place, 'diskSize', size));
  refuse(place, wholeNumberFault('diskSize in GiB', diskGiB, 1, LARGEST_DISK_GIB));
  return {
    amiSelectorTerms: [{ alias: amiAlias }],
    role,
    instanceProfile,
    subnetSelectorTerms: selectorTerms('subnetIds', 'subnet'),
    securityGroupSelectorTerms: selectorTerms('securityGroupIds', 'sg'),
    blockDeviceMappings: diskGiB && volumes(amiAlias, diskGiB),
    kubelet: maxPods && { maxPods },
    tags,
  };
}

/** A list replaces all of the image's default volumes. `rootVolume` marks the kubelet's. */
function volumes(amiAlias: string, diskGiB: number): Json[] {
  const volume = (deviceName: string, size: number): Json => ({
    deviceName,
    ebs: { volumeSize: `${size}Gi`, volumeType: 'gp3', encrypted: true },
  });
  if (amiAlias.startsWith('bottlerocket@')) {
    // Bottlerocket keeps its system on a small volume, and the pods' data on a second.
    return [volume('/dev/xvda', 4), { ...volume('/dev/xvdb', diskGiB), rootVolume: true }];
  }
  const device = amiAlias.startsWith('windows') ? '/dev/sda1' : '/dev/xvda';
  return [{ ...volume(device, diskGiB), rootVolume: true }];
}

function nameFault({ name, node }: Ec2NodeClass, cluster: ClusterRecord): Fault | undefined {
  const fix = "set name, which is the construct's id by default";
  if (typeof name !== 'string' || !isDnsSubdomain(name)) {
    return { message: `the node class's name ${quote(name)} is not a lower-case DNS name`, fix };
  }
  const other = node.root.node.findAll().find((construct) => {
    const record = NODE_CLASS.get(construct);
    return record?.cluster === cluster && record.manifest.metadata.name === name;
  });
  return other && { message: `the name ${quote(name)} is taken by ${pathOf(other)}`, fix };
}

function aliasFault(alias: string): Fault | undefined {
  const [, family, version] = /^(\w+)@(\S+)$/.exec(alias) ?? [];
  const isTooLong = !isToken(version) && alias?.length > LONGEST_ALIAS;
  if (!AMI_FAMILIES.includes(family) || isTooLong) {
    return {
      message: `amiAlias is ${quote(alias)}, but must be family@version, of at most ${LONGEST_ALIAS} characters`,
      fix: `write it like 'al2023@latest', with the family ${list(AMI_FAMILIES, 'or')}`,
    };
  }
  if (!family.startsWith('windows') || version === 'latest') return undefined;
  return {
    message: `amiAlias is ${quote(alias)}, but Karpenter cannot pin a Windows image`,
    fix: `use '${family}@latest'`,
  };
}

function* identityFaults(props: Ec2NodeClassProps): Iterable<Fault> {
  if ((props.role === undefined) === (props.instanceProfile === undefined)) {
    yield {
      message: 'needs exactly one of role and instanceProfile',
      fix: "set role to the name of the nodes' IAM role, and leave instanceProfile out",
    };
  }
  for (const prop of ['role', 'instanceProfile', 'clusterName'] as const) {
    const value = props[prop];
    if (value === undefined || (typeof value === 'string' && value.trim() !== '')) continue;
    yield { message: `${prop} is ${quote(value)}`, fix: 'give a name that is not empty' };
  }
}

function idFault(prop: string, id: string, prefix: string): Fault | undefined {
  if (isToken(id) || new RegExp(`^${prefix}-[0-9a-z]+$`).test(id)) return undefined;
  return {
    message: `${prop} holds ${quote(id)}`,
    fix: `give an id like ${prefix}-0123456789abcdef0`,
  };
}

function* tagFaults(tags: Record<string, string> = {}): Iterable<Fault> {
  if (!isJson(tags) || Object.values(tags).some((value) => typeof value !== 'string')) {
    yield { message: `tags is ${quote(tags)}`, fix: "give a map of strings, like { team: 'ml' }" };
    return;
  }
  for (const key of Object.keys(tags).filter((each) => RESERVED_TAG.test(each))) {
    yield { message: `Karpenter refuses the tag ${quote(key)}`, fix: 'remove it' };
  }
}
