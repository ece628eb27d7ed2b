import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

/**
 * The folder under which `.ci/install-tools` makes one conda environment for each set of programs.
 */
export const TOOLS =
  process.env.PLACEMENT_TOOLS ?? path.join(os.homedir(), '.cache', 'cdk8s-placement');

/** The path of an installed program. A missing one fails the test. */
export function tool(environment, name) {
  const file = path.join(TOOLS, environment, 'bin', name);
  if (!fs.existsSync(file)) {
    throw new Error(`${name} is not at ${file}. Run .ci/install-tools, or set PLACEMENT_TOOLS.`);
  }
  return file;
}

/**
 * A vendor's schema or manifest, which this repository does not hold. Only `*.outside.test.ts`
 * files may ask.
 */
export function outsideFile(...parts) {
  const folder = process.env.PLACEMENT_OUTSIDE_FILES;
  const file = folder && path.resolve(folder, ...parts);
  if (!file || !fs.existsSync(file)) {
    throw new Error(
      `${path.join(...parts)} is missing. Set PLACEMENT_OUTSIDE_FILES to the folder that holds it: see CONTRIBUTING.md.`,
    );
  }
  return file;
}
