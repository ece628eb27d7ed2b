import { FieldPath, isJson, Json } from '../model/json';
import { Fault, Source, UserError } from '../model/problem';

/** A value read from a file: a document, or an item of a list. */
export interface Found {
  readonly value: unknown;
  readonly source: Source;
  /** Present for a cloud's listing of machine types, which is no Kubernetes object. */
  readonly machineTypes?: readonly Json[];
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

export const CUT_OFF: Fault = {
  message: 'the file ends in the middle of a value, so it was cut off',
  fix: 'save it again, in full',
};

/** Whether a mapping with `items` is only their wrapper. jq leaves one with no kind. */
export function isListKind(kind: unknown): boolean {
  return kind === undefined || (typeof kind === 'string' && kind.endsWith('List'));
}

export function isList(value: unknown): value is Json & { items: unknown[] } {
  return isJson(value) && Array.isArray(value.items) && isListKind(value.kind);
}

/** The API server leaves the kind out of each item of a `NodeList`. */
export function inheritKind(item: Found, list: Json): Found {
  const { value } = item;
  const namesItsItems = typeof list.kind === 'string' && list.kind !== 'List';
  if (namesItsItems && isJson(value) && value.kind === undefined) {
    value.kind = list.kind.slice(0, -'List'.length);
    value.apiVersion ??= list.apiVersion;
  }
  return item;
}

/** Hands over a value, or the items of the list or array that it is. */
export function unwrap(found: Found, take: Take): void {
  const { value } = found;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      unwrap(childOf(found, [index], item), take);
    }
  } else if (isList(value)) {
    for (const [index, item] of value.items.entries()) {
      const child = childOf(found, ['items', index], item);
      unwrap(inheritKind(child, value), take);
    }
  } else if (value !== null && value !== undefined) {
    take(found);
  }
}

function childOf(parent: Found, path: FieldPath, value: unknown): Found {
  return {
    value,
    source: { file: parent.source.file, line: parent.lineOf(path) },
    lineOf: (field) => parent.lineOf([...path, ...field]),
  };
}
