import { Outline } from './outline';
import { Fault } from '../model/problem';

// No repeated group, which would overflow the stack on a long string.
const STRING_STOP = /["\\\u0000-\u001f]/g;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const LITERAL = /(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])/y;

export const CUT_OFF: Fault = {
  message: 'the file ends in the middle of a value, so it was cut off',
  fix: 'save it again, in full',
};

/** What stands where something else should. It never quotes the text, which may be a secret. */
export function unexpected(rest: string, expected: string): Fault {
  if (rest === '') return CUT_OFF;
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

/**
 * Walks one JSON value, slowly, for what `JSON.parse` does not tell: where each field is, and where
 * the syntax breaks.
 */
export function outlineJson(text: string): { outline?: Outline; fault?: Fault; line: number } {
  let at = 0;
  let line = 0;
  let fault: Fault | undefined;
  const fail = (expected: string): undefined => {
    fault ??= unexpected(
      /^[\w.+\\-]*$/.test(text.slice(at, at + 40)) && at + 40 > text.length
        ? ''
        : text.slice(at, at + 2),
      expected,
    );
    return undefined;
  };
  const peek = (): string => {
    for (; at < text.length && ' \t\r\n'.includes(text[at]); at++) if (text[at] === '\n') line++;
    return text[at];
  };
  const take = (token: string): boolean => peek() === token && ++at > 0;
  const match = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    return pattern.test(text) && (at = pattern.lastIndex) > 0;
  };

  const string = (): string | undefined => {
    if (!take('"')) return fail('a key in double quotes');
    const start = at - 1;
    do {
      at = match(STRING_STOP) ? at - 1 : text.length;
      if (text[at] === '"') return JSON.parse(text.slice(start, ++at));
    } while (match(ESCAPE));
    return fail(text[at] === '\\' ? 'a known escape' : 'a closing quote');
  };
  const value = (): Outline | undefined => {
    const first = peek();
    const outline: Outline = { line, children: new Map() };
    if (first === '"') return string() === undefined ? undefined : outline;
    if (first !== '{' && first !== '[') return match(LITERAL) ? outline : fail('a value');
    const close = text[at++] === '{' ? '}' : ']';
    if (take(close)) return outline;
    do {
      const step = close === ']' ? outline.children.size : string();
      const child = step !== undefined && (close === ']' || take(':') || fail('":"')) && value();
      if (!child) return undefined;
      outline.children.set(step, child);
    } while (take(','));
    return take(close) ? outline : fail(`"," or "${close}"`);
  };
  return { outline: value(), fault, line };
}
