import { Node } from '../../model/host';
import { keyFault, valueFault } from '../../model/names';
import { Fault, refuse, UserError } from '../../model/problem';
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

const OVERWRITE = 'add --overwrite to replace it';

/** Reads `k=v:Effect`, `k:Effect`, `k=v:Effect-`, `k:Effect-` and `k-`. */
export function taintEdit(specs: readonly string[], overwrite: boolean): Edit {
  const added = specs.filter((spec) => !spec.endsWith('-')).map((spec) => taintOf(spec, spec));
  const removed = specs.filter((spec) => spec.endsWith('-')).map(removalOf);
  added.forEach((taint, index) => {
    const slot = taintSlot(taint);
    if (added.slice(0, index).some((earlier) => taintSlot(earlier) === slot)) {
      refuse(slot, {
        message: 'is given twice, and a node holds one taint for each key and effect',
        fix: 'keep one of them',
      });
    }
    if (removed.some((removal) => removal.matches(taint))) {
      refuse(slot, {
        message: 'is both added and removed',
        fix: 'to change its value, give only the new taint and --overwrite',
      });
    }
  });

  return {
    specs: [...added.map(formatTaint), ...removed.map(({ name }) => `${name}-`)],
    apply(node) {
      const replaced = node.taints.filter((taint) =>
        added.some((other) => taintSlot(other) === taintSlot(taint)),
      );
      if (replaced.length > 0 && !overwrite) {
        return { message: `already has the taint ${formatTaint(replaced[0])}`, fix: OVERWRITE };
      }
      let taints = [...added, ...node.taints.filter((taint) => !replaced.includes(taint))];
      for (const { name, matches } of removed) {
        if (!taints.some(matches)) {
          const has = node.taints.length > 0 ? node.taints.map(formatTaint).join(', ') : 'none';
          return {
            message: `has no taint ${name} to remove (it has ${has})`,
            fix: 'name only the nodes that have it, and remove each taint once',
          };
        }
        taints = taints.filter((taint) => !matches(taint));
      }
      const same =
        taints.length === node.taints.length &&
        taints.every((taint) => node.taints.some((old) => sameTaint(old, taint)));
      return same ? node : { ...node, taints };
    },
  };
}

/** Reads `k=v` and `k-`. */
export function labelEdit(specs: readonly string[], overwrite: boolean): Edit {
  const added = new Map<string, string>();
  for (const spec of specs.filter((text) => text.includes('='))) {
    const [key, value] = [spec.slice(0, spec.indexOf('=')), spec.slice(spec.indexOf('=') + 1)];
    refuse(quote(spec), keyFault('label key', key) ?? valueFault('label value', value));
    added.set(key, value);
  }
  const removed = specs.filter((spec) => !spec.includes('=')).map((spec) => spec.slice(0, -1));
  const both = removed.find((key) => added.has(key));
  if (both) {
    refuse(both, {
      message: 'is both set and removed',
      fix: 'to change its value, give only the new label and --overwrite',
    });
  }

  return {
    // kubectl lets a removal name any key, even one that would read as a flag, but no node has such
    // a label.
    specs: [
      ...[...added].map(([key, value]) => `${key}=${value}`),
      ...removed.filter((key) => !keyFault('', key)).map((key) => `${key}-`),
    ],
    apply(node) {
      const differing = [...added.keys()].filter((key) => node.labels.get(key) !== added.get(key));
      const taken = differing.find((key) => node.labels.has(key));
      if (taken && !overwrite) {
        return {
          message: `already has the label ${taken}=${node.labels.get(taken)}`,
          fix: OVERWRITE,
        };
      }
      if (differing.length === 0 && !removed.some((key) => node.labels.has(key))) return node;
      return {
        ...node,
        labels: new Map([...node.labels, ...added].filter(([key]) => !removed.includes(key))),
      };
    },
  };
}

/** The node lifecycle controller keeps a taint in step with the cordon. */
export function cordonEdit(unschedulable: boolean): Edit {
  return {
    specs: [],
    apply(node) {
      if (node.unschedulable === unschedulable) return node;
      const others = node.taints.filter((taint) => taintSlot(taint) !== taintSlot(CORDON_TAINT));
      return { ...node, unschedulable, taints: unschedulable ? [...others, CORDON_TAINT] : others };
    },
  };
}

function taintOf(text: string, spec: string): Taint {
  const taint = parseTaint(text);
  if ('message' in taint) throw UserError.at(quote(spec), taint);
  return taint;
}

// A removal's value must be valid, and is then ignored.
function removalOf(spec: string): { name: string; matches: (taint: Taint) => boolean } {
  const text = spec.slice(0, -1);
  if (/[=:]/.test(text)) {
    const name = taintSlot(taintOf(text, spec));
    return { name, matches: (taint) => taintSlot(taint) === name };
  }
  refuse(quote(spec), keyFault('taint key', text));
  return { name: text, matches: ({ key }) => key === text };
}
