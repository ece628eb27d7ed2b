import { AKS_KARPENTER, AUTO_MODE, Flavour } from './karpenter-flavours';
import {
  CAPACITY_LABEL,
  gpuMaker,
  requirementFaults,
  reservedDomainOf,
} from './karpenter-requirements';
import { Fact, label, PoolOrigin } from './known-facts';
import { KUBELET_OWN_LABELS, reservedLabel } from './kubelet';
import { machineFaults } from './machines';
import { nameFaults, NameRule } from './naming';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { KARPENTER_POOL_LABEL } from '../../model/well-known';
import { CapacityType, OperatingSystem, PoolSpec } from '../pool-spec';
import { capacityTypesOf, hasGpus } from '../settings';

const MOST_LABELS = 100;
const NAME_RULE: NameRule = {
  pattern: /^(?=.{1,63}$)[a-z0-9]+((-+|\.)[a-z0-9]+)*$/,
  allowed: 'at most 63 lower-case letters, digits, "-" or "."',
};

/** A pool made elsewhere, with no name given, may be a managed pool beside Karpenter. */
export function* karpenterFacts(
  flavour: Flavour,
  pool: PoolSpec,
  { emitted, named }: PoolOrigin,
): Iterable<Fact> {
  if (!emitted && !named) return;
  yield label(KARPENTER_POOL_LABEL, pool.platformName);
  const [capacityType, ...others] = capacityTypesOf(pool);
  if ((emitted || pool.spot) && others.length === 0) yield label(CAPACITY_LABEL, capacityType);
  if (emitted) yield* flavour.facts;
}

/** The labels to ask for. A pool may be selected by the one that Karpenter gives its nodes. */
export function templateLabels({ labels, platformName }: PoolSpec): Record<string, string> {
  const isKarpenters = ([key, value]: [string, string]): boolean =>
    key === KARPENTER_POOL_LABEL && value === platformName;
  return Object.fromEntries(Object.entries(labels).filter((entry) => !isKarpenters(entry)));
}

export function* karpenterFaults(
  flavour: Flavour,
  pool: PoolSpec,
  allowKubernetesLabels: boolean,
): Iterable<Fault> {
  const { name } = flavour;
  yield* nameFaults(name, pool, NAME_RULE);
  if (flavour.takenNames.includes(pool.platformName)) {
    yield {
      message: `${name} has a pool of its own named ${quote(pool.platformName)}`,
      fix: 'set platformName to another name',
    };
  }
  yield* machineFaults(flavour.cloud, pool);
  yield* labelFaults(flavour, Object.keys(templateLabels(pool)), allowKubernetesLabels);
  yield* requirementFaults(flavour, pool);
  if (flavour === AKS_KARPENTER && pool.capacityTypes?.includes(CapacityType.RESERVED)) {
    yield {
      message: `${name} has no reserved capacity type`,
      fix: 'remove CapacityType.RESERVED from capacityTypes',
    };
  }
  if (flavour === AUTO_MODE && pool.os === OperatingSystem.WINDOWS) {
    yield {
      message: `${name} has no Windows nodes`,
      fix: 'give this pool another provisioner, such as Provisioner.eksctl()',
    };
  }
  const namesMachines = pool.instanceTypes.length > 0 || pool.instanceFamilies !== undefined;
  if (hasGpus(pool) && !gpuMaker(pool) && !namesMachines) {
    yield {
      message: `${name} cannot tell which instance types offer ${pool.gpuResource}`,
      fix: 'set instanceTypes',
    };
  }
  if (pool.gpuType?.startsWith('nvidia-')) {
    yield {
      message:
        `the gpuType ${quote(pool.gpuType)} is in GKE's spelling, ` +
        `which no instance type of ${flavour.cloud.name} has`,
      fix: `give the value of the label ${flavour.gpuLabelPrefix}name, or leave gpuType out`,
    };
  }
}

function* labelFaults(
  flavour: Flavour,
  keys: string[],
  allowKubernetesLabels: boolean,
): Iterable<Fault> {
  if (keys.length > MOST_LABELS) {
    yield {
      message: `${flavour.name} takes at most ${MOST_LABELS} labels, but ${keys.length} are given`,
      fix: 'use fewer labels',
    };
  }
  for (const key of keys) {
    if (flavour.allowedLabels.includes(key)) continue;
    const domain = reservedDomainOf(flavour, key);
    if (domain) {
      yield reservedLabel(key, `${flavour.name} sets the labels under ${domain} itself`);
    } else if (flavour.reservedKeys.includes(key)) {
      yield reservedLabel(key, `${flavour.name} sets it itself`);
    } else if (!allowKubernetesLabels && isRefusedByOldKarpenter(key)) {
      yield oldKarpenterFault(key);
    }
  }
}

function oldKarpenterFault(key: string): Fault {
  const rule = 'before 1.9 Karpenter refuses most labels under kubernetes.io and k8s.io';
  const { message, fix } = reservedLabel(key, rule);
  return {
    message,
    fix: `${fix}, or on a later Karpenter set the provisioner's allowKubernetesLabels`,
  };
}

function isRefusedByOldKarpenter(key: string): boolean {
  const prefix = key.split('/')[0];
  if (/(node|node-restriction)\.kubernetes\.io$|kops\.k8s\.io$/.test(prefix)) return false;
  return /(kubernetes|k8s)\.io$/.test(prefix) && !KUBELET_OWN_LABELS.has(key);
}
