/** Reads a command line as kubectl would, where Commander differs. */
import { Command, Option } from 'commander';
import { UserError } from '../model/problem';
import { quote, shellWord } from '../model/text';

/** Has a command take `-f=path` and `--force=false`. Call it once it has all its flags. */
export function acceptKubectlSpelling(command: Command): Command {
  for (const option of command.options.filter((each) => each.isBoolean())) {
    command.addOption(new Option(`--no-${option.name()}`).hideHelp());
  }
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(respell(args, command.options));
  return command;
}

/** Moves the name of the command before any flags of its own, as in `-n shop explain`. */
export function commandFirst(args: readonly string[], { commands }: Command): string[] {
  const options = commands.flatMap((command) => command.options);
  let position = 0;
  while (position < args.length) {
    const word = args[position];
    const flag = word.startsWith('--') ? word.split('=')[0] : word.slice(0, 2);
    const option = findOption(options, flag);
    if (!option) break;
    position += word === flag && takesNextWord(option) ? 2 : 1;
  }
  // With no command, the usage says more than that a flag is unknown.
  if (position >= args.length) return [];
  const rest = [...args];
  return [...rest.splice(position, 1), ...rest];
}

/** For a command with no arguments, where a stray word is nearly always a file. */
export function refuseArguments(command: Command): void {
  command.allowExcessArguments().hook('preAction', ({ args: [word] }) => {
    if (word === undefined) return;
    throw UserError.at(command.name(), {
      message: `takes no arguments, but was given ${quote(word)}`,
      fix: `put -f before each file or folder: -f ${shellWord(word)}`,
    });
  });
}

function respell(args: readonly string[], options: readonly Option[]): string[] {
  const rest = [...args];
  const words: string[] = [];
  while (rest.length > 0 && rest[0] !== '--') {
    const arg = rest.shift()!;
    const [, name = '', value] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const option = findOption(options, name);
    if (option?.negate) {
      throw UserError.at(name, {
        message: 'is not a flag of kubectl',
        fix: `write --${option.name().slice('no-'.length)}=false`,
      });
    }
    if (option && value !== undefined) {
      words.push(...(option.required ? [name, value] : [booleanWord(option, name, value)]));
    } else if (option?.required) {
      // The next word is a value, whatever it looks like.
      words.push(name, ...(takesNextWord(option) ? rest.splice(0, 1) : [String(option.presetArg)]));
    } else {
      words.push(arg);
    }
  }
  return [...words, ...rest];
}

function findOption(options: readonly Option[], flag: string): Option | undefined {
  return options.find(({ short, long }) => flag === short || flag === long);
}

/** A flag with a preset, such as `--dry-run`, takes a value only after `=`. */
function takesNextWord({ required, presetArg }: Option): boolean {
  return required && presetArg === undefined;
}

function booleanWord(option: Option, flag: string, value: string): string {
  if (/^(1|t|T|true|True|TRUE)$/.test(value)) return flag;
  if (/^(0|f|F|false|False|FALSE)$/.test(value)) return `--no-${option.name()}`;
  throw UserError.at(flag, {
    message: `${quote(value)} is not true or false`,
    fix: `write ${flag}, or ${flag}=false`,
  });
}
