/**
 * YAML's values with their places. js-yaml returns only values, but tells a listener where each
 * node opens and closes, and those events nest as the nodes do.
 */
import { loadAll, LoadOptions, State, YAMLException } from 'js-yaml';
import { errorAt } from './found';
import { LIMITS, PAST_LIMIT } from './limits';
import { UNRENDERED_TEMPLATE } from './not-manifests';
import { KUBECTL_SCHEMA } from './yaml-schema';
import { describeYamlError, NO_BREAK_INDENT } from './yaml-syntax';
import { groupBy } from '../model/collections';
import { isJson } from '../model/json';

// With `json`, the last of two equal keys counts, as it does for kubectl.
const OPTIONS = {
  schema: KUBECTL_SCHEMA,
  json: true,
  maxDepth: LIMITS.depth,
  maxTotalMergeKeys: LIMITS.aliasedValues,
} as LoadOptions;

export interface YamlNode {
  value: unknown;
  /** From 1. */
  readonly line: number;
  /** Offsets in the text. */
  readonly start: number;
  end: number;
  /** A sequence's items, or a mapping's keys and values in turn. Absent if none was kept. */
  children?: YamlNode[];
}

/** A value inside a mapping or sequence, and the line of its key or of the item. */
export interface Entry {
  readonly node: YamlNode;
  readonly line: number;
}

interface Pair extends Entry {
  readonly key: string;
}

/**
 * Parses a text into its documents.
 * @param keepsChildren asked of each node as it closes, since the places of all of a large
 * dump's nodes would take several times the memory of its values
 */
export function parseYaml(
  file: string,
  text: string,
  keepsChildren: (node: YamlNode, isDocument: boolean) => boolean,
): YamlNode[] {
  const documents: YamlNode[] = [];
  const open: YamlNode[] = [];
  let values = 0;

  function onOpen({ line, position }: State): void {
    values++;
    if (values > LIMITS.yamlValues) throw errorAt({ file }, PAST_LIMIT.yamlValues);
    open.push({ value: null, line: line + 1, start: position, end: position, children: [] });
  }

  function onClose({ position, result }: State): void {
    const node = open.pop()!;
    node.value = result;
    node.end = position;
    if (text[node.start] === '\u00a0' && text[position] === ':') {
      throw errorAt({ file, line: node.line }, NO_BREAK_INDENT);
    }
    const children = node.children ?? [];
    const first = children[0];
    if (children.length === 1 && first.value === result) {
      // The parser read this very node as a key first, and found no colon after it.
      node.children = first.children;
    } else if (isJson(result) && isJson(first?.value)) {
      // To YAML, {{ name }} is a mapping whose key is a mapping.
      throw errorAt({ file, line: first.line }, UNRENDERED_TEMPLATE);
    }
    const parent = open.at(-1);
    if (!keepsChildren(node, parent === undefined)) node.children = undefined;
    (parent?.children ?? documents).push(node);
  }

  const listener: LoadOptions['listener'] = (event, state) =>
    event === 'open' ? onOpen(state) : onClose(state);
  try {
    loadAll(text, null, { ...OPTIONS, listener });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const document = open[0] ?? documents.at(-1);
    const { fault, line } = describeYamlError(error, text, document?.start ?? 0, open.at(-1)?.line);
    throw errorAt({ file, line }, fault);
  }
  return documents;
}

/** A mapping's keys as they are written, repeated ones included, each with its value. */
export function pairsOf({ children = [] }: YamlNode): Pair[] {
  const pairs: Pair[] = [];
  for (let index = 0; index + 1 < children.length; index += 2) {
    const { value: key, line } = children[index];
    pairs.push({
      key: typeof key === 'object' ? '' : String(key),
      line,
      node: children[index + 1],
    });
  }
  return pairs;
}

/** By key or index. What an alias or a merge key brought in has no entry. */
export function entriesOf(node: YamlNode): Map<string | number, Entry> {
  if (!Array.isArray(node.value)) return new Map(pairsOf(node).map((pair) => [pair.key, pair]));
  // An empty item has no node, so the items are matched by value and not by position.
  const byValue = groupBy(node.children ?? [], ({ value }) => value);
  const entries = new Map<number, Entry>();
  for (const [index, value] of [...node.value.entries()].reverse()) {
    const item = byValue.get(value)?.pop();
    if (item) entries.set(index, { node: item, line: item.line });
  }
  return entries;
}
