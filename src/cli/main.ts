#!/usr/bin/env node
import { overview } from './help';
import type * as Program from './program';

const args = process.argv.slice(2);

if (args.length === 1 && (args[0] === '--help' || args[0] === '-h')) {
  // Loading commander would take about as long as Node's own start. The console also ignores a
  // closed pipe.
  console.log(overview().trimEnd());
} else {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  (require('./program') as typeof Program).run(args);
}
