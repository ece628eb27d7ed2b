import { Host, isOpenLabel } from '../model/host';
import { isInDomain, isKey, isLabelValue } from '../model/names';
import { groupNodes } from '../model/node-groups';
import { View } from '../model/view';

export type Label = readonly [key: string, value: string];

/** AKS sets these, with no prefix to tell by. */
const AKS_KEYS = ['storageprofile', 'storagetier', 'accelerator'];
const PLATFORM_DOMAINS = ['kubernetes.io', 'digitalocean.com'];
/** Within a platform's domain, but set aside for people to use. */
const USER_DOMAINS = ['node-role.kubernetes.io', 'node-restriction.kubernetes.io'];

/** The labels that all these nodes have, with one value. */
export function commonLabels([first, ...others]: readonly Host[]): Label[] {
  return [...first.labels].filter(([key, value]) =>
    others.every(({ labels }) => labels.get(key) === value),
  );
}

/**
 * Returns the test for a label that a pool would declare: one that people chose, and not for a
 * single node. `import` writes those that `audit` expects.
 */
export function poolLabelTest({ inventory }: View): (label: Label) => boolean {
  const groups = groupNodes(inventory.nodes.values(), []);
  const perNodeKeys = new Set(groups.flatMap(({ hosts }) => keysUniqueToEach(hosts)));
  return ([key, value]) => {
    const isPerNode = perNodeKeys.has(key) || inventory.nodes.has(value);
    return isChosenByPeople(key) && !isPerNode && isKey(key) && isLabelValue(value);
  };
}

/** The keys for which each of several nodes has a value of its own, such as a serial number. */
function keysUniqueToEach(hosts: readonly Host[]): string[] {
  if (hosts.length < 2) return [];
  return [...hosts[0].labels.keys()].filter((key) => {
    const values = new Set(hosts.map(({ labels }) => labels.get(key)));
    return values.size === hosts.length && !values.has(undefined);
  });
}

function isChosenByPeople(key: string): boolean {
  if (USER_DOMAINS.some((domain) => isInDomain(key, domain))) return true;
  if (PLATFORM_DOMAINS.some((domain) => isInDomain(key, domain))) return false;
  return !isOpenLabel(key) && !AKS_KEYS.includes(key);
}
