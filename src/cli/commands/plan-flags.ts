import { Command, Option } from 'commander';
import { DURATION } from '../../model/duration';
import { UserError } from '../../model/problem';
import { list, quote } from '../../model/text';
import { Verb, VERBS } from '../../operations/plan/types';

interface Flag {
  readonly syntax: string;
  readonly verbs: readonly Verb[];
  /** Absent for a flag that changes nothing in a plan, which the help leaves out. */
  readonly help?: string;
  /** Its value when it is given with none. */
  readonly preset?: string;
  readonly form?: { readonly pattern: RegExp; readonly name: string };
}

const INTEGER = { pattern: /^[+-]?\d{1,18}$/, name: 'a whole number' };
const NODE_COUNT = { pattern: /^\d{1,9}$/, name: 'a whole number of nodes, such as 1' };
const EDITS: readonly Verb[] = ['taint', 'label'];

/** kubectl's flags and our two for a rolling upgrade, and the commands that have each. */
const FLAGS: readonly Flag[] = [
  { syntax: '--all', verbs: EDITS, help: 'every node' },
  { syntax: '--overwrite', verbs: EDITS, help: 'replace a taint or label that a node has' },
  { syntax: '--ignore-daemonsets', verbs: ['drain'], help: "leave DaemonSets' pods running" },
  { syntax: '--delete-emptydir-data', verbs: ['drain'], help: 'evict pods that have an emptyDir' },
  { syntax: '--force', verbs: ['drain'], help: 'evict pods that have no controller' },
  { syntax: '--disable-eviction', verbs: ['drain'], help: 'delete pods, ignoring their budgets' },
  {
    syntax: '--pod-selector <selector>',
    verbs: ['drain'],
    help: 'only the pods with these labels',
  },
  {
    syntax: '--timeout <duration>',
    verbs: ['drain'],
    help: 'give a node up after this long',
    form: { pattern: DURATION, name: 'a duration with a unit, such as 90s or 5m' },
  },
  {
    syntax: '--max-unavailable <nodes>',
    verbs: ['drain'],
    help: 'plan a rolling upgrade, with so many nodes down at a time',
    form: NODE_COUNT,
  },
  {
    syntax: '--surge <nodes>',
    verbs: ['drain'],
    help: 'plan a rolling upgrade, with so many new nodes added first',
    form: NODE_COUNT,
  },
  { syntax: '--grace-period <seconds>', verbs: ['drain'], form: INTEGER },
  { syntax: '--skip-wait-for-delete-timeout <seconds>', verbs: ['drain'], form: INTEGER },
  { syntax: '--chunk-size <count>', verbs: ['drain'], form: INTEGER },
  { syntax: '--field-manager <name>', verbs: EDITS },
  {
    syntax: '--dry-run <mode>',
    verbs: VERBS,
    preset: 'client',
    form: { pattern: /^(none|client|server|true|false)$/, name: 'none, client or server' },
  },
  { syntax: '-n, --namespace <name>', verbs: VERBS },
  { syntax: '-A, --all-namespaces', verbs: VERBS },
];

export function addKubectlFlags(command: Command): Command {
  for (const { syntax, verbs, help, preset } of FLAGS) {
    const option = new Option(syntax, `${verbs.join(', ')}: ${help}`).hideHelp(help === undefined);
    command.addOption(option.preset(preset));
  }
  return command;
}

/**
 * Refuses a flag that kubectl does not have for this verb, and a value that it could not read or
 * that no command line can carry.
 */
export function checkKubectlFlags(command: Command, verb: Verb): void {
  for (const { syntax, verbs, form } of FLAGS) {
    const option = new Option(syntax);
    const value = command.getOptionValue(option.attributeName());
    if (value === undefined) continue;
    if (!verbs.includes(verb)) {
      throw UserError.at(option.long!, {
        message: `is a flag of ${list(verbs)}, and not of ${verb}`,
        fix: 'leave it out',
      });
    }
    if (form && !form.pattern.test(value)) {
      throw UserError.at(option.long!, {
        message: `${quote(value)} is not allowed`,
        fix: `give ${form.name}`,
      });
    }
  }
  refuseControlCharacters(command);
}

function refuseControlCharacters(command: Command): void {
  for (const option of command.options) {
    const value = command.getOptionValue(option.attributeName());
    if (typeof value === 'string' && option.long !== '--selector' && /\p{Cc}/u.test(value)) {
      throw UserError.at(option.long!, {
        message:
          `${quote(value)} holds a control character, ` + 'so no command with it is safe to paste',
        fix: 'remove that character',
      });
    }
  }
}
