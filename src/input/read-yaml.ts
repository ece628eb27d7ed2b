import { CUT_OFF, errorAt, Found, isList, Take, unwrap } from './found';
import { LIMITS, PAST_LIMIT } from './limits';
import { lastLineBefore } from './lines';
import { findLookalike } from './not-manifests';
import { entriesOf, pairsOf, parseYaml, YamlNode } from './yaml-tree';
import { memoized } from '../model/collections';
import { FieldPath, isJson } from '../model/json';
import { Fault, UserError } from '../model/problem';

const SECOND_OBJECT: Fault = {
  message: 'a second object starts in one document, and would replace the first',
  fix: 'put a line with --- between them',
};

const LIST_CUT_OFF: Fault = {
  message: 'the list ends before its kind, so the file was cut off',
  fix: CUT_OFF.fix,
};

/**
 * Hands over each document of a YAML file, or its items if it is a list.
 * @returns whether any document holds a value
 */
export function readYaml(file: string, content: string, take: Take): boolean {
  // Files that were joined with `cat` may each bring a byte order mark.
  const text = content.replace(/\r\n?/g, '\n').replace(/^\ufeff/gm, '');
  return new YamlFile(file, text).read(take);
}

class YamlFile {
  private aliasBudget: number = LIMITS.aliasedValues;
  private readonly entriesOf = memoized(entriesOf);

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {}

  public read(take: Take): boolean {
    let holdsAnything = false;
    for (const document of parseYaml(this.file, this.text, leadsToObjects)) {
      this.checkSize(document);
      this.checkAliases(document);
      this.checkKind(document);
      const found: Found = {
        value: document.value,
        source: { file: this.file, line: document.line },
        lineOf: (field) => this.lineOf(document, field),
      };
      unwrap(found, take);
      holdsAnything ||= document.value !== null && document.value !== undefined;
    }
    return holdsAnything;
  }

  private checkSize(node: YamlNode): void {
    if (node.end - node.start <= LIMITS.objectBytes) return;
    if (!holdsObjects(node.value)) throw this.error(node.line, PAST_LIMIT.objectBytes);
    for (const child of node.children ?? []) this.checkSize(child);
  }

  /** Aliases parse cheaply, as shared values, but whatever reads them would expand them. */
  private checkAliases({ value: root, line, start, end }: YamlNode): void {
    // Without aliases, no text holds more values than characters.
    let left = this.aliasBudget + (end - start);
    const visit = (value: unknown, depth: number): void => {
      left--;
      if (left < 0) throw this.error(line, PAST_LIMIT.aliasedValues);
      if (typeof value !== 'object' || value === null) return;
      if (depth > LIMITS.depth) throw this.error(line, PAST_LIMIT.depth);
      for (const child of Object.values(value)) visit(child, depth + 1);
    };
    visit(root, 0);
    this.aliasBudget = Math.min(this.aliasBudget, left);
  }

  /** Refuses two kinds, and the lack of one where the cause can be told. */
  private checkKind(document: YamlNode): void {
    const { value, start, end } = document;
    if (value === null || Array.isArray(value)) return;

    const kinds = pairsOf(document).filter(({ key }) => key === 'kind');
    if (kinds.length > 1) throw this.error(kinds[1].line, SECOND_OBJECT);
    if (isJson(value) && value.kind !== undefined) return;

    // kubectl sorts keys, so a list's kind comes after its items.
    if (isJson(value) && value.apiVersion !== undefined && value.items !== undefined) {
      throw this.error(lastLineBefore(this.text, end), LIST_CUT_OFF);
    }
    if (isList(value)) return;
    const lookalike = findLookalike(this.text, start, end);
    if (lookalike) throw this.error(lookalike.line, lookalike.fault);
  }

  private lineOf(document: YamlNode, field: FieldPath): number {
    let nearest = { node: document, line: document.line };
    for (const step of field) {
      const { node } = nearest;
      node.children ??= this.childrenOf(node);
      const entry = this.entriesOf(node).get(step);
      if (!entry) break;
      nearest = entry;
    }
    return nearest.line;
  }

  /** Parses the whole text again, since the node may use an anchor from outside itself. */
  private childrenOf({ start, end }: YamlNode): YamlNode[] {
    let children: YamlNode[] = [];
    parseYaml(this.file, this.text, (node) => {
      if (node.start === start && node.end === end) children = node.children ?? [];
      return node.start >= start && node.end <= end;
    });
    return children;
  }

  private error(line: number, fault: Fault): UserError {
    return errorAt({ file: this.file, line }, fault);
  }
}

/** Every object needs its line, but only one that is refused needs the lines of its fields. */
function leadsToObjects({ value }: YamlNode, isDocument: boolean): boolean {
  return isDocument || holdsObjects(value);
}

function holdsObjects(value: unknown): boolean {
  return Array.isArray(value) || isList(value);
}
