/** Why an object is refused as input, with the line of each problem. */
import { errorAt, Found } from './found';
import { UNRENDERED_TEMPLATE } from './not-manifests';
import { RESOURCES } from './resources';
import { formatPath, Json } from '../model/json';
import { POOLS_FILE_KIND } from '../model/pools-file';
import { Fault, Problem, UserError } from '../model/problem';
import { EKSCTL_KIND } from '../model/read/eksctl';
import { builtInKind } from '../model/read/workload-shape';
import { quote } from '../model/text';

const KINDS = new Set([POOLS_FILE_KIND, EKSCTL_KIND, ...RESOURCES.map(({ kind }) => kind)]);
const MOST_PROBLEMS_SHOWN = 10;

/** A workload's other problems become findings, and do not stop the run. */
export function onlyMalformed(problems: readonly Problem[]): Problem[] {
  return problems.filter(({ malformed }) => malformed);
}

export function refuseTemplatedName(metadata: Json, { source, lineOf }: Found): void {
  for (const key of ['name', 'namespace']) {
    if (typeof metadata[key] === 'string' && metadata[key].includes('{{')) {
      throw errorAt({ ...source, line: lineOf(['metadata', key]) }, UNRENDERED_TEMPLATE);
    }
  }
}

/** One error that gives each of an object's problems at its own line. */
export function refusal({ value, source, lineOf }: Found, problems: readonly Problem[]): UserError {
  const { kind, metadata } = value as Json;
  const subject = typeof metadata?.name === 'string' ? `${kind} ${quote(metadata.name)}` : kind;
  const prefix = kind === POOLS_FILE_KIND ? '' : `in ${subject}, `;
  const errors = problems.slice(0, MOST_PROBLEMS_SHOWN).map(({ field, message, fix }) => {
    const fault = { message: `${prefix}${formatPath(field)}: ${message}`, fix };
    return errorAt({ ...source, line: lineOf(field) }, fault);
  });
  return new UserError(errors.map(({ message }) => message).join('\n'));
}

/**
 * A kind that only looks like one of ours would be passed over as unrelated. A workload's is a
 * finding instead.
 */
export function kindFault(object: Json): Fault | undefined {
  if (KINDS.has(object.kind) || builtInKind(object)) return undefined;
  const plain = String(object.kind).normalize('NFKC').replace(/\W/g, '').toLowerCase();
  const meant = [...KINDS].find((kind) => kind.toLowerCase() === plain);
  if (meant === undefined) return undefined;
  return { message: `${quote(object.kind)} is not a kind`, fix: `spell it ${meant}` };
}
