import { Found, inheritKind, isListKind, Take, unwrap } from './found';
import { JsonScanner } from './json-scanner';
import { isJson } from '../model/json';

/**
 * Reads any number of JSON values in a row, holding one item of a list or array in memory at a
 * time.
 */
export function readJson(file: string, chunks: Iterator<Buffer>, take: Take): void {
  const scanner = new JsonScanner(file, chunks);
  while (scanner.peek() !== '') {
    if (scanner.peek() === '[') readArray(scanner, (item) => unwrap(item, take));
    else if (scanner.peek() === '{') readObject(file, scanner, take);
    else throw scanner.unexpected('an object, an array or the end of the file');
  }
}

function readArray(scanner: JsonScanner, take: Take): void {
  scanner.take('[');
  if (scanner.take(']')) return;
  do take(scanner.value());
  while (scanner.take(','));
  if (!scanner.take(']')) throw scanner.unexpected('"," or "]"');
}

function readObject(file: string, scanner: JsonScanner, take: Take): void {
  const source = { file, line: scanner.line };
  const members = new Map<unknown, Found>();
  const soFar = (): Record<string, unknown> =>
    Object.fromEntries([...members].map(([key, { value }]) => [key, value]));
  /** Items with no kind of their own, which wait for their list's when that comes after them. */
  let waiting: Found[] | undefined;

  scanner.take('{');
  if (scanner.take('}')) return;
  do {
    if (scanner.peek() !== '"') throw scanner.unexpected('a key in double quotes');
    const key = scanner.value().value;
    if (!scanner.take(':')) throw scanner.unexpected('":"');
    if (key === 'items' && scanner.peek() === '[' && isListKind(members.get('kind')?.value)) {
      const list = soFar();
      const later: Found[] = (waiting = []);
      readArray(scanner, (item) => {
        if (
          isJson(item.value) &&
          (item.value.kind !== undefined || (list.kind && list.apiVersion))
        ) {
          unwrap(inheritKind(item, list), take);
        } else {
          later.push(item);
        }
      });
    } else {
      members.set(key, scanner.value());
    }
  } while (scanner.take(','));
  if (!scanner.take('}')) throw scanner.unexpected('"," or "}"');

  const value = soFar();
  if (waiting && isListKind(value.kind)) {
    waiting.forEach((item) => unwrap(inheritKind(item, value), take));
  } else {
    take({
      value,
      source,
      lineOf: ([key, ...rest]) => members.get(key)?.lineOf(rest) ?? source.line,
    });
  }
}
