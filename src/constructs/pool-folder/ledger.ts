import { createHash } from 'node:crypto';
import { findNodeAtLocation, ParseError, parseTree } from 'jsonc-parser';
import { Owner } from './owner';
import { compareText, unique } from '../../model/collections';
import { isJson, Json } from '../../model/json';
import { UserError } from '../../model/problem';

// The ledger says which app wrote each file of a pool folder, and what it wrote.
//
// Format 1 is `{ files }`, a digest by name, with no owner. Format 2 adds `apps`, each an owner with
// its own `files`. A version that knows only format 1 ignores `formatVersion`: it replaces any file
// in the top `files`, and removes one that it does not write if the digest there matches. So format
// 2 still lists every name at the top, but with no digest. That version then works as before, and
// removes nothing. An app's `alsoEmits` names the files that it emits but another app wrote.

export const LEDGER_NAME = '.cdk8s-placement';
const FORMAT_VERSION = 2;
const NO_DIGEST = 'see apps';

export interface LedgerEntry {
  /** Absent when the file is there for any app that writes it to adopt. */
  readonly owner?: Owner;
  /** The other apps that emit the file. It stays for them when its owner drops it. */
  readonly sharers: readonly Owner[];
  readonly digest: string;
}

export interface Ledger {
  /** By file name. */
  readonly entries: ReadonlyMap<string, LedgerEntry>;
  /** Where it could not be read. It then lists nothing, which errs on the side of keeping files. */
  readonly damage?: Damage;
}

export interface Damage {
  readonly line: number;
  readonly cause: string;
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
  if (text === undefined) return { entries };

  const json = parseObject(text);
  if (json.formatVersion > FORMAT_VERSION) {
    throw UserError.at(file, {
      message: `has format ${json.formatVersion}, but this version reads up to ${FORMAT_VERSION}`,
      fix: 'upgrade cdk8s-placement',
    });
  }
  const apps: unknown = json.apps ?? [{ files: json.files }];
  if (!Array.isArray(apps) || !apps.every(isWellFormed)) {
    return { entries, damage: findDamage(text, apps) };
  }

  const owners = apps.map(ownerOf);
  for (const [index, { files }] of apps.entries()) {
    for (const [name, digest] of Object.entries<string>(files)) {
      const sharers = owners.filter((_, other) => apps[other].alsoEmits?.includes(name));
      entries.set(name, { owner: owners[index], sharers: sharers.filter(isOwner), digest });
    }
  }
  return { entries };
}

export function formatLedger(entries: ReadonlyMap<string, LedgerEntry>): string {
  const sorted = [...entries].sort(([a], [b]) => compareText(a, b));
  const owners = unique(sorted.flatMap(([, { owner, sharers }]) => [owner, ...sharers]));
  const apps = owners.map((app) => {
    const owned = sorted.filter(([, { owner }]) => owner === app);
    const shared = sorted.filter(([, { sharers }]) => app && sharers.includes(app));
    return {
      // Never the last key, so that a user who deletes its line is left with valid JSON.
      script: app?.script,
      ...app,
      files: Object.fromEntries(owned.map(([name, { digest }]) => [name, digest])),
      alsoEmits: shared.length > 0 ? shared.map(([name]) => name) : undefined,
    };
  });
  const files = Object.fromEntries(sorted.map(([name]) => [name, NO_DIGEST]));
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, apps, files }, undefined, 2)}\n`;
}

function ownerOf({ script, test, outdir, outdirSetInCode }: Json): Owner | undefined {
  return script || test ? { script, test, outdir, outdirSetInCode } : undefined;
}

function isOwner(owner: Owner | undefined): owner is Owner {
  return owner !== undefined;
}

function findDamage(text: string, apps: unknown): Damage {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const marker = text.search(/^(<{7}|={7}|>{7})/m);
  if (marker >= 0) return { line: lineAt(marker), cause: 'holds the marker of a merge conflict' };

  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { disallowComments: true });
  if (errors.length > 0) return { line: lineAt(errors[0].offset), cause: 'is not valid JSON' };

  const index = [apps].flat().findIndex((app) => !isWellFormed(app));
  const node = root && findNodeAtLocation(root, ['apps', index]);
  return { line: lineAt(node?.offset ?? 0), cause: 'does not list files as a ledger does' };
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
  if (!Array.isArray(app.alsoEmits ?? [])) return false;
  const texts = [app.script ?? '', app.test ?? '', ...Object.values(app.files)];
  if (app.outdirSetInCode) texts.push(app.outdir);
  const areTexts = texts.every((value) => typeof value === 'string');
  return areTexts && Object.keys(app.files).every(isPlainFileName);
}
