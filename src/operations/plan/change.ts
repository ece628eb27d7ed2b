import { cordonEdit, Edit, labelEdit, taintEdit } from './edits';
import { PaceFlags, paceOf } from './pace';
import { Pace, Verb } from './types';
import { ClusterFlags } from '../../model/cluster-flags';
import { parseLabelSelector } from '../../model/label-selector-syntax';
import { UserError } from '../../model/problem';
import { Selector } from '../../model/selector';
import { quote } from '../../model/text';

/** The flags of kubectl that bear on a change, or that the printed commands carry. */
export interface ChangeFlags extends ClusterFlags, PaceFlags {
  readonly all?: boolean;
  readonly selector?: string;
  readonly overwrite?: boolean;
  readonly ignoreDaemonsets?: boolean;
  readonly force?: boolean;
  readonly deleteEmptydirData?: boolean;
  readonly disableEviction?: boolean;
  readonly gracePeriod?: string;
  readonly timeout?: string;
  readonly skipWaitForDeleteTimeout?: string;
  readonly chunkSize?: string;
  readonly fieldManager?: string;
  readonly requestTimeout?: string;
}

/** The nodes that a command asks for. */
interface NodeChoice {
  readonly names: readonly string[];
  /** When present it picks the nodes, and kubectl ignores any names. */
  readonly selector?: Selector;
}

/** A kubectl command, understood. */
export interface Change extends NodeChoice {
  readonly verb: Verb;
  readonly edit: Edit;
  readonly podSelector: Selector;
  /** Present for a rolling upgrade. */
  readonly pace?: Pace;
  readonly flags: ChangeFlags;
}

/** kubectl takes the full name in any case, and the short one in lower case only. */
const NODE_TYPES = [/^nodes?(\.(v1\.)?)?$/i, /^no(\.(v1\.)?)?$/];

/** How kubectl tells a spec, which is a taint or label to add or remove, from a node's name. */
const SPEC_SYNTAX = {
  taint: { pattern: /[=:]|-$/, example: 'dedicated=gpu:NoSchedule' },
  label: { pattern: /^[^=].*=|.-$/s, example: 'team=billing' },
};

const EVERY_NODE: Selector = [];

/**
 * Reads the words after the verb as kubectl does, and refuses what it refuses. Each verb has its
 * own parser in kubectl, which is why they differ in small ways here.
 */
export function parseChange(verb: Verb, words: readonly string[], flags: ChangeFlags): Change {
  const selector = nodeSelectorOf(verb, flags);
  const podSelector = selectorOf('--pod-selector', flags.podSelector ?? '');
  const { all = false, overwrite = false } = flags;
  const common = { verb, flags, podSelector, pace: paceOf(flags) };

  if (verb === 'taint') {
    const { resources, specs } = splitWords(verb, words);
    const nodes = nodesToTaint(resources, all ? EVERY_NODE : selector);
    return { ...common, ...nodes, edit: taintEdit(specs, overwrite) };
  }
  if (verb === 'label') {
    const { resources, specs } = splitWords(verb, words);
    const nodes = nodesToLabel(resources, selector, all);
    return { ...common, ...nodes, edit: labelEdit(specs, overwrite) };
  }
  const nodes = nodesToCordon(verb, words, selector);
  return { ...common, ...nodes, edit: cordonEdit(verb !== 'uncordon') };
}

function nodeSelectorOf(verb: Verb, { all, selector }: ChangeFlags): Selector | undefined {
  if (!selector) return undefined;
  if (all) {
    throw UserError.at('--all', { message: 'cannot be used with -l', fix: 'keep one of them' });
  }
  if (selector.trim() !== '') return selectorOf('-l', selector);
  // Only `kubectl label` takes a blank selector for none.
  if (verb === 'label') return undefined;
  throw UserError.at('-l', { message: 'is blank', fix: 'give a selector, or leave -l out' });
}

