import { Command } from 'commander';
import * as audit from './audit';
import * as capacity from './capacity';
import * as check from './check';
import * as explain from './explain';
import * as importCommand from './import';
import * as plan from './plan';
import * as where from './where';

interface Definition {
  /** The question that the command answers, for the help. */
  readonly summary: string;
  /** Adds its arguments, flags and action. */
  define(command: Command): void;
}

/** In the order of the help. */
export const COMMANDS: Record<string, Definition> = {
  check,
  where,
  explain,
  audit,
  plan,
  capacity,
  import: importCommand,
};
