import { Change } from './change';
import { Target } from './types';
import { compareText, unique } from '../../model/collections';
import { Node } from '../../model/host';
import { isDnsSubdomain } from '../../model/names';
import { Fault, UserError } from '../../model/problem';
import { selects } from '../../model/selector';
import { didYouMean } from '../../model/spelling';
import { count, quote } from '../../model/text';

/** The nodes that a change names, in kubectl's order, each with the change made. */
export function targetsOf(change: Change, nodes: ReadonlyMap<string, Node>): Target[] {
  const { selector, edit } = change;
  const chosen = selector
    ? [...nodes.values()]
        .filter((node) => selects(selector, node.labels))
        .sort((a, b) => compareText(a.name, b.name))
    : unique(change.names).map((name) => named(name, nodes));

  const targets: Target[] = [];
  const refused: [Node, Fault][] = [];
  for (const before of chosen) {
    // In a printed command, such a name could read as a flag or a taint.
    if (!isDnsSubdomain(before.name)) {
      throw UserError.at(`node ${quote(before.name)}`, {
        message: 'has a name that no cluster accepts',
        fix: 'correct it in the input',
      });
    }
    const after = edit.apply(before);
    // kubectl changes a node once for each time that it is named.
    const twice =
      !selector && change.names.indexOf(before.name) < change.names.lastIndexOf(before.name);
    if ('message' in after) {
      refused.push([before, after]);
    } else if (twice && 'message' in edit.apply(after)) {
      refused.push([before, { message: 'is named twice', fix: 'name it once' }]);
    } else {
      targets.push({ before, after });
    }
  }
  if (refused.length === 0) return targets;

  const [[node, { message, fix }]] = refused;
  const more =
    refused.length > 1 ? `; kubectl would refuse ${count(refused.length, 'node')} in all` : '';
  const rest = targets.length > 0 ? `; it could still change the other ${targets.length}` : '';
  throw UserError.at(`node ${node.name}`, { message: `${message}${more}${rest}`, fix });
}

function named(name: string, nodes: ReadonlyMap<string, Node>): Node {
  const node = nodes.get(name);
  if (node) return node;
  const fix = /^(no|nodes?)$/.test(name)
    ? `leave out ${quote(name)} here, and give only names`
    : 'use a name that "kubectl get nodes" prints';
  throw UserError.at(`node ${quote(name)}`, {
    message: `was not found${didYouMean(name, nodes.keys())}`,
    fix,
  });
}
