import * as path from 'node:path';
import { realPath } from './paths';

/**
 * An app, as the ledger names it: its entry script, with any `outdir` set in code. Paths start at
 * the pool folder and have forward slashes, so that they hold in every checkout.
 */
export interface Owner {
  /** Where the script cannot be known, the working directory, with a slash at its end. */
  readonly script?: string;
  /** In place of a script, which for a test is the runner's. */
  readonly test?: 'Testing.app()' | 'runner';
  readonly outdir?: string;
  /** When false, the `outdir` is just where the manifests once went. */
  readonly outdirSetInCode?: boolean;
}

/**
 * An app does not say where its `outdir` came from. One that differs from what cdk8s would choose
 * was set in code. One that does not may have been too, so it still matches the same path set in
 * code, and it matches any other that `--output` could have given. A script that builds several
 * apps that way needs a `poolsOutdir` for each.
 */
export function isSameApp(a: Owner, b: Owner): boolean {
  if (a.test !== b.test || compiledName(a.script) !== compiledName(b.script)) return false;
  return a.outdir === b.outdir || (!a.outdirSetInCode && !b.outdirSetInCode);
}

/** Of two records of one app, the one to keep. A flag such as `--output` must not change it. */
export function betterRecord(stored: Owner, running: Owner): Owner {
  const isNews = running.outdirSetInCode || stored.outdir === undefined;
  return isNews ? { ...running, script: stored.script } : stored;
}

export function hasUnknownScript({ script }: Owner): boolean {
  return script?.endsWith('/') ?? false;
}

/** A test's files give way, so that running the tests first cannot lock the real app out. */
export function givesWay(holder: Owner, comer: Owner): boolean {
  return holder.test === 'Testing.app()' || (holder.test === 'runner' && !comer.test);
}

/** Names an app for a user, with paths from the working directory. */
export function describeOwner(owner: Owner, folder: string): string {
  const shown = (stored: string): string =>
    path.relative('.', path.resolve(realPath(folder), stored)) || '.';
  const outdir = owner.outdirSetInCode ? ` with the outdir ${shown(owner.outdir!)}` : '';
  if (owner.script === undefined) return `a test${outdir}`;
  const article = hasUnknownScript(owner) ? 'an app in the folder' : 'the app';
  return `${article} ${shown(owner.script)}${outdir}`;
}

/** `main.ts` is the same app as the `main.js` that is compiled beside it. */
function compiledName(script: string | undefined): string | undefined {
  return script?.replace(/\.([cm]?)ts$/, '.$1js');
}
