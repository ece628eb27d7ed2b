import { load, LoadOptions, YAMLException } from 'js-yaml';
import { errorAt, Found } from './found';
import { CUT_OFF } from './json-syntax';
import { LIMITS, PAST_LIMIT } from './limits';
import { recognise, unrenderedTemplate } from './not-manifests';
import { countLines, lineFinder, Outline } from './outline';
import { KUBECTL_SCHEMA } from './yaml-schema';
import { Fault, UserError } from '../model/problem';

// With `json`, the last of two equal keys counts, as it does for kubectl.
const OPTIONS = {
  schema: KUBECTL_SCHEMA,
  json: true,
  maxDepth: LIMITS.depth,
  maxTotalMergeKeys: LIMITS.aliasedValues,
} as LoadOptions;

/** Parses the pieces of one YAML file, within the limits. */
export class YamlParser {
  private aliasBudget: number = LIMITS.aliasedValues;

  constructor(public readonly file: string) {}

  /** @param line that of the file at which the text starts */
  public parse(text: string, line: number): Found {
    const found = this.attempt(text, line);
    if (found instanceof YAMLException) throw this.syntaxError(found, text, line);
    return found;
  }

  /**
   * Returns a syntax error instead of throwing it, for a piece that may make sense only in its
   * document.
   */
  public attempt(text: string, line: number): Found | YAMLException {
    const { file } = this;
    if (text.length > LIMITS.objectBytes) throw errorAt({ file, line }, PAST_LIMIT.objectBytes);
    let value: unknown;
    try {
      value = load(text, OPTIONS);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      if (error.reason.includes(' exceeded max')) throw this.syntaxError(error, text, line);
      return error;
    }
    if (text.includes('{{') || (text.includes('*') && text.includes('&'))) {
      this.inspect(value, text, line);
    }
    const start = /^[ \t]*(?!---\s*(#|$)|[#%])\S/m.exec(text)?.index ?? 0;
    return {
      value,
      source: { file, line: line + countLines(text, 0, start) },
      lineOf: lineFinder(line, () => outlineYaml(text)),
    };
  }

  /**
   * Finds what parses but must not be read: aliases that expand without end, and `{{ }}`, which
   * YAML takes for a mapping as a key.
   */
  private inspect(root: unknown, text: string, line: number): void {
    const refuse = (fault: Fault, linesOn: number = 0): never => {
      throw errorAt({ file: this.file, line: line + linesOn }, fault);
    };
    // Without aliases, no text holds more values than characters.
    let left = this.aliasBudget + text.length;
    const visit = (value: unknown, depth: number): void => {
      if (--left < 0) refuse(PAST_LIMIT.aliasedValues);
      if (typeof value !== 'object' || value === null) return;
      if (depth > LIMITS.depth) refuse(PAST_LIMIT.depth);
      if (Object.hasOwn(value, '[object Object]')) {
        refuse(unrenderedTemplate(), countLines(text, 0, text.search(/(^|[:,[-])[ \t]*\{\{/m)));
      }
      for (const child of Object.values(value)) visit(child, depth + 1);
    };
    visit(root, 0);
    this.aliasBudget = Math.min(this.aliasBudget, left);
  }

  private syntaxError({ reason, mark }: YAMLException, text: string, line: number): UserError {
    const last = countLines(text.trimEnd());
    const at = Math.min(mark?.line ?? 0, last);
    const { fault, linesOn } = recognise(text, at) ?? {
      fault: syntaxFault(
        reason,
        text
          .split('\n', at + 1)
          .slice(-2)
          .join('\n'),
      ),
      linesOn: at,
    };
    return errorAt({ file: this.file, line: line + linesOn }, fault);
  }
}

// js-yaml's own message shows the lines around the fault, which may hold a secret. So may the name
// of an alias or a tag.
function syntaxFault(reason: string, nearby: string): Fault {
  if (reason.includes('maxDepth')) return PAST_LIMIT.depth;
  if (reason.includes('maxTotalMergeKeys')) return PAST_LIMIT.aliasedValues;
  if (reason.includes('end of the stream within')) {
    return {
      message: `${CUT_OFF.message}, or a quote or bracket is never closed`,
      fix: `close it, or ${CUT_OFF.fix}`,
    };
  }
  if (/^ *\t/m.test(nearby)) {
    return {
      message: 'is not valid YAML: the line is indented with a tab',
      fix: 'indent with spaces',
    };
  }
  if (nearby.includes('\u00a0')) {
    return {
      message: 'is not valid YAML: a no-break space is in or just before this line',
      fix: 'use plain spaces',
    };
  }
  if (/alias|tag/.test(reason)) {
    return {
      message: 'is not valid YAML: a value starts with * or !, but is no known alias or tag',
      fix: 'put the value in quotes',
    };
  }
  return {
    message: `is not valid YAML: ${reason}`,
    fix: 'check the indentation, colons and quotes of this line and the one before',
  };
}

/** js-yaml tells a listener of each node, which is the only way to their positions. */
function outlineYaml(text: string): Outline | undefined {
  interface Frame {
    readonly line: number;
    readonly inner: { value: unknown; outline: Outline }[];
  }
  const stack: Frame[] = [{ line: 0, inner: [] }];
  const SKIPPED = /(?:\s|#.*)*/y;
  load(text, {
    ...OPTIONS,
    listener(event, { line, position, result }) {
      if (event === 'open') {
        SKIPPED.lastIndex = position;
        stack.push({ line: line + countLines(SKIPPED.exec(text)?.[0] ?? ''), inner: [] });
        return;
      }
      const { inner, line: start } = stack.pop()!;
      let outline: Outline = { line: start, children: new Map() };
      if (inner.length === 1 && inner[0].value === result) {
        // The parser tried this node as the key of a mapping first.
        outline = inner[0].outline;
      } else if (Array.isArray(result)) {
        inner.forEach((item, index) => outline.children.set(index, item.outline));
      } else {
        for (let i = 0; i + 1 < inner.length; i += 2) {
          outline.children.set(String(inner[i].value), {
            ...inner[i + 1].outline,
            line: inner[i].outline.line,
          });
        }
      }
      stack[stack.length - 1].inner.push({ value: result, outline });
    },
  });
  return stack[0].inner[0]?.outline;
}
