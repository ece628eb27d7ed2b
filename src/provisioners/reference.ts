import { isJson } from '../model/json';
import { refuse } from '../model/problem';
import { quote } from '../model/text';

/**
 * A reference travels inside a string, so that every language can pass it where a string is wanted.
 */
const TOKEN = /<terraform-(?:value|list):([0-9a-f]+)>/;
const LIST_TOKEN = /^<terraform-list:([0-9a-f]+)>$/;

/**
 * Marks a Terraform expression in a Terraform provisioner's options or overrides.
 * Every other string is written as literal text, even one that contains `${`.
 */
export class TerraformReference {
  /**
   * An expression that gives one value. The result may be joined with other text.
   * @param expression such as `aws_iam_role.node.arn`, without `${}`
   */
  public static to(expression: string): string {
    return token('value', expression);
  }

  /**
   * An expression that gives a whole list.
   * @param expression such as `module.vpc.private_subnets`, without `${}`
   */
  public static toList(expression: string): string[] {
    return [token('list', expression)];
  }

  private constructor() {}
}

function token(kind: 'value' | 'list', expression: string): string {
  const text = typeof expression === 'string' ? expression.trim() : '';
  if (text === '' || text.startsWith('${')) {
    refuse('TerraformReference', {
      message: `${quote(expression)} is not an expression`,
      fix: 'write it like "var.subnet_id", without "${" and "}"',
    });
  }
  return `<terraform-${kind}:${Buffer.from(expression).toString('hex')}>`;
}

export function hasReference(value: unknown): boolean {
  return TOKEN.test(JSON.stringify(value ?? null));
}

/**
 * Data as Terraform's JSON syntax wants it: references as expressions, and all other text escaped.
 */
export function toTerraform(value: unknown): unknown {
  if (typeof value === 'string') return template(value);
  if (Array.isArray(value)) return listToTerraform(value);
  if (!isJson(value)) return value;
  const fields = Object.entries(value).map(([key, item]) => [template(key), toTerraform(item)]);
  return Object.fromEntries(fields);
}

/**
 * JSON cannot splice one list into another, so a list that holds a list reference is an expression.
 */
function listToTerraform(items: unknown[]): unknown {
  const references = items.map(listReference);
  if (references.every((reference) => reference === undefined)) return items.map(toTerraform);
  if (items.length === 1) return interpolation(references[0]!);

  const lists = references.map((reference, i) =>
    reference === undefined ? `[${nativeSyntax(items[i])}]` : `tolist(${reference})`,
  );
  return interpolation(`concat(${lists.join(', ')})`);
}

/** The expression of an item that came from `TerraformReference.toList`. */
function listReference(item: unknown): string | undefined {
  const match = typeof item === 'string' ? LIST_TOKEN.exec(item) : null;
  return match ? decode(match[1]) : undefined;
}

function decode(hex: string): string {
  return Buffer.from(hex, 'hex').toString();
}

function interpolation(expression: string): string {
  return '${' + expression + '}';
}

/**
 * A Terraform template that evaluates the references in a string, and nothing else.
 * @param spell how the surrounding syntax writes literal text
 */
function template(text: string, spell: (literal: string) => string = (literal) => literal): string {
  // The split gives literal text and encoded expressions by turns, with text at both ends.
  const pieces = text.split(TOKEN);
  const written = pieces.map((piece, i) => {
    if (i % 2 === 1) return interpolation(decode(piece));
    const literal = escapeOpenings(spell(piece));
    return i === pieces.length - 1 ? literal : escapeLastSigns(literal);
  });
  return written.join('');
}

/**
 * `${` and `%{` are escaped by doubling the sign. After another sign that would be misread, so
 * there the signs become an expression of their own.
 */
function escapeOpenings(literal: string): string {
  return literal.replace(/([$%]+)\{/g, (_, signs: string) =>
    signs.length === 1 ? `${signs}${signs}{` : `${signsAsExpression(signs)}{`,
  );
}

/** A sign just before a reference would double the reference's own, and so escape it. */
function escapeLastSigns(literal: string): string {
  return literal.replace(/[$%]+$/, signsAsExpression);
}

function signsAsExpression(signs: string): string {
  return interpolation(`"${signs}"`);
}

/** A value in Terraform's native syntax, for use inside an expression. */
function nativeSyntax(value: unknown): string {
  if (typeof value === 'string') return `"${template(value, escapeForQuotes)}"`;
  if (Array.isArray(value)) return `[${value.map(nativeSyntax).join(', ')}]`;
  if (!isJson(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(
    ([key, item]) => `(${nativeSyntax(key)}) = ${nativeSyntax(item)}`,
  );
  return `{${fields.join(', ')}}`;
}

function escapeForQuotes(literal: string): string {
  return literal.replace(/["\\\p{Cc}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return `\\u${code.padStart(4, '0')}`;
  });
}
