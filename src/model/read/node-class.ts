// A value that we cannot read leaves its fact unknown, and is no problem: these objects gain new
// forms with each release of Karpenter.

import { Field } from './field';
import { readName } from './metadata';
import { NodeClass, NodeClassSettings } from '../karpenter';
import { KubeletSettings } from '../kubelet';
import { ONE, parseQuantity } from '../quantity';

const GIBIBYTE = 2 ** 30;

/** The device that holds ephemeral storage, and its default size, for each of AWS's images. */
const IMAGES = {
  linux: { device: '/dev/xvda', diskGiB: 20 },
  bottlerocket: { device: '/dev/xvdb', diskGiB: 20 },
  windows: { device: '/dev/sda1', diskGiB: 50 },
};
const AUTO_MODE_DISK_GIB = 80;
const AKS_DISK_GIB = 128;

const READERS: Readonly<Record<string, (spec: Field) => NodeClassSettings>> = {
  EC2NodeClass: readEc2Settings,
  NodeClass: readAutoModeSettings,
  AKSNodeClass: readAksSettings,
};

export function readNodeClass(root: Field): NodeClass {
  const kind = root.get('kind').string()!;
  const spec = Field.root(root.get('spec').value, []);
  return { kind, name: readName(root.get('metadata')), settings: READERS[kind](spec) };
}

function readEc2Settings(spec: Field): NodeClassSettings {
  const os = readImage(spec);
  const kubelet = spec.get('kubelet');
  const maxPods = kubelet.get('maxPods');
  const scriptSetsPods = /max-?pods/i.test(spec.get('userData').string() ?? '');
  const isDefault = !maxPods.isSet && !scriptSetsPods && os !== undefined;
  return {
    os,
    diskGiB: readEc2Disk(spec.get('blockDeviceMappings').items(), os),
    usesLocalDisks: spec.get('instanceStorePolicy').string() === 'RAID0',
    maxPods: isDefault ? 'default' : maxPods.integer(),
    ...readKubeletSettings(kubelet),
  };
}

export function readKubeletSettings(kubelet: Field): KubeletSettings {
  return {
    podsPerCore: kubelet.get('podsPerCore').integer(),
    kubeReserved: kubelet.get('kubeReserved').resources(),
    systemReserved: kubelet.get('systemReserved').resources(),
    evictionHard: Object.fromEntries(kubelet.get('evictionHard').labels()),
  };
}

/** Undefined for a custom image. */
function readImage(spec: Field): NodeClassSettings['os'] {
  const alias = spec.at(['amiSelectorTerms', 0, 'alias']).string();
  const family = (spec.get('amiFamily').string() ?? alias ?? '').toLowerCase();
  if (family.startsWith('al2')) return 'linux';
  return (['bottlerocket', 'windows'] as const).find((os) => family.startsWith(os));
}

function readEc2Disk(mappings: readonly Field[], os: NodeClassSettings['os']): number | undefined {
  const image = os && IMAGES[os];
  const isImages = (mapping: Field): boolean =>
    mapping.get('deviceName').string() === image?.device;
  const marked = mappings.find((mapping) => mapping.get('rootVolume').boolean());
  // Of a custom image's volumes, Karpenter takes the last.
  const mapping = marked ?? (image ? mappings.find(isImages) : mappings.at(-1));
  return mapping ? gibibytesOf(mapping.get('ebs').get('volumeSize').value) : image?.diskGiB;
}

function readAutoModeSettings(spec: Field): NodeClassSettings {
  const size = spec.get('ephemeralStorage').get('size');
  return { os: 'bottlerocket', diskGiB: size.isSet ? gibibytesOf(size.value) : AUTO_MODE_DISK_GIB };
}

function readAksSettings(spec: Field): NodeClassSettings {
  const size = spec.get('osDiskSizeGB');
  const isWindows = /^windows/i.test(spec.get('imageFamily').string() ?? '');
  return {
    os: isWindows ? 'windows' : 'linux',
    diskGiB: size.isSet ? size.integer() : AKS_DISK_GIB,
    maxPods: spec.get('maxPods').integer(),
  };
}

/** Undefined for what is no quantity. */
export function gibibytesOf(quantity: unknown): number | undefined {
  const amount = parseQuantity(quantity);
  return amount === undefined ? undefined : Number(amount / ONE) / GIBIBYTE;
}
