import { Host, isOpenLabel } from '../model/host';
import { isInDomain, isKey, isLabelValue } from '../model/names';
import { groupNodes } from '../model/node-groups';
import { View } from '../model/view';

export type Label = readonly [key: string, value: string];

/** AKS sets these, with no prefix to tell by. */
const AKS_KEYS = ['storageprofile', 'storagetier', 'accelerator'];
const PLATFORM_DOMAINS = ['kubernetes.io', 'digitalocean.com'];
const PEOPLES_DOMAINS = ['node-role.kubernetes.io', 'node-restriction.kubernetes.io'];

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
  const perNode = new Set<string>();
  for (const { hosts } of groupNodes(inventory.nodes.values(), [])) {
    for (const key of hosts.length > 1 ? hosts[0].labels.keys() : []) {
      if (
        hosts.every(({ labels }) => labels.has(key)) &&
        new Set(hosts.map(({ labels }) => labels.get(key))).size === hosts.length
      ) {
        perNode.add(key);
      }
    }
  }
  return ([key, value]) =>
    isChosenKey(key) &&
    !perNode.has(key) &&
    !inventory.nodes.has(value) &&
    isKey(key) &&
    isLabelValue(value);
}

function isChosenKey(key: string): boolean {
  const isIn = (domains: readonly string[]): boolean =>
    domains.some((domain) => isInDomain(key, domain));
  return (
    isIn(PEOPLES_DOMAINS) || !(isOpenLabel(key) || isIn(PLATFORM_DOMAINS) || AKS_KEYS.includes(key))
  );
}
