import { unique } from '../../model/collections';
import { Node } from '../../model/host';
import { UserError } from '../../model/problem';
import { selects } from '../../model/selector';
import { didYouMean } from '../../model/spelling';
import { formatTaint } from '../../model/taint';
import { quote, someOf } from '../../model/text';
import { Toleration, tolerates } from '../../model/toleration';
import { View } from '../../model/view';

/**
 * Refuses a filter that matches nothing, whose report would look healthy. `--tolerating` is not
 * one: it may name a taint that no node has yet.
 */
export function refuseUnmatched(view: View, taints: readonly Toleration[]): void {
  const {
    scope: { namespace, selector },
    inventory,
    ownership,
    missing,
  } = view;
  const namespaces = unique(ownership.workloads.map((workload) => workload.namespace));
  if (namespace !== undefined && !namespaces.includes(namespace)) {
    const hint = inventory.namespaces.has(namespace) ? '' : didYouMean(namespace, namespaces);
    throw UserError.at('-n', {
      message: `nothing matched: no workload was seen in the namespace ${quote(namespace)}${hint}`,
      fix:
        view.live && missing.length > 0
          ? `check the name, or ask for the role in docs/rbac.yaml: could not read ${someOf(missing.map(({ resource }) => resource))}`
          : 'check the name, or leave -n out for every namespace',
    });
  }
  const all = [...inventory.nodes.values()];
  const nodes = all.filter(({ labels }) => selects(selector, labels));
  if (nodes.length === 0) {
    const hints = selector.map(({ key, values }) =>
      nearMiss(
        key,
        values?.[0],
        all.flatMap(({ labels }) => [...labels]),
      ),
    );
    throw UserError.at('-l', {
      message: `nothing matched: no node has those labels${hints.find(Boolean) ?? ''}`,
      fix: 'compare it with "kubectl get nodes --show-labels"',
    });
  }
  for (const pattern of taints) {
    requireTaint(pattern, nodes, selector.length > 0 ? 'node with those labels' : 'node');
  }
}

function requireTaint(pattern: Toleration, nodes: readonly Node[], what: string): void {
  const held = nodes.flatMap(({ taints }) => taints);
  if (held.some((taint) => tolerates(pattern, taint))) return;
  const { key = '', value, effect } = pattern;
  const text = `${key}${value === undefined ? '' : `=${value}`}${effect === undefined ? '' : `:${effect}`}`;
  throw UserError.at('--taint', {
    message: `nothing matched: no ${what} has the taint ${quote(text)}${nearMiss(
      key,
      value,
      held.map((taint) => [taint.key, taint.value ?? '']),
    )}`,
    fix:
      held.length > 0
        ? `name one that is there: ${someOf(unique(held.map(formatTaint)).sort())}`
        : `leave --taint out, as no ${what} has any`,
  });
}

/** Suggests a key, or where the key exists, one of its values. */
function nearMiss(
  key: string,
  value: string | undefined,
  known: readonly (readonly [string, string])[],
): string {
  const values = unique(known.filter((pair) => pair[0] === key).map((pair) => pair[1]));
  if (values.length === 0) return didYouMean(key, unique(known.map((pair) => pair[0])));
  return value === undefined || values.includes(value) ? '' : didYouMean(value, values);
}
