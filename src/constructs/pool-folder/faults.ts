import * as path from 'node:path';
import { Damage, LEDGER_NAME } from './ledger';
import { describeOwner, Owner } from './owner';
import { Fault, UserError } from '../../model/problem';
import { list } from '../../model/text';

// What a synth says about a ledger that it cannot read, and about other apps' files.

/** @param outcome what the synth did, or could not do, without the ledger */
export function damageError(folder: string, { line, cause }: Damage, outcome: string): UserError {
  return UserError.at(`${path.join(folder, LEDGER_NAME)}:${line}`, {
    message: `could not be read, since it ${cause}, so ${outcome}`,
    fix:
      'leave the pool files, and correct this ledger or restore it from version control; ' +
      'in a merge, keep the files that either side lists',
  });
}

export function clashFault(folder: string, owner: Owner): Fault {
  return {
    message: `would be replaced, but ${describeOwner(owner, folder)} wrote it`,
    fix: sharingFix(folder, owner),
  };
}

export function yieldFault(folder: string, owner: Owner, names: readonly string[]): Fault {
  return {
    message: `this app did not write ${list(names)}, which ${describeOwner(owner, folder)} owns`,
    fix: sharingFix(folder, owner),
  };
}

export function handedOnFault(folder: string, heir: Owner): Fault {
  const reason = `${describeOwner(heir, folder)} emits it too`;
  return {
    message: `is no longer written by this app, but was kept, since ${reason}`,
    fix: 'to remove the pool, drop it from that app too; if that app is gone, delete the file',
  };
}

export function changedUnderFault(folder: string, sharers: readonly Owner[]): Fault {
  const others = list(sharers.map((sharer) => describeOwner(sharer, folder)));
  return {
    message: `was changed by this app, but is also emitted by ${others}`,
    fix: 'make the same change there, or give each app its own poolsOutdir on the Cluster',
  };
}

function sharingFix(folder: string, { script }: Owner): string {
  const separate = 'give each app its own poolsOutdir on the Cluster';
  if (script === undefined) return separate;
  const line = `"script": ${JSON.stringify(script)}`;
  const handOver = `delete the line ${line} from ${path.join(folder, LEDGER_NAME)}`;
  return `${separate}; or, if this app takes the other's place, ${handOver}`;
}
