#!/usr/bin/env node
/**
 * The command line. Each file in `commands` declares its flags, loads a `View` through `input`,
 * asks `rules` or `operations`, and prints what `report` makes of the answer. This file joins them
 * into one program, and turns whatever is thrown into a message and an exit status.
 */
import { basename } from 'node:path';
import { Command, CommanderError } from 'commander';
import { COMMANDS } from './commands';
import { packageInfo } from './package-info';
import { acceptKubectlSpelling, commandFirst, refuseArguments } from './spelling';
import { writeOut } from './standard-output';
import { EXIT } from './terminal';
import { UserError } from '../model/problem';
import { safeText } from '../report/plain-text';

const DESCRIPTION =
  'Answers where Kubernetes pods can run, from manifests or a live cluster. It only reads.';

const EXIT_STATUS = `
Exit status: 0 when all is fine, 1 for findings of severity error, 2 for bad usage or input.`;

function createProgram(): Command {
  const program = new Command(programName())
    .description(DESCRIPTION)
    .version(packageInfo().version)
    .addHelpText('after', EXIT_STATUS)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut, outputError: (text, write) => write(safeText(text)) });
  for (const [name, { summary, define }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    define(command);
    acceptKubectlSpelling(command);
    if (command.registeredArguments.length === 0) refuseArguments(command);
  }
  return program.configureHelp({ subcommandTerm: (command) => command.name() });
}

/** What the user typed to start us. */
function programName(): string {
  const isKubectlPlugin = basename(process.argv[1]).startsWith('kubectl-');
  return isKubectlPlugin ? 'kubectl placement' : 'cdk8s-placement';
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has already written its message, or the help.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else if (UserError.is(error)) {
    process.stderr.write(`error: ${safeText(error.message)}\n`);
    process.exitCode = EXIT.badInput;
  } else {
    const detail = safeText(String((error as Error)?.stack ?? error));
    const request = `Please report it at ${packageInfo().homepage}/issues`;
    process.stderr.write(`${detail}\nThis is a bug in cdk8s-placement. ${request}\n`);
    process.exitCode = EXIT.crash;
  }
}

// A reader of both streams, such as `head`, may leave before we have finished.
process.stderr.on('error', () => process.exit());

const root = createProgram();
root.parseAsync(commandFirst(process.argv.slice(2), root), { from: 'user' }).catch(fail);
