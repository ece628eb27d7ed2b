import { Change } from './change';
import { Target } from './types';
import { compareText, unique } from '../../model/collections';
import { Node } from '../../model/host';
import { isDnsSubdomain } from '../../model/names';
import { Fault, UserError } from '../../model/problem';
import { selects } from '../../model/selector';
import { didYouMean } from '../../model/spelling';
import { count, quote } from '../../model/text';

/** A node that kubectl would refuse to change. */
interface Refusal {
  readonly node: Node;
  readonly fault: Fault;
}

/** The nodes that a change names, in kubectl's order, each with the change made. */
export function targetsOf(change: Change, nodes: ReadonlyMap<string, Node>): Target[] {
  const targets: Target[] = [];
  const refusals: Refusal[] = [];
  for (const before of chosenNodes(change, nodes)) {
    requireValidName(before);
    const after = applyChange(change, before);
    if ('message' in after) refusals.push({ node: before, fault: after });
    else targets.push({ before, after });
  }
  if (refusals.length > 0) throw refusalError(refusals, targets.length);
  return targets;
}

function chosenNodes({ names, selector }: Change, nodes: ReadonlyMap<string, Node>): Node[] {
  if (!selector) return unique(names).map((name) => nodeNamed(name, nodes));
  const selected = [...nodes.values()].filter((node) => selects(selector, node.labels));
  return selected.sort((a, b) => compareText(a.name, b.name));
}

function nodeNamed(name: string, nodes: ReadonlyMap<string, Node>): Node {
  const node = nodes.get(name);
  if (node) return node;

  const isResourceType = /^(no|nodes?)$/.test(name);
  throw UserError.at(`node ${quote(name)}`, {
    message: `was not found${didYouMean(name, nodes.keys())}`,
    fix: isResourceType
      ? `leave out ${quote(name)} here, and give only names`
      : 'use a name that "kubectl get nodes" prints',
  });
}

/** In a printed command, an invalid name could read as a flag or a taint. */
function requireValidName({ name }: Node): void {
  if (isDnsSubdomain(name)) return;
  throw UserError.at(`node ${quote(name)}`, {
    message: 'has a name that no cluster accepts',
    fix: 'correct it in the input',
  });
}

function applyChange({ edit, names, selector }: Change, node: Node): Node | Fault {
  const after = edit.apply(node);
  if ('message' in after) return after;

  // kubectl changes a node once for each time that it is named.
  const isNamedTwice = !selector && names.indexOf(node.name) < names.lastIndexOf(node.name);
  if (isNamedTwice && 'message' in edit.apply(after)) {
    return { message: 'is named twice', fix: 'name it once' };
  }
  return after;
}

/** Gives the first refusal in full, and counts the other nodes. */
function refusalError(refusals: readonly Refusal[], accepted: number): UserError {
  const { node, fault } = refusals[0];
  const clauses = [fault.message];
  if (refusals.length > 1) {
    clauses.push(`kubectl would refuse ${count(refusals.length, 'node')} in all`);
  }
  if (accepted > 0) clauses.push(`it could still change the other ${accepted}`);
  return UserError.at(`node ${node.name}`, { message: clauses.join('; '), fix: fault.fix });
}
