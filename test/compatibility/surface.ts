import * as fs from 'node:fs';
import * as path from 'node:path';
import { Command } from 'commander';
import { COMMANDS } from '../../src/cli/commands';
import { BUILT_IN_IDS } from '../../src/rules/ids';
import { ROOT } from '../support/scratch';

/** Each command's flags as a user types them, hidden ones and the formats of `-o` included. */
export function flags() {
  return Object.fromEntries(
    Object.keys(COMMANDS).map((name) => {
      const command = new Command(name);
      jest.requireActual(`../../src/cli/commands/${name}`).define(command);
      const spellings = command.options
        .filter(({ negate }) => !negate)
        .flatMap(({ short, long, required, argChoices }) =>
          [short, long]
            .filter(Boolean)
            .flatMap(
              (flag) =>
                argChoices?.map((choice) => `${flag} ${choice}`) ??
                (required ? `${flag} VALUE` : flag),
            ),
        );
      return [name, spellings];
    }),
  );
}

/** Plan has no registry of rules, so its ids are read from its source. */
export function ruleIds() {
  const folder = path.join(ROOT, 'src/operations/plan');
  const source = fs
    .readdirSync(folder)
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8'))
    .join('\n');
  const plan = new Set(
    Array.from(source.matchAll(/(?:\brule:|finding\(\[.*?\],) '([a-z-]+)'/g), ([, id]) => id),
  );
  return { check: [...BUILT_IN_IDS], plan: [...plan] };
}
