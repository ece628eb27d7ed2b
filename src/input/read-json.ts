import { Found, inheritKind, isListKind, Take, unwrap } from './found';
import { JsonScanner } from './json-scanner';
import { isJson, Json } from '../model/json';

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
  do {
    take(scanner.value());
  } while (scanner.take(','));
  scanner.expect(']', '"," or "]"');
}

/** Reads a member at a time, since any object may turn out to be a list. */
function readObject(file: string, scanner: JsonScanner, take: Take): void {
  const source = { file, line: scanner.line };
  const members = new Map<string, Found>();
  let waiting: Found[] | undefined;

  scanner.take('{');
  if (scanner.take('}')) {
    take({ value: {}, source, lineOf: () => source.line });
    return;
  }
  do {
    const key = readKey(scanner);
    if (key === 'items' && scanner.peek() === '[' && isListKind(members.get('kind')?.value)) {
      waiting = readItems(scanner, objectOf(members), take);
    } else {
      members.set(key, scanner.value());
    }
  } while (scanner.take(','));
  scanner.expect('}', '"," or "}"');

  const value = objectOf(members);
  if (waiting && isListKind(value.kind)) {
    for (const item of waiting) unwrap(inheritKind(item, value), take);
    return;
  }
  const lineOf: Found['lineOf'] = ([key, ...rest]) =>
    members.get(String(key))?.lineOf(rest) ?? source.line;
  take({ value, source, lineOf });
}

function readKey(scanner: JsonScanner): string {
  if (scanner.peek() !== '"') throw scanner.unexpected('a key in double quotes');
  const key = scanner.value().value as string;
  scanner.expect(':', '":"');
  return key;
}

/**
 * Hands over the items whose kind is known. Returns the others, which must wait for the list's
 * kind, since that may come after them.
 * @param list the members that came before the items
 */
function readItems(scanner: JsonScanner, list: Json, take: Take): Found[] {
  const listIsKnown = Boolean(list.kind && list.apiVersion);
  const waiting: Found[] = [];
  readArray(scanner, (item) => {
    if (isJson(item.value) && (listIsKnown || item.value.kind !== undefined)) {
      unwrap(inheritKind(item, list), take);
    } else {
      waiting.push(item);
    }
  });
  return waiting;
}

function objectOf(members: ReadonlyMap<string, Found>): Json {
  return Object.fromEntries([...members].map(([key, { value }]) => [key, value]));
}
