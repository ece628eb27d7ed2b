import { Command } from 'commander';
import { UserError } from '../model/problem';
import { quote, shellWord } from '../model/text';

/** Reads `-f=path` as kubectl does. Commander would keep the `=` in the value. */
export function acceptShortEquals(command: Command): void {
  const parseOptions = command.parseOptions.bind(command);
  const takesValue = (flag: string): boolean =>
    command.options.some(
      ({ short, long, required }) => required && (flag === short || flag === long),
    );
  command.parseOptions = (args) => {
    const words: string[] = [];
    for (let index = 0; index < args.length; index++) {
      const arg = args[index];
      if (arg === '--') return parseOptions([...words, ...args.slice(index)]);
      if (takesValue(arg)) {
        words.push(arg, ...args.slice(++index, index + 1));
      } else if (arg[2] === '=' && takesValue(arg.slice(0, 2))) {
        words.push(arg.slice(0, 2), arg.slice(3));
      } else {
        words.push(arg);
      }
    }
    return parseOptions(words);
  };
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
