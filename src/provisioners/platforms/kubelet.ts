import { isInDomain } from '../../model/names';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { LABEL, LABEL_ALIASES } from '../../model/well-known';

/** The labels that the kubelet knows by name. */
export const KUBELET_OWN_LABELS: ReadonlySet<string> = new Set([
  ...Object.values(LABEL),
  ...LABEL_ALIASES.keys(),
  'failure-domain.beta.kubernetes.io/region',
]);
const KUBELET_DOMAINS = ['node.kubernetes.io', 'kubelet.kubernetes.io'];
const KUBELET_RULE =
  'the kubelet does not start with a label under kubernetes.io or k8s.io, ' +
  'but for node.kubernetes.io, kubelet.kubernetes.io and its own';

function isKubernetesLabel(key: string): boolean {
  return isInDomain(key, 'kubernetes.io') || isInDomain(key, 'k8s.io');
}

/** Whether the kubelet starts with this key in `--node-labels`. */
export function kubeletMaySet(key: string): boolean {
  if (!isKubernetesLabel(key) || KUBELET_OWN_LABELS.has(key)) return true;
  return KUBELET_DOMAINS.some((domain) => isInDomain(key, domain));
}

export function kubeletLabelFaults(keys: string[]): Fault[] {
  return keys.filter((key) => !kubeletMaySet(key)).map((key) => reservedLabel(key, KUBELET_RULE));
}

export function reservedLabel(key: string, rule: string): Fault {
  return {
    message: `the label ${quote(key)} is reserved: ${rule}`,
    fix: `use a key of your own, such as "example.com/${key.split('/').pop()}"`,
  };
}
