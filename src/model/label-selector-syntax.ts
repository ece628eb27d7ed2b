import { keyFault, valueFault } from './names';
import { Fault } from './problem';
import { Operator, parseInt64, Requirement, Selector } from './selector';
import { quote } from './text';

const SYNTAX = 'write comma-separated k, !k, k=v, k!=v, k in (a,b), k notin (a,b), k>1 or k<1';
const BINARY: ReadonlyMap<string, Operator> = new Map([
  ['=', 'In'],
  ['==', 'In'],
  ['!=', 'NotIn'],
  ['>', 'Gt'],
  ['<', 'Lt'],
]);
const SETS: ReadonlyMap<string, Operator> = new Map([
  ['in', 'In'],
  ['notin', 'NotIn'],
]);

/** Reads the syntax of `kubectl -l`. */
export function parseLabelSelector(text: string): Selector | Fault {
  const tokens = text.match(/!=|==|[!=<>(),]|[^!=<>(), \t\r\n]+/g) ?? [];
  const selector: Requirement[] = [];
  let next = 0;
  const word = (): string | undefined =>
    /^[^!=<>(),]/.test(tokens[next] ?? '') ? tokens[next++] : undefined;
  const take = (token: string): boolean => tokens[next] === token && ++next > 0;
  const expected = (what: string): Fault => ({
    message: `the selector ${quote(text)} has ${next < tokens.length ? quote(tokens[next]) : 'ended'} where ${what} should be`,
    fix: SYNTAX,
  });

  const requirement = (): Requirement | Fault => {
    const negated = take('!');
    const key = word();
    if (key === undefined) return expected('a label key');
    if (negated || next === tokens.length || tokens[next] === ',') {
      return { key, operator: negated ? 'DoesNotExist' : 'Exists' };
    }
    const operator = BINARY.get(tokens[next]) ?? SETS.get(tokens[next]);
    if (!operator) return expected('an operator');
    if (BINARY.has(tokens[next++])) return { key, operator, values: [word() ?? ''] };
    if (!take('(')) return expected('"("');
    const values: string[] = [];
    do values.push(word() ?? '');
    while (take(','));
    // Kubernetes reads commas in pairs, and wants a value after each pair.
    const lastCommas = values.length - 1 - Math.max(values.map(Boolean).lastIndexOf(true), 0);
    if (lastCommas > 0 && lastCommas % 2 === 0) return expected('a value');
    return take(')') ? { key, operator, values } : expected('"," or ")"');
  };

  if (tokens.length === 0) return selector;
  do {
    const parsed = requirement();
    if ('message' in parsed) return parsed;
    const fault = validityFault(parsed);
    if (fault) return fault;
    selector.push(parsed);
  } while (take(','));
  return next === tokens.length ? selector : expected('","');
}

function validityFault({ key, operator, values = [] }: Requirement): Fault | undefined {
  if ((operator === 'Gt' || operator === 'Lt') && parseInt64(values[0]) === undefined) {
    return {
      message: `> and < compare whole numbers, but ${quote(values[0])} is not one`,
      fix: SYNTAX,
    };
  }
  return (
    keyFault('label key', key) ??
    values.map((value) => valueFault('label value', value)).find(Boolean)
  );
}
