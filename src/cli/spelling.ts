import { Command, Option } from 'commander';
import { UserError } from '../model/problem';
import { quote, shellWord } from '../model/text';

/** Reads `-f=path` as kubectl does. Commander would keep the `=` in the value. */
export function acceptShortEquals(command: Command): void {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(splitShortEquals(args, command.options));
}

function splitShortEquals(args: readonly string[], options: readonly Option[]): string[] {
  const takesValue = (flag: string): boolean => findOption(options, flag)?.required ?? false;
  const rest = [...args];
  const words: string[] = [];
  while (rest.length > 0 && rest[0] !== '--') {
    const word = rest.shift()!;
    const shortFlag = word.slice(0, 2);
    if (takesValue(word)) {
      // The next word is a value, whatever it looks like.
      words.push(word, ...rest.splice(0, 1));
    } else if (word[2] === '=' && takesValue(shortFlag)) {
      words.push(shortFlag, word.slice(3));
    } else {
      words.push(word);
    }
  }
  return [...words, ...rest];
}

export function findOption(options: readonly Option[], flag: string): Option | undefined {
  return options.find(({ short, long }) => flag === short || flag === long);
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