/** The words that name nodes come first, and the specs after them. */
function splitWords(
  verb: keyof typeof SPEC_SYNTAX,
  words: readonly string[],
): { resources: string[]; specs: string[] } {
  const { pattern, example } = SPEC_SYNTAX[verb];
  const misuse = (place: string, message: string): UserError =>
    UserError.at(place, { message, fix: `write it like: plan ${verb} nodes NAME ${example}` });

  const firstSpec = words.findIndex((word) => pattern.test(word));
  if (firstSpec < 0) throw misuse(`plan ${verb}`, `names no ${verb} to add or remove`);
  if (firstSpec === 0) {
    throw misuse(`plan ${verb}`, `needs the word "nodes" before ${quote(words[0])}`);
  }

  const specs = words.slice(firstSpec);
  const stray = specs.find((word) => !pattern.test(word));
  if (stray !== undefined) {
    throw misuse(quote(stray), `is not a ${verb}, and nodes must come before the ${verb}s`);
  }
  return { resources: words.slice(0, firstSpec), specs };
}

function nodesToTaint([type, ...names]: readonly string[], selector?: Selector): NodeChoice {
  if (type.includes('/')) {
    throw UserError.at(quote(type), {
      message: 'kubectl taint does not take TYPE/NAME first',
      fix: 'write: nodes NAME',
    });
  }
  requireNodeType(type.toLowerCase());
  if (selector) return { names, selector };
  if (names.length === 0) throw noNodesError('taint');
  return { names: names.map(nodeNameOf) };
}

function nodesToLabel(
  resources: readonly string[],
  selector: Selector | undefined,
  all: boolean,
): NodeChoice {
  const names = namesToLabel(resources);
  if (names.length > 0 && selector) throw namesAndSelectorError();
  if (names.length > 0) return { names };
  if (!selector && !all) throw noNodesError('label');
  return { names, selector: selector ?? EVERY_NODE };
}

/** Reads `nodes a b`, or `node/a node/b`. */
function namesToLabel(resources: readonly string[]): string[] {
  const typed = resources.filter((word) => word.includes('/'));
  if (typed.length === 0) {
    const [type, ...names] = resources;
    requireNodeType(type);
    return names;
  }
  if (typed.length < resources.length) {
    throw UserError.at(quote(typed[0]), {
      message: 'cannot be mixed with words that have no "/"',
      fix: 'write "nodes a b", or "node/a node/b"',
    });
  }
  return typed.map(nodeNameOf);
}

/** For cordon, uncordon and drain. */
function nodesToCordon(verb: Verb, words: readonly string[], selector?: Selector): NodeChoice {
  if (selector && words.length > 0) throw namesAndSelectorError();
  if (!selector && words.length === 0) {
    throw UserError.at(`plan ${verb}`, { message: 'names no node', fix: 'give node names, or -l' });
  }
  return { names: words.map(nodeNameOf), selector };
}

/** Reads `NAME`, or `node/NAME`. */
function nodeNameOf(word: string): string {
  const slash = word.indexOf('/');
  if (slash < 0) return word;
  requireNodeType(word.slice(0, slash));
  return word.slice(slash + 1);
}

function requireNodeType(type: string): void {
  if (NODE_TYPES.some((pattern) => pattern.test(type))) return;
  throw UserError.at(quote(type), {
    message: 'is not node, nodes or no',
    fix: 'plan previews changes to nodes: write "nodes" before their names',
  });
}

function selectorOf(flag: string, text: string): Selector {
  const selector = parseLabelSelector(text);
  if ('message' in selector) throw UserError.at(flag, selector);
  return selector;
}

function noNodesError(verb: Verb): UserError {
  return UserError.at(`plan ${verb}`, {
    message: 'names no node',
    fix: 'give node names, -l or --all',
  });
}

function namesAndSelectorError(): UserError {
  return UserError.at('-l', { message: 'cannot be used with node names', fix: 'keep one of them' });
}
