import { FieldPath, isJson, Json } from '../model/json';
import { Fault, Source, UserError } from '../model/problem';

/** A value read from a file: a document, or an item of a list. */
export interface Found {
  readonly value: unknown;
  readonly source: Source;
  /**
   * The line of a field, or of the nearest field above it that exists. It may parse the text again.
   */
  lineOf(field: FieldPath): number | undefined;
}

export type Take = (found: Found) => void;

export function formatSource({ file, line }: Source): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function errorAt(source: Source, fault: Fault): UserError {
  return UserError.at(formatSource(source), fault);
}

/** Whether a mapping with `items` is only their wrapper. jq leaves one with no kind. */
export function isListKind(kind: unknown): boolean {
  return kind === undefined || (typeof kind === 'string' && kind.endsWith('List'));
}

/** The API server leaves the kind out of each item of a `NodeList`. */
export function inheritKind(item: Found, { kind, apiVersion }: Json): Found {
  if (
    isJson(item.value) &&
    item.value.kind === undefined &&
    typeof kind === 'string' &&
    kind !== 'List'
  ) {
    Object.assign(item.value, {
      kind: kind.slice(0, -'List'.length),
      apiVersion: item.value.apiVersion ?? apiVersion,
    });
  }
  return item;
}

/** Hands over a value, or the items of the list or array that it is. */
export function unwrap(found: Found, take: Take): void {
  const { value } = found;
  const isList = isJson(value) && Array.isArray(value.items) && isListKind(value.kind);
  if (!isList && !Array.isArray(value)) {
    return value === null || value === undefined ? undefined : take(found);
  }
  ((isList ? (value as Json).items : value) as unknown[]).forEach((item, index) => {
    const child = childOf(found, isList ? ['items', index] : [index], item);
    unwrap(isList ? inheritKind(child, value) : child, take);
  });
}

function childOf(parent: Found, path: FieldPath, value: unknown): Found {
  return {
    value,
    source: { file: parent.source.file, line: parent.lineOf(path) },
    lineOf: (field) => parent.lineOf([...path, ...field]),
  };
}
