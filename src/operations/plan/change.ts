import { cordonEdit, Edit, labelEdit, taintEdit } from './edits';
import { Verb } from './types';
import { parseLabelSelector } from '../../model/label-selector-syntax';
import { UserError } from '../../model/problem';
import { Selector } from '../../model/selector';
import { quote } from '../../model/text';

/** The flags of kubectl that bear on a change, or that the printed commands carry. */
export interface ChangeFlags {
  readonly all?: boolean;
  readonly selector?: string;
  readonly overwrite?: boolean;
  readonly ignoreDaemonsets?: boolean;
  readonly force?: boolean;
  readonly deleteEmptydirData?: boolean;
  readonly disableEviction?: boolean;
  readonly podSelector?: string;
  readonly gracePeriod?: string;
  readonly timeout?: string;
  readonly skipWaitForDeleteTimeout?: string;
  readonly chunkSize?: string;
  readonly fieldManager?: string;
  readonly requestTimeout?: string;
  readonly context?: string;
  readonly kubeconfig?: string;
}

interface Choice {
  readonly names: readonly string[];
  /** When present it picks the nodes, and kubectl ignores any names. */
  readonly selector?: Selector;
}

/** A kubectl command, understood. */
export interface Change extends Choice {
  readonly verb: Verb;
  readonly edit: Edit;
  readonly podSelector: Selector;
  readonly flags: ChangeFlags;
}

/** kubectl takes the full name in any case, and the short one in lower case only. */
const NODE_TYPES = [/^nodes?(\.(v1\.)?)?$/i, /^no(\.(v1\.)?)?$/];

/** Reads the words after the verb as kubectl does, and refuses what it refuses. */
export function parseChange(verb: Verb, words: readonly string[], flags: ChangeFlags): Change {
  if (flags.all && flags.selector) {
    throw UserError.at('--all', { message: 'cannot be used with -l', fix: 'keep one of them' });
  }
  const selector = flags.selector?.trim() ? selectorOf('-l', flags.selector) : undefined;
  if (flags.selector && !selector && verb !== 'label') {
    throw UserError.at('-l', { message: 'is blank', fix: 'give a selector, or leave -l out' });
  }
  const common = {
    verb,
    flags,
    podSelector: selectorOf('--pod-selector', flags.podSelector ?? ''),
  };

  if (verb === 'taint') {
    const [resources, specs] = split(verb, words, /[=:]|-$/, 'dedicated=gpu:NoSchedule');
    return {
      ...common,
      ...taintChoice(resources, flags.all ? [] : selector),
      edit: taintEdit(specs, flags.overwrite === true),
    };
  }
  if (verb === 'label') {
    const [resources, specs] = split(verb, words, /^[^=].*=|.-$/s, 'team=billing');
    return {
      ...common,
      ...labelChoice(resources, selector, flags.all === true),
      edit: labelEdit(specs, flags.overwrite === true),
    };
  }
  if (selector && words.length > 0) throw namesAndSelector();
  if (!selector && words.length === 0) {
    throw UserError.at(`plan ${verb}`, { message: 'names no node', fix: 'give node names, or -l' });
  }
  return { ...common, names: words.map(nameOf), selector, edit: cordonEdit(verb !== 'uncordon') };
}

function split(
  verb: Verb,
  words: readonly string[],
  isSpec: RegExp,
  example: string,
): [string[], string[]] {
  const usage = `write it like: plan ${verb} nodes NAME ${example}`;
  const first = words.findIndex((word) => isSpec.test(word));
  if (first < 0) {
    throw UserError.at(`plan ${verb}`, {
      message: `names no ${verb} to add or remove`,
      fix: usage,
    });
  }
  if (first === 0) {
    throw UserError.at(`plan ${verb}`, {
      message: `needs the word "nodes" before ${quote(words[0])}`,
      fix: usage,
    });
  }
  const stray = words.slice(first).find((word) => !isSpec.test(word));
  if (stray !== undefined) {
    throw UserError.at(quote(stray), {
      message: `is not a ${verb}, and nodes must come before the ${verb}s`,
      fix: usage,
    });
  }
  return [words.slice(0, first), words.slice(first)];
}

function taintChoice([type, ...names]: readonly string[], selector?: Selector): Choice {
  if (type.includes('/')) {
    throw UserError.at(quote(type), {
      message: 'kubectl taint does not take TYPE/NAME first',
      fix: 'write: nodes NAME',
    });
  }
  requireNodeType(type.toLowerCase());
  if (selector) return { names, selector };
  if (names.length === 0) throw noNodes('taint');
  return { names: names.map(nameOf) };
}

function labelChoice(
  resources: readonly string[],
  selector: Selector | undefined,
  all: boolean,
): Choice {
  const paired = resources.filter((word) => word.includes('/'));
  if (paired.length > 0 && paired.length < resources.length) {
    throw UserError.at(quote(paired[0]), {
      message: 'cannot be mixed with words that have no "/"',
      fix: 'write "nodes a b", or "node/a node/b"',
    });
  }
  if (paired.length === 0) requireNodeType(resources[0]);
  const names = paired.length > 0 ? paired.map(nameOf) : resources.slice(1);
  if (names.length > 0 && selector) throw namesAndSelector();
  if (names.length > 0) return { names };
  if (!selector && !all) throw noNodes('label');
  return { names, selector: selector ?? [] };
}

function nameOf(word: string): string {
  const slash = word.indexOf('/');
  if (slash >= 0) requireNodeType(word.slice(0, slash));
  return word.slice(slash + 1);
}

function requireNodeType(type: string): void {
  if (!NODE_TYPES.some((pattern) => pattern.test(type))) {
    throw UserError.at(quote(type), {
      message: 'is not node, nodes or no',
      fix: 'plan previews changes to nodes: write "nodes" before their names',
    });
  }
}

function selectorOf(flag: string, text: string): Selector {
  const selector = parseLabelSelector(text);
  if ('message' in selector) throw UserError.at(flag, selector);
  return selector;
}

function noNodes(verb: Verb): UserError {
  return UserError.at(`plan ${verb}`, {
    message: 'names no node',
    fix: 'give node names, -l or --all',
  });
}

function namesAndSelector(): UserError {
  return UserError.at('-l', { message: 'cannot be used with node names', fix: 'keep one of them' });
}
