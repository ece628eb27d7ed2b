import * as fs from 'node:fs';
import * as path from 'node:path';

/** A path as the ledger holds it, which is the same in every checkout and on every system. */
export function pathFrom(folder: string, target: string): string {
  return withSlashes(path.relative(realPath(folder), realPath(target))) || '.';
}

export function withSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

/** Follows the links in a path whose end need not exist yet. */
export function realPath(file: string): string {
  const existing = nearestExisting(file);
  return path.join(fs.realpathSync(existing), path.relative(existing, file));
}

export function nearestExisting(file: string): string {
  let existing = path.resolve(file);
  while (!fs.existsSync(existing) && existing !== path.dirname(existing)) {
    existing = path.dirname(existing);
  }
  return existing;
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
