import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** This package's version, and where its source and docs are. */
export function packageInfo(): { version: string; homepage: string } {
  // This code is also bundled into each command, one folder down.
  const root = join(__dirname, basename(__dirname) === 'commands' ? '../../..' : '../..');
  const { version, repository } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return { version, homepage: repository.url.replace(/\.git$/, '') };
}
