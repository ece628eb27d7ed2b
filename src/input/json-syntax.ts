/** What `JSON.parse` does not tell: where each field is, and where the syntax breaks. */
import { ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { CUT_OFF } from './found';
import { lineAt, LineFault } from './lines';
import { CURLY_QUOTE, KUBECTL_WARNING, KUBECTL_WARNING_MARK, ZERO_BYTE } from './not-manifests';
import { FieldPath } from '../model/json';
import { Fault } from '../model/problem';

/** How much of the text at a fault it takes to tell the cause. */
export const CAUSE_LENGTH = 16;

interface ParseError {
  readonly code: ReturnType<typeof printParseErrorCode>;
  readonly start: number;
  readonly end: number;
  /** The bracket that would close the innermost open value. */
  readonly closer?: string;
}

/**
 * The fault of finding one thing where another should be. It never quotes the text, which may be a
 * secret.
 * @param rest the text from that place on
 */
export function unexpected(rest: string, expected: string): Fault {
  if (rest === '') return CUT_OFF;
  const [start] = rest.slice(0, CAUSE_LENGTH).split('\n');
  if (start.includes('\0')) return ZERO_BYTE;
  if (KUBECTL_WARNING_MARK.test(start)) return KUBECTL_WARNING;
  if (/^[“”„‘’]/.test(start)) return CURLY_QUOTE;
  if (start.startsWith('\u00a0')) {
    return { message: 'is not valid JSON: it has a no-break space', fix: 'use plain spaces' };
  }
  if (/^\/[/*]/.test(rest)) {
    return {
      message: 'is not valid JSON: it has a comment',
      fix: 'remove the comment, or write the file as YAML',
    };
  }
  const fix = /^[\]}]/.test(rest)
    ? 'remove the comma before the closing bracket, or match the brackets'
    : 'correct the syntax there';
  return { message: `is not valid JSON: ${expected} should come here`, fix };
}

/** @param endsTheFile the value is still open where the file ends */
export function findSyntaxError(text: string, endsTheFile: boolean): LineFault | undefined {
  const error = firstError(text);
  if (!error) return undefined;
  const isCutOff = endsTheFile && error.end >= text.length;
  const fault = isCutOff ? CUT_OFF : unexpected(text.slice(error.start), expectedAt(error));
  return { fault, line: lineAt(text, error.start) };
}

function firstError(text: string): ParseError | undefined {
  const closers: string[] = [];
  let first: ParseError | undefined;
  const onError = (code: ParseErrorCode, start: number, length: number): never => {
    first = { code: printParseErrorCode(code), start, end: start + length, closer: closers.at(-1) };
    // The parser would go on, and brackets that do not match could then nest past any limit.
    throw first;
  };
  const visitor = {
    onObjectBegin: () => void closers.push('}'),
    onArrayBegin: () => void closers.push(']'),
    onObjectEnd: () => closers.pop(),
    onArrayEnd: () => closers.pop(),
    onError,
  };
  try {
    visit(text, visitor, { disallowComments: true });
  } catch (thrown) {
    if (thrown !== first) throw thrown;
  }
  return first;
}

function expectedAt({ code, closer }: ParseError): string {
  switch (code) {
    case 'InvalidSymbol':
      return closer === '}' ? 'a value, or a key in double quotes,' : 'a value';
    case 'PropertyNameExpected':
      return 'a key in double quotes';
    case 'ColonExpected':
      return '":"';
    case 'CommaExpected':
    case 'CloseBraceExpected':
    case 'CloseBracketExpected':
      return `"," or "${closer}"`;
    case 'UnexpectedEndOfString':
    case 'InvalidCharacter':
      return 'a closing quote';
    case 'InvalidUnicode':
    case 'InvalidEscapeCharacter':
      return 'a known escape';
    default:
      return 'a value';
  }
}

/** A `Found.lineOf` for valid JSON, which goes through the text only when it is first asked. */
export function fieldLines(text: string, firstLine: number): (field: FieldPath) => number {
  let lines: Map<string, number> | undefined;
  return (field) => {
    lines ??= linesByPath(text);
    for (let length = field.length; length > 0; length--) {
      const line = lines.get(JSON.stringify(field.slice(0, length)));
      if (line !== undefined) return firstLine + line;
    }
    return firstLine;
  };
}

/** Counts from zero. Of two equal keys the last is kept, as by `JSON.parse`. */
function linesByPath(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  const note = (_at: number, _size: number, line: number, _column: number, path: () => FieldPath) =>
    void lines.set(JSON.stringify(path()), line);
  visit(text, {
    onObjectBegin: note,
    onArrayBegin: note,
    onLiteralValue: (_value, ...place) => note(...place),
  });
  return lines;
}
