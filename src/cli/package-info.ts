import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** This package's version, and where its source and docs are. */
export function packageInfo(): { version: string; homepage: string } {
  const file = join(__dirname, '../../package.json');
  const { version, repository } = JSON.parse(readFileSync(file, 'utf8'));
  return { version, homepage: repository.url.replace(/\.git$/, '') };
}
