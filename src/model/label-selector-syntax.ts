import { keyFault, valueFault } from './names';
import { Fault } from './problem';
import { Operator, parseInt64, Requirement, Selector } from './selector';
import { quote } from './text';

const SYNTAX = 'write comma-separated k, !k, k=v, k!=v, k in (a,b), k notin (a,b), k>1 or k<1';
const TOKEN = /!=|==|[!=<>(),]|[^!=<>(), \t\r\n]+/g;
const WORD = /^[^!=<>(),]/;
const ONE_VALUE_OPERATORS: ReadonlyMap<string, Operator> = new Map([
  ['=', 'In'],
  ['==', 'In'],
  ['!=', 'NotIn'],
  ['>', 'Gt'],
  ['<', 'Lt'],
]);
const SET_OPERATORS: ReadonlyMap<string, Operator> = new Map([
  ['in', 'In'],
  ['notin', 'NotIn'],
]);

/** Reads the syntax of `kubectl -l`. */
export function parseLabelSelector(text: string): Selector | Fault {
  const tokens = new Tokens(text);
  const selector: Requirement[] = [];
  if (tokens.atEnd) return selector;
  do {
    const requirement = parseRequirement(tokens);
    if ('message' in requirement) return requirement;
    const fault = validityFault(requirement);
    if (fault) return fault;
    selector.push(requirement);
  } while (tokens.take(','));
  return tokens.atEnd ? selector : tokens.expected('","');
}

function parseRequirement(tokens: Tokens): Requirement | Fault {
  const negated = tokens.take('!');
  const key = tokens.takeWord();
  if (key === undefined) return tokens.expected('a label key');
  if (negated) return { key, operator: 'DoesNotExist' };
  if (tokens.atEnd || tokens.next === ',') return { key, operator: 'Exists' };

  const oneValueOperator = tokens.takeOperator(ONE_VALUE_OPERATORS);
  if (oneValueOperator) {
    return { key, operator: oneValueOperator, values: [tokens.takeWord() ?? ''] };
  }
  const operator = tokens.takeOperator(SET_OPERATORS);
  if (!operator) return tokens.expected('an operator');
  const values = parseValues(tokens);
  return Array.isArray(values) ? { key, operator, values } : values;
}

/** Reads `(a,b)`, where a value may be empty. */
function parseValues(tokens: Tokens): string[] | Fault {
  if (!tokens.take('(')) return tokens.expected('"("');
  const values = [tokens.takeWord() ?? ''];
  let trailingCommas = 0;
  while (tokens.take(',')) {
    const value = tokens.takeWord();
    trailingCommas = value === undefined ? trailingCommas + 1 : 0;
    values.push(value ?? '');
  }
  // Kubernetes reads commas in pairs, and wants a value after each pair.
  if (trailingCommas > 0 && trailingCommas % 2 === 0) return tokens.expected('a value');
  return tokens.take(')') ? values : tokens.expected('"," or ")"');
}

function validityFault({ key, operator, values = [] }: Requirement): Fault | undefined {
  if ((operator === 'Gt' || operator === 'Lt') && parseInt64(values[0]) === undefined) {
    return {
      message: `> and < compare whole numbers, but ${quote(values[0])} is not one`,
      fix: SYNTAX,
    };
  }
  const valueFaults = values.map((value) => valueFault('label value', value));
  return keyFault('label key', key) ?? valueFaults.find(Boolean);
}

/**
 * A selector's words and signs, taken from the left. A `take` that does not match takes nothing.
 */
class Tokens {
  private readonly tokens: readonly string[];
  private position = 0;

  constructor(private readonly text: string) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  public get atEnd(): boolean {
    return this.position === this.tokens.length;
  }

  /** Empty at the end. */
  public get next(): string {
    return this.tokens[this.position] ?? '';
  }

  public take(token: string): boolean {
    if (this.next !== token) return false;
    this.position++;
    return true;
  }

  public takeWord(): string | undefined {
    const word = this.next;
    if (!WORD.test(word)) return undefined;
    this.position++;
    return word;
  }

  public takeOperator(operators: ReadonlyMap<string, Operator>): Operator | undefined {
    const operator = operators.get(this.next);
    if (operator) this.position++;
    return operator;
  }

  public expected(what: string): Fault {
    const found = this.atEnd ? 'ended' : quote(this.next);
    return {
      message: `the selector ${quote(this.text)} has ${found} where ${what} should be`,
      fix: SYNTAX,
    };
  }
}
