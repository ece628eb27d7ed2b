import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { canonical, isJson } from '../../model/json';
import { POOLS_FILE_KIND, POOLS_FILE_NAME } from '../../model/pools-file';
import { UserError } from '../../model/problem';

/** Holds the digest of each file that we wrote, so that we can tell ours from the user's. */
const LEDGER = '.cdk8s-placement';

/** A name that stays inside the folder on every system, and is not hidden. */
export function isPlainFileName(name: string): boolean {
  return /^[A-Za-z0-9_][\w.@+-]{0,199}$/.test(name);
}

/**
 * Checks that files can go in a folder, and returns the step that writes them and removes our stale
 * ones. A file that we did not write is never replaced or removed.
 */
export function stageFolder(folder: string, files: Readonly<Record<string, string>>): () => void {
  const at = (name: string): string => path.join(folder, name);
  const read = (name: string): string | undefined =>
    inFolder(folder, () =>
      fs.statSync(at(name), { throwIfNoEntry: false })
        ? fs.readFileSync(at(name), 'utf8')
        : undefined,
    );
  const ledger = parseLedger(read(LEDGER));
  inFolder(folder, () => requireWritable(folder));

  const changed = Object.entries(files).filter(([name, content]) => {
    const present = read(name);
    const isOurs =
      present === undefined ||
      ledger.has(name) ||
      (name === POOLS_FILE_NAME && present.includes(POOLS_FILE_KIND));
    if (isOurs || present === content) return present !== content;
    throw UserError.at(at(name), {
      message: "would be replaced by a pool's config, but cdk8s-placement did not write it",
      fix: 'move or delete the file, or set poolsOutdir on the Cluster',
    });
  });
  // One that the user has since edited is theirs now.
  const stale = [...ledger]
    .filter(([name, hash]) => !Object.hasOwn(files, name) && digest(read(name) ?? '') === hash)
    .map(([name]) => name);
  const digests = Object.fromEntries(
    Object.entries(files).map(([name, content]) => [name, digest(content)]),
  );
  const writes = [
    ...changed,
    [LEDGER, `${JSON.stringify({ formatVersion: 1, files: canonical(digests) }, undefined, 2)}\n`],
  ];

  return () =>
    inFolder(folder, () => {
      fs.mkdirSync(folder, { recursive: true });
      const draft = (name: string): string => at(`.${name}.${process.pid}.tmp`);
      try {
        // All are written in full before any takes its place, so a full disk leaves the old set
        // whole.
        for (const [name, content] of writes) {
          fs.writeFileSync(draft(name), content, {
            mode: content.startsWith('#!') ? 0o755 : 0o644,
          });
        }
        for (const name of stale) fs.rmSync(at(name), { force: true });
        for (const [name] of writes) fs.renameSync(draft(name), at(name));
      } finally {
        for (const [name] of writes) fs.rmSync(draft(name), { force: true });
      }
    });
}

function requireWritable(folder: string): void {
  let existing = path.resolve(folder);
  while (!fs.existsSync(existing)) existing = path.dirname(existing);
  fs.accessSync(existing, fs.constants.W_OK);
}

// A checkout may have changed the line endings.
function digest(content: string): string {
  return createHash('sha256').update(content.replace(/\r\n/g, '\n')).digest('hex');
}

// A damaged ledger claims no file, which errs on the side of keeping them.
function parseLedger(text: string | undefined): Map<string, unknown> {
  try {
    const { files } = JSON.parse(text?.replace(/^\uFEFF/, '') ?? '{}');
    return new Map(
      Object.entries(isJson(files) ? files : {}).filter(([name]) => isPlainFileName(name)),
    );
  } catch {
    return new Map();
  }
}

function inFolder<T>(folder: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw UserError.at(folder, {
      message: `cannot take the pool files: ${(error as Error).message}`,
      fix: 'make it a folder that you may write to, or set poolsOutdir on the Cluster',
    });
  }
}
