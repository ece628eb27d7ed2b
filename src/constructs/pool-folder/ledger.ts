import { createHash } from 'node:crypto';
import { Owner } from './owner';
import { compareText, groupBy } from '../../model/collections';
import { isJson, Json } from '../../model/json';
import { UserError } from '../../model/problem';

// The ledger says which app wrote each file of a pool folder, and what it wrote.
//
// Format 1 is `{ files }`, a digest by name, with no owner. Format 2 adds `apps`, each an owner with
// its own `files`. A version that knows only format 1 ignores `formatVersion`: it replaces any file
// in the top `files`, and removes one that it does not write if the digest there matches. So format
// 2 still lists every name at the top, but with no digest. That version then works as before, and
// removes nothing.

export const LEDGER_NAME = '.cdk8s-placement';
const FORMAT_VERSION = 2;
const NO_DIGEST = 'see apps';

export interface LedgerEntry {
  /** Absent when the file is there for any app that writes it to adopt. */
  readonly owner?: Owner;
  readonly digest: string;
}

export interface Ledger {
  /** By file name. */
  readonly entries: ReadonlyMap<string, LedgerEntry>;
  /** It could not be read, so it lists nothing, which errs on the side of keeping files. */
  readonly isDamaged: boolean;
}

/** A name that stays inside the folder on every system, and is not hidden. */
export function isPlainFileName(name: string): boolean {
  return /^[A-Za-z0-9_][\w.@+-]{0,199}$/.test(name);
}

/** Ignores line endings, which a checkout may change. */
export function digestOf(content: string): string {
  return createHash('sha256').update(content.replace(/\r\n/g, '\n')).digest('hex');
}

/** @param text undefined when there is no ledger yet */
export function parseLedger(file: string, text: string | undefined): Ledger {
  const entries = new Map<string, LedgerEntry>();
  if (text === undefined) return { entries, isDamaged: false };

  const json = parseObject(text);
  if (json.formatVersion > FORMAT_VERSION) {
    throw UserError.at(file, {
      message: `has format ${json.formatVersion}, but this version reads up to ${FORMAT_VERSION}`,
      fix: 'upgrade cdk8s-placement',
    });
  }
  const apps: unknown = json.apps ?? [{ files: json.files }];
  if (!Array.isArray(apps) || !apps.every(isWellFormed)) return { entries, isDamaged: true };

  for (const { files, script, test, outdir, outdirSetInCode } of apps) {
    const owner = script || test ? { script, test, outdir, outdirSetInCode } : undefined;
    for (const [name, digest] of Object.entries<string>(files)) {
      entries.set(name, { owner, digest });
    }
  }
  return { entries, isDamaged: false };
}

export function formatLedger(entries: ReadonlyMap<string, LedgerEntry>): string {
  const sorted = [...entries].sort(([a], [b]) => compareText(a, b));
  const byOwner = groupBy(sorted, ([, { owner }]) => owner);
  const apps = [...byOwner].map(([owner, owned]) => ({
    // Never the last key, so that a user who deletes its line is left with valid JSON.
    script: owner?.script,
    ...owner,
    files: Object.fromEntries(owned.map(([name, { digest }]) => [name, digest])),
  }));
  const files = Object.fromEntries(sorted.map(([name]) => [name, NO_DIGEST]));
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, apps, files }, undefined, 2)}\n`;
}

function parseObject(text: string): Json {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, '')) ?? {};
  } catch {
    return {};
  }
}

function isWellFormed(app: unknown): app is Json {
  if (!isJson(app) || !isJson(app.files)) return false;
  const texts = [app.script ?? '', app.test ?? '', ...Object.values(app.files)];
  if (app.outdirSetInCode) texts.push(app.outdir);
  const areTexts = texts.every((value) => typeof value === 'string');
  return areTexts && Object.keys(app.files).every(isPlainFileName);
}
