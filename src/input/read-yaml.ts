import { YAMLException } from 'js-yaml';
import { errorAt, Found, inheritKind, isListKind, Take, unwrap } from './found';
import { CUT_OFF } from './json-syntax';
import { recognise } from './not-manifests';
import { countLines } from './outline';
import { YamlParser } from './yaml-parser';
import { isJson } from '../model/json';
import { Fault } from '../model/problem';

const MARKER = /^(?:---|\.\.\.)(?=\s|$)/gm;
const ITEMS = /^items:[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n){0,100}( *)-\s/m;

/**
 * Reads each document of a YAML file, and each item of a list by itself, which keeps a large dump
 * small in memory.
 */
export function readYaml(file: string, content: string, take: Take): void {
  const parser = new YamlParser(file);
  const plain = (content.includes('\r') ? content.replace(/\r\n?/g, '\n') : content).replace(
    /^\ufeff/gm,
    '',
  );
  let line = 1;
  let previous = '';
  for (const text of documentsOf(plain)) {
    line += countLines(previous);
    readDocument(parser, text, line, take);
    previous = text;
  }
}

function* documentsOf(text: string): Iterable<string> {
  let start = 0;
  for (const { index, 0: marker } of text.matchAll(MARKER)) {
    const before = text.slice(start, index);
    // Directives belong to the document that follows them.
    if (marker === '---' && /^%[A-Z]/m.test(before) && !/^[ \t]*[^\s#%]/m.test(before)) continue;
    yield before;
    start = marker === '---' ? index : index + marker.length;
  }
  yield text.slice(start);
}

function readDocument(parser: YamlParser, text: string, line: number, take: Take): void {
  const refuse = (offset: number, fault: Fault): never => {
    throw errorAt({ file: parser.file, line: line + countLines(text, 0, offset) }, fault);
  };
  const [, secondKind] = text.matchAll(/^kind:/gm);
  if (secondKind && !text.includes('{{')) {
    refuse(secondKind.index, {
      message: 'a second object starts in one document, and would replace the first',
      fix: 'put a line with --- between them',
    });
  }

  let taken = 0;
  if (
    readItems(parser, text, line, (item) => {
      taken++;
      take(item);
    })
  ) {
    return;
  }
  const found = parser.parse(text, line);
  const { value } = found;
  if (!isJson(value) || value.kind === undefined) {
    const lookalike = Array.isArray(value) || value === null ? undefined : recognise(text);
    if (lookalike) {
      throw errorAt({ file: parser.file, line: line + lookalike.linesOn }, lookalike.fault);
    }
    if (lostItsKind(value)) {
      refuse(text.trimEnd().length, {
        ...CUT_OFF,
        message: 'the list ends before its kind, so the file was cut off',
      });
    }
  }
  unwrap(found, (item) => {
    if (taken-- <= 0) take(item);
  });
}

/**
 * False when the document must be parsed whole: it is no list, or an item needs the others, as for
 * an anchor.
 */
function readItems(parser: YamlParser, text: string, line: number, take: Take): boolean {
  const items = ITEMS.exec(text);
  if (!items) return false;
  const indent = items[1];
  const first = items.index + items[0].length - indent.length - 2;
  const end = search(new RegExp(`\\n(?!${indent}-\\s|${indent} |[ \\t]*[#\\n])`, 'g'), text, first);
  const wrapper = parser.attempt(text.slice(0, first) + text.slice(end), line);
  if (wrapper instanceof YAMLException || !isJson(wrapper.value)) return false;
  const list = wrapper.value;
  if (list.items !== null || !isListKind(list.kind) || lostItsKind(list)) return false;

  const nextItem = new RegExp(`\\n${indent}-\\s`, 'g');
  for (let start = first, at = line + countLines(text, 0, first); start < end;) {
    const piece = text.slice(start, Math.min(search(nextItem, text, start), end));
    const found = parser.attempt(piece, at);
    if (found instanceof YAMLException) return false;
    const item: Found = {
      value: (found.value as unknown[])[0],
      source: found.source,
      lineOf: (field) => found.lineOf([0, ...field]),
    };
    unwrap(inheritKind(item, list), take);
    start += piece.length;
    at += countLines(piece);
  }
  return true;
}

// kubectl sorts keys, so a list's kind comes after its items.
function lostItsKind(value: unknown): boolean {
  return (
    isJson(value) &&
    value.kind === undefined &&
    value.apiVersion !== undefined &&
    value.items !== undefined
  );
}

/** The start of the line after the next line break that matches, or the end of the text. */
function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  const match = pattern.exec(text);
  return match ? match.index + 1 : text.length;
}
