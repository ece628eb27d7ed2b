import { setFlagsFromString } from 'node:v8';

/**
 * Most runs end within a second, and Node 20 would spend a third of their CPU time optimizing
 * functions that are about to finish, and waking threads to collect a few megabytes. Other versions
 * of V8 do not all know these flags, and would complain.
 */
export function tuneForShortRuns(): void {
  if (process.versions.v8.startsWith('11.')) {
    setFlagsFromString('--interrupt-budget=2000000 --no-parallel-scavenge');
  }
}
