import { unique } from '../../model/collections';
import { Node } from '../../model/host';
import { UserError } from '../../model/problem';
import { selects } from '../../model/selector';
import { didYouMean } from '../../model/spelling';
import { formatTaint } from '../../model/taint';
import { quote, someOf } from '../../model/text';
import { Toleration, tolerates } from '../../model/toleration';
import { View } from '../../model/view';
import { Label } from '../node-labels';

/**
 * Refuses a filter that matches nothing, whose report would look healthy. `--tolerating` is not
 * one: it may name a taint that no node has yet.
 */
export function refuseUnmatched(view: View, taints: readonly Toleration[]): void {
  requireNamespace(view);
  const nodes = requireNodes(view);
  const what = view.scope.selector.length > 0 ? 'node with those labels' : 'node';
  for (const pattern of taints) requireTaint(pattern, nodes, what);
}

function requireNamespace({ scope, inventory, ownership, live, missing }: View): void {
  const { namespace } = scope;
  const namespaces = unique(ownership.workloads.map((workload) => workload.namespace));
  if (namespace === undefined || namespaces.includes(namespace)) return;

  const hint = inventory.namespaces.has(namespace) ? '' : didYouMean(namespace, namespaces);
  const unread = live ? missing.map(({ resource }) => resource) : [];
  throw UserError.at('-n', {
    message: `nothing matched: no workload was seen in the namespace ${quote(namespace)}${hint}`,
    fix:
      unread.length > 0
        ? `check the name, or ask for the role in docs/rbac.yaml: could not read ${someOf(unread)}`
        : 'check the name, or leave -n out for every namespace',
  });
}

/** Returns the nodes that `-l` selects. */
function requireNodes({ scope: { selector }, inventory }: View): Node[] {
  const all = [...inventory.nodes.values()];
  const selected = all.filter(({ labels }) => selects(selector, labels));
  if (selected.length > 0) return selected;

  const known = all.flatMap(({ labels }) => [...labels]);
  const hints = selector.map(({ key, values }) => spellingHint(key, values?.[0], known));
  throw UserError.at('-l', {
    message: `nothing matched: no node has those labels${hints.find(Boolean) ?? ''}`,
    fix: 'compare it with "kubectl get nodes --show-labels"',
  });
}

function requireTaint(pattern: Toleration, nodes: readonly Node[], what: string): void {
  const taints = nodes.flatMap((node) => node.taints);
  if (taints.some((taint) => tolerates(pattern, taint))) return;

  const known = taints.map(({ key, value }): Label => [key, value ?? '']);
  const hint = spellingHint(pattern.key ?? '', pattern.value, known);
  const present = unique(taints.map(formatTaint)).sort();
  throw UserError.at('--taint', {
    message: `nothing matched: no ${what} has the taint ${quote(formatPattern(pattern))}${hint}`,
    fix:
      present.length > 0
        ? `name one that is there: ${someOf(present)}`
        : `leave --taint out, as no ${what} has any`,
  });
}

/** As it was given to `--taint`. */
function formatPattern({ key = '', value, effect }: Toleration): string {
  const valuePart = value === undefined ? '' : `=${value}`;
  const effectPart = effect === undefined ? '' : `:${effect}`;
  return `${key}${valuePart}${effectPart}`;
}

/** Suggests a key, or where the key exists, one of its values. */
function spellingHint(key: string, value: string | undefined, known: readonly Label[]): string {
  const keys = unique(known.map(([knownKey]) => knownKey));
  if (!keys.includes(key)) return didYouMean(key, keys);
  const withKey = known.filter(([knownKey]) => knownKey === key);
  const values = unique(withKey.map(([, knownValue]) => knownValue));
  return value === undefined || values.includes(value) ? '' : didYouMean(value, values);
}
