import { safeText } from './plain-text';

const INDENT = '  ';

/**
 * Indented JSON, as `JSON.stringify` lays it out, with what that leaves unsafe for a terminal
 * escaped too. It comes a few lines at a time, since a report may be longer than a string can be.
 */
export function* formatJson(report: object): Iterable<string> {
  const members = Object.entries(report).filter(([, value]) => value !== undefined);
  if (members.length === 0) {
    yield '{}';
    return;
  }
  yield '{';
  for (const [index, [key, value]] of members.entries()) {
    const name = `${INDENT}${nested(key, 0)}: `;
    const comma = commaAfter(index, members);
    if (Array.isArray(value) && value.length > 0) {
      yield `${name}[`;
      yield* itemLines(value);
      yield `${INDENT}]${comma}`;
    } else {
      yield `${name}${nested(value, 1)}${comma}`;
    }
  }
  yield '}';
}

function* itemLines(items: readonly unknown[]): Iterable<string> {
  for (const [index, item] of items.entries()) {
    yield `${INDENT.repeat(2)}${nested(item ?? null, 2)}${commaAfter(index, items)}`;
  }
}

function nested(value: unknown, depth: number): string {
  const text = safeText(JSON.stringify(value, undefined, INDENT));
  return text.replaceAll('\n', `\n${INDENT.repeat(depth)}`);
}

function commaAfter(index: number, items: readonly unknown[]): string {
  return index < items.length - 1 ? ',' : '';
}
