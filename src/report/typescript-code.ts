/** Pieces of TypeScript source. Those for a collection give undefined for an empty one. */
import { safeLine } from './plain-text';

export function stringLiteral(text: string): string {
  const escaped = text.replace(/['\\]/g, '\\$&');
  // What safeLine writes for a control character is TypeScript's escape for it too.
  return `'${safeLine(escaped)}'`;
}

export function comment(text: string): string {
  return `// ${safeLine(text)}`;
}

export function arrayLiteral(items: readonly string[]): string | undefined {
  return items.length > 0 ? `[${items.join(', ')}]` : undefined;
}

/** `name: code` for each property that is defined. The values are code already. */
export function properties(codeByName: Record<string, unknown>): string[] {
  return Object.entries(codeByName)
    .filter(([, code]) => code !== undefined)
    .map(([name, code]) => `${name}: ${code}`);
}

export function objectLiteral(codeByName: Record<string, unknown>): string | undefined {
  return inBraces(properties(codeByName));
}

/** An object whose keys and values are any text. */
export function recordLiteral(entries: readonly (readonly [string, string])[]): string | undefined {
  return inBraces(entries.map(([key, value]) => `${stringLiteral(key)}: ${stringLiteral(value)}`));
}

function inBraces(items: readonly string[]): string | undefined {
  return items.length > 0 ? `{ ${items.join(', ')} }` : undefined;
}
