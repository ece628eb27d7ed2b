import { isJson } from '../model/json';
import { refuse } from '../model/problem';
import { quote } from '../model/text';

/**
 * A reference travels inside a string, so that every language can pass it where a string is wanted.
 */
const TOKEN = /<terraform-(value|list):([0-9a-f]+)>/g;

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

function token(kind: string, expression: string): string {
  if (
    typeof expression !== 'string' ||
    expression.trim() === '' ||
    expression.trim().startsWith('${')
  ) {
    refuse('TerraformReference', {
      message: `${quote(expression)} is not an expression`,
      fix: 'write it like "var.subnet_id", without "${" and "}"',
    });
  }
  return `<terraform-${kind}:${Buffer.from(expression).toString('hex')}>`;
}

export function hasReference(value: unknown): boolean {
  return JSON.stringify(value ?? null).search(TOKEN) >= 0;
}

/**
 * Data as Terraform's JSON syntax wants it: references as expressions, and all other text escaped.
 */
export function toTerraform(value: unknown): unknown {
  if (typeof value === 'string') return template(value);
  if (isJson(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [template(key), toTerraform(item)]),
    );
  }
  if (!Array.isArray(value)) return value;
  if (!value.some(isListReference)) return value.map(toTerraform);
  if (value.length === 1) return template(value[0]);
  return `\${concat(${value.map((item) => (isListReference(item) ? `tolist(${pieces(item)[2]})` : `[${expressionOf(item)}]`)).join(', ')})}`;
}

function isListReference(item: unknown): item is string {
  return typeof item === 'string' && /^<terraform-list:[0-9a-f]+>$/.test(item);
}

/** Text, kind, expression, text, and so on. */
function pieces(text: string): string[] {
  return text
    .split(TOKEN)
    .map((piece, i) => (i % 3 === 2 ? Buffer.from(piece, 'hex').toString() : piece));
}

/** @param spell how the surrounding syntax writes literal text */
function template(text: string, spell: (literal: string) => string = (literal) => literal): string {
  return pieces(text)
    .map((piece, i, all) => {
      if (i % 3 > 0) return i % 3 === 2 ? `\${${piece}}` : '';
      // Doubling is the escape, so a sign next to another sign or to a reference has to be an
      // expression of its own.
      const escaped = spell(piece).replace(/[$%]+\{/g, (signs) =>
        signs.length === 2 ? signs[0] + signs : `\${"${signs.slice(0, -1)}"}{`,
      );
      return i + 1 < all.length ? escaped.replace(/[$%]+$/, (signs) => `\${"${signs}"}`) : escaped;
    })
    .join('');
}

/** A list's item in Terraform's native syntax. */
function expressionOf(item: unknown): string {
  if (typeof item === 'string') return `"${template(item, betweenQuotes)}"`;
  if (Array.isArray(item)) return `[${item.map(expressionOf).join(', ')}]`;
  if (!isJson(item)) return JSON.stringify(item);
  return `{${Object.entries(item)
    .map(([key, field]) => `(${expressionOf(key)}) = ${expressionOf(field)}`)
    .join(', ')}}`;
}

function betweenQuotes(literal: string): string {
  return literal.replace(
    /["\\\p{Cc}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
