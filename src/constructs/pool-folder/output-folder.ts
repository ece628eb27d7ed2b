import * as fs from 'node:fs';
import * as path from 'node:path';
import { Changes, planChanges } from './changes';
import { readFolder } from './folder';
import { formatLedger, LEDGER_NAME } from './ledger';
import { nearestExisting } from './paths';
import { runningApp } from './running-app';
import { UserError } from '../../model/problem';

// This folder writes a cluster's `poolsOutdir`. Terraform takes a missing file for a pool to
// destroy, and several apps and their tests may share one working directory. So a ledger names the
// app that wrote each file, and only that app may remove or replace it. A file that other apps
// emit too stays until the last of them drops it.

export interface FolderRequest {
  readonly poolsOutdir: string;
  /** The app's own, which is part of its identity. */
  readonly outdir: string;
  readonly emitPools: boolean;
  readonly files: Readonly<Record<string, string>>;
}

/**
 * Checks that the files can go in their folder, and returns the step that puts them there. The
 * check comes before cdk8s writes a manifest, and the step after it has written them all.
 */
export function stageFolder({ poolsOutdir, outdir, emitPools, files }: FolderRequest): () => void {
  return inFolder(poolsOutdir, () => {
    const folder = readFolder(poolsOutdir);
    const changes = planChanges(folder, { app: runningApp(outdir, poolsOutdir), emitPools, files });
    if (!changes.entries && changes.writes.size === 0) return () => warn(changes);

    fs.accessSync(nearestExisting(poolsOutdir), fs.constants.W_OK);
    const writes = new Map(changes.writes);
    if (changes.entries) writes.set(LEDGER_NAME, formatLedger(changes.entries));
    return () => {
      inFolder(poolsOutdir, () => apply(poolsOutdir, { ...changes, writes }));
      warn(changes);
    };
  });
}

function apply(folder: string, { writes, removals }: Changes): void {
  const draftOf = (name: string): string => path.join(folder, `.${name}.${process.pid}.tmp`);
  fs.mkdirSync(folder, { recursive: true });
  try {
    // All are written in full before any takes its place, so a full disk leaves the old set whole.
    for (const [name, content] of writes) {
      const mode = content.startsWith('#!') ? 0o755 : 0o644;
      fs.writeFileSync(draftOf(name), content, { mode });
    }
    for (const name of removals) {
      const file = path.join(folder, name);
      fs.rmSync(file, { force: true });
      process.stderr.write(`removed ${file}, which this app wrote and no longer emits\n`);
    }
    for (const name of writes.keys()) fs.renameSync(draftOf(name), path.join(folder, name));
  } finally {
    for (const name of writes.keys()) fs.rmSync(draftOf(name), { force: true });
  }
}

function warn({ warnings }: Changes): void {
  for (const warning of warnings) process.stderr.write(`warning: ${warning}\n`);
}

/** Words a failure of the file system for the user. */
function inFolder<T>(folder: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (UserError.is(error)) throw error;
    throw UserError.at(folder, {
      message: `cannot take the pool files: ${(error as Error).message}`,
      fix: 'make it a folder that you may write to, or set poolsOutdir on the Cluster',
    });
  }
}
