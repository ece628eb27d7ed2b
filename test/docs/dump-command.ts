import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from '../support/scratch';

/** The shell lines with which the docs save a cluster as `cluster.yaml`. */
export function dumpCommand() {
  const page = fs.readFileSync(path.join(ROOT, 'docs/cli/README.md'), 'utf8');
  return /```sh\n(kinds=[^]*?)```/.exec(page)[1];
}
