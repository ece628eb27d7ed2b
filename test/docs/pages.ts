import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from '../support/scratch';

/** Every page that is written by hand, with its path from the root. */
export function markdownFiles() {
  const under = (folder) =>
    fs
      .readdirSync(path.join(ROOT, folder), { recursive: true })
      .map((name) => path.join(folder, String(name)));
  return ['README.md', 'CONTRIBUTING.md', ...under('docs'), ...under('examples')]
    .filter((name) => name.endsWith('.md') && !name.includes('node_modules'))
    .map((name) => ({ name, text: fs.readFileSync(path.join(ROOT, name), 'utf8') }));
}
