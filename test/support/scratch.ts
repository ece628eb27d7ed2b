import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

export const ROOT = path.resolve(__dirname, '../..');

const made = [];

/** A new empty folder, which is removed when the test file ends. */
export function scratch(parent = os.tmpdir()) {
  fs.mkdirSync(parent, { recursive: true });
  made.push(fs.mkdtempSync(path.join(parent, 'placement-')));
  return made.at(-1);
}

// The benchmarks borrow some of our builders, and run without Jest.
globalThis.afterAll?.(() =>
  made.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })),
);
