import { classNamedBy, DeviceSupply } from './devices';
import { LaunchFacts } from './launch-facts';
import { MachineSet } from './machine';
import { isInDomain } from './names';
import { Source } from './problem';
import { isGpuResource, Resources } from './resources';
import { Labels, Selector } from './selector';
import { AttachLimits } from './storage';
import { Taint } from './taint';
import {
  CONTROL_PLANE_KEYS,
  LABEL,
  LABEL_ALIASES,
  SERVERLESS_LABELS,
  TAINT_KEY,
} from './well-known';

/** A place where a pod may run: a real node, or any node of a declared pool. */
export interface Host {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  readonly allocatable: Resources;
  /** From its CSINode, if that was seen. */
  readonly attachLimits?: AttachLimits;
  /** The resources that DRA serves here, in place of a device plugin. */
  readonly deviceSupplies?: ReadonlyMap<string, DeviceSupply>;
  /** Absent for a pool, and for a node that does not report them. */
  readonly declaredFeatures?: readonly string[];
  /** Present for a pool, whose nodes do not exist yet. */
  readonly open?: OpenFacts;
}

/** What is known of the facts that a pool leaves open. */
export interface OpenFacts {
  /**
   * Holds on every node. `In` lists values that the pool offers, so a pod may ask for any one of
   * them.
   */
  readonly requirements: Selector;
  /** The names of all its nodes, where they are known. */
  readonly nodeNames?: readonly string[];
  /** Its nodes may have extended resources that `allocatable` does not list. */
  readonly anyResource: boolean;
  /** The key that each alias stands for. Absent for those that the kubelet sets everywhere. */
  readonly aliases?: ReadonlyMap<string, string>;
  /** They give its size, but for the resources that `allocatable` names. */
  readonly machines?: MachineSet;
  /** Present when Karpenter launches its nodes for the pods that wait. */
  readonly launch?: LaunchFacts;
  /** What Karpenter would seem free to choose, but a token will fix. */
  readonly deferred?: readonly string[];
  /** Why it can launch no node at all, as a clause. */
  readonly halt?: string;
}

export interface Node extends Host {
  readonly source?: Source;
  readonly providerId?: string;
  readonly kubeletVersion?: string;
  readonly createdAt?: string;
  /** The status of each condition, by type. */
  readonly conditions: ReadonlyMap<string, string>;
}

/** Domains under which clouds, provisioners and feature discovery label nodes by themselves. */
const OPEN_DOMAINS = [
  'node.kubernetes.io',
  'topology.kubernetes.io',
  'beta.kubernetes.io',
  'k8s.io',
  'x-k8s.io',
  'karpenter.sh',
  'amazonaws.com',
  'k8s.aws',
  'eksctl.io',
  'cloud.google.com',
  'gke.io',
  'azure.com',
  'alibabacloud.com',
  'aliyun.com',
  'aliyun.accelerator',
  'nvidia.com',
  'amd.com',
  'intel.com',
];
const openKeys = new Map<string, boolean>([
  [LABEL.hostname, true],
  ['agentpool', true],
]);

/** Whether a node may have this label although its pool does not declare it. */
export function isOpenLabel(key: string): boolean {
  let open = openKeys.get(key);
  if (open === undefined) {
    // Storage drivers name their zone labels topology.<driver>/zone.
    open = /^topology\..*\//.test(key) || OPEN_DOMAINS.some((domain) => isInDomain(key, domain));
    openKeys.set(key, open);
  }
  return open;
}

/** The names that a node of this host can have. Undefined when a pool does not list them. */
export function nodeNamesOf({ name, open }: Host): readonly string[] | undefined {
  return open ? open.nodeNames : [name];
}

/** The GPU resources that a host offers. A pool that merely allows GPU machines offers none. */
export function gpuResources({ allocatable, open }: Host): string[] {
  // The name of a DeviceClass says nothing certain, and is no key for a taint.
  const named = [...allocatable.keys()].filter((name) => classNamedBy(name) === undefined);
  const declared = named.filter(isGpuResource);
  if (declared.length > 0) return declared.filter((name) => allocatable.get(name)! > 0n);
  const machines = open?.machines;
  const allHaveGpus = machines?.all.every(({ hasGpu, family }) => hasGpu || family === undefined);
  return allHaveGpus ? [...machines!.gpuResources] : [];
}

/** A label's key and all its aliases, the current one first. */
export function twinKeys(key: string, open?: OpenFacts): string[] {
  const aliases = open?.aliases ?? LABEL_ALIASES;
  const current = aliases.get(key) ?? key;
  return [current, ...[...aliases.keys()].filter((alias) => aliases.get(alias) === current)];
}

/** The 36 of `v1.36.2`. NaN, which is neither older nor newer, where a node does not say. */
export function kubeletMinor({ kubeletVersion = '' }: Node): number {
  return Number(/^v?1\.(\d+)/.exec(kubeletVersion)?.[1]);
}

export function isServerless(host: Host): boolean {
  return [...SERVERLESS_LABELS].some(([key, value]) => host.labels.get(key) === value);
}

export function isWindows(host: Host): boolean {
  return host.labels.get(LABEL.os) === 'windows';
}

export function isControlPlane(host: Host): boolean {
  return CONTROL_PLANE_KEYS.some(
    (key) => host.labels.has(key) || host.taints.some((taint) => taint.key === key),
  );
}

/** Whether its kubelet has stopped reporting. */
export function isUnreachable({ conditions }: Node): boolean {
  return conditions.get('Ready') === 'Unknown';
}

/** Whether the control plane removes its Terminating pods by force. */
export function isOutOfService({ conditions, taints }: Node): boolean {
  const isReady = (conditions.get('Ready') ?? 'True') === 'True';
  return !isReady && taints.some(({ key }) => key === TAINT_KEY.outOfService);
}

/** Whether its deleted pods stay Terminating, since no kubelet confirms that they have stopped. */
export function isSilent(node: Node): boolean {
  return isUnreachable(node) && !isOutOfService(node);
}
