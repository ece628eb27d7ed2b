import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { COMMANDS, overview, programName } from './help';
import { acceptShortEquals, refuseArguments } from './spelling';
import { EXIT } from './terminal';
import { tuneForShortRuns } from './tuning';
import { packageInfo } from './version';
import { UserError } from '../model/problem';
import { safeText } from '../report/plain-text';

export function run(args: readonly string[]): void {
  // A reader such as `head` may leave before we have finished.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') fail(new UserError(`cannot write the output: ${error.message}`));
    process.exit();
  });
  process.stderr.on('error', () => process.exit());
  main(args).catch(fail);
}

async function main(args: readonly string[]): Promise<void> {
  const program = new Command(programName())
    .version(packageInfo().version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(safeText(text)) });
  program.helpInformation = overview;
  const named = args.find((arg) => Object.hasOwn(COMMANDS, arg));
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name !== named) continue;
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    require(join(__dirname, 'commands', name)).define(command);
    acceptShortEquals(command);
    if (command.registeredArguments.length === 0) refuseArguments(command);
  }
  // After the last module has loaded, since a changed flag makes Node compile its own modules from
  // source.
  program.hook('preAction', tuneForShortRuns);
  await program.parseAsync(args, { from: 'user' });
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else if (UserError.is(error)) {
    process.stderr.write(`error: ${safeText(error.message)}\n`);
    process.exitCode = EXIT.badInput;
  } else {
    const detail = safeText(String((error as Error)?.stack ?? error));
    process.stderr.write(
      `${detail}\nThis is a bug in cdk8s-placement. Please report it at ${packageInfo().homepage}/issues\n`,
    );
    process.exitCode = EXIT.crash;
  }
}
