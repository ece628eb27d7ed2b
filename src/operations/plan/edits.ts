import { Node } from '../../model/host';
import { keyFault, valueFault } from '../../model/names';
import { Fault, refuse, UserError } from '../../model/problem';
import { Labels } from '../../model/selector';
import { formatTaint, parseTaint, sameTaint, Taint, taintSlot } from '../../model/taint';
import { quote } from '../../model/text';
import { CORDON_TAINT } from '../../model/well-known';

/** What a command does to each node that it names. */
export interface Edit {
  /** The words that tell kubectl to do it. */
  readonly specs: readonly string[];
  /** The same node when nothing changes, and a fault when kubectl would refuse this node. */
  apply(node: Node): Node | Fault;
}

interface TaintRemoval {
  /** `key` or `key:Effect`. */
  readonly name: string;
  readonly matches: (taint: Taint) => boolean;
}

interface TaintChanges {
  readonly added: readonly Taint[];
  readonly removed: readonly TaintRemoval[];
  readonly overwrite: boolean;
}

interface LabelChanges {
  readonly added: Labels;
  readonly removed: readonly string[];
  readonly overwrite: boolean;
}

const OVERWRITE = 'add --overwrite to replace it';

/** Reads `k=v:Effect`, `k:Effect`, `k=v:Effect-`, `k:Effect-` and `k-`. */
export function taintEdit(specs: readonly string[], overwrite: boolean): Edit {
  const added = specs.filter((spec) => !spec.endsWith('-')).map((spec) => taintOf(spec, spec));
  const removed = specs.filter((spec) => spec.endsWith('-')).map(removalOf);
  refuseConflicts(added, removed);
  return {
    specs: [...added.map(formatTaint), ...removed.map(({ name }) => `${name}-`)],
    apply: (node) => changeTaints(node, { added, removed, overwrite }),
  };
}

/** @param spec the whole word, for the error */
function taintOf(text: string, spec: string): Taint {
  const taint = parseTaint(text);
  if ('message' in taint) throw UserError.at(quote(spec), taint);
  return taint;
}

function removalOf(spec: string): TaintRemoval {
  const text = spec.slice(0, -1);
  if (/[=:]/.test(text)) {
    // A removal's value must be valid, and is then ignored.
    const name = taintSlot(taintOf(text, spec));
    return { name, matches: (taint) => taintSlot(taint) === name };
  }
  refuse(quote(spec), keyFault('taint key', text));
  return { name: text, matches: ({ key }) => key === text };
}

function refuseConflicts(added: readonly Taint[], removed: readonly TaintRemoval[]): void {
  const seen = new Set<string>();
  for (const taint of added) {
    const slot = taintSlot(taint);
    if (seen.has(slot)) {
      throw UserError.at(slot, {
        message: 'is given twice, and a node holds one taint for each key and effect',
        fix: 'keep one of them',
      });
    }
    if (removed.some((removal) => removal.matches(taint))) {
      throw UserError.at(slot, {
        message: 'is both added and removed',
        fix: 'to change its value, give only the new taint and --overwrite',
      });
    }
    seen.add(slot);
  }
}

function changeTaints(node: Node, { added, removed, overwrite }: TaintChanges): Node | Fault {
  const addedSlots = added.map(taintSlot);
  const replaced = node.taints.filter((taint) => addedSlots.includes(taintSlot(taint)));
  if (replaced.length > 0 && !overwrite) {
    return { message: `already has the taint ${formatTaint(replaced[0])}`, fix: OVERWRITE };
  }

  // kubectl puts the new taints first.
  let taints = [...added, ...node.taints.filter((taint) => !replaced.includes(taint))];
  for (const { name, matches } of removed) {
    if (!taints.some(matches)) return missingTaintFault(node, name);
    taints = taints.filter((taint) => !matches(taint));
  }
  return hasExactly(node, taints) ? node : { ...node, taints };
}

function missingTaintFault({ taints }: Node, name: string): Fault {
  const present = taints.length > 0 ? taints.map(formatTaint).join(', ') : 'none';
  return {
    message: `has no taint ${name} to remove (it has ${present})`,
    fix: 'name only the nodes that have it, and remove each taint once',
  };
}

/** In any order. */
function hasExactly(node: Node, taints: readonly Taint[]): boolean {
  const isOnNode = (taint: Taint): boolean => node.taints.some((own) => sameTaint(own, taint));
  return taints.length === node.taints.length && taints.every(isOnNode);
}

/** Reads `k=v` and `k-`. */
export function labelEdit(specs: readonly string[], overwrite: boolean): Edit {
  const added = new Map(specs.filter((spec) => spec.includes('=')).map(labelOf));
  const removed = specs.filter((spec) => !spec.includes('=')).map((spec) => spec.slice(0, -1));
  const conflict = removed.find((key) => added.has(key));
  if (conflict) {
    throw UserError.at(conflict, {
      message: 'is both set and removed',
      fix: 'to change its value, give only the new label and --overwrite',
    });
  }

  const additions = [...added].map(([key, value]) => `${key}=${value}`);
  // kubectl lets a removal name any key, even one that would read as a flag, but no node has such
  // a label.
  const removals = removed.filter((key) => !keyFault('label key', key)).map((key) => `${key}-`);
  return {
    specs: [...additions, ...removals],
    apply: (node) => changeLabels(node, { added, removed, overwrite }),
  };
}

function labelOf(spec: string): [key: string, value: string] {
  const equals = spec.indexOf('=');
  const key = spec.slice(0, equals);
  const value = spec.slice(equals + 1);
  refuse(quote(spec), keyFault('label key', key) ?? valueFault('label value', value));
  return [key, value];
}

function changeLabels(node: Node, { added, removed, overwrite }: LabelChanges): Node | Fault {
  const isOnNode = (key: string): boolean => node.labels.has(key);
  const differing = [...added.keys()].filter((key) => node.labels.get(key) !== added.get(key));
  const replaced = differing.find(isOnNode);
  if (replaced && !overwrite) {
    const label = `${replaced}=${node.labels.get(replaced)}`;
    return { message: `already has the label ${label}`, fix: OVERWRITE };
  }
  if (differing.length === 0 && !removed.some(isOnNode)) return node;

  const labels = new Map([...node.labels, ...added]);
  for (const key of removed) labels.delete(key);
  return { ...node, labels };
}

/** The node lifecycle controller keeps a taint in step with the cordon. */
export function cordonEdit(unschedulable: boolean): Edit {
  return {
    specs: [],
    apply(node) {
      if (node.unschedulable === unschedulable) return node;
      const taints = node.taints.filter((taint) => taintSlot(taint) !== taintSlot(CORDON_TAINT));
      if (unschedulable) taints.push(CORDON_TAINT);
      return { ...node, unschedulable, taints };
    },
  };
}
