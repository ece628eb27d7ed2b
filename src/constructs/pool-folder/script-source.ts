import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'jsonc-parser';
import { isInside } from './paths';
import { unique } from '../../model/collections';
import { Json } from '../../model/json';

/**
 * The TypeScript file that a script was compiled from, so that `node lib/main.js` is the same app
 * as `ts-node src/main.ts`. Taking two apps for one could lose a file, so unless a `tsconfig.json`
 * shows exactly one source, this gives the script itself.
 */
export function sourceOf(script: string): string {
  let folder = script;
  while (folder !== path.dirname(folder)) {
    folder = path.dirname(folder);
    const sources = possibleSources(script, folder).filter((file) => fs.existsSync(file));
    if (sources.length > 0) return sources.length === 1 ? sources[0] : script;
  }
  return script;
}

function possibleSources(script: string, project: string): string[] {
  const config = readTsconfig(project);
  const outDir: unknown = config.compilerOptions?.outDir;
  if (typeof outDir !== 'string') return [];
  const compiled = path.resolve(project, outDir);
  if (!isInside(compiled, script)) return [];

  const name = path.relative(compiled, script).replace(/\.([cm]?)js$/, '.$1ts');
  return unique(sourceRoots(config).map((root) => path.resolve(project, root, name)));
}

/** Without a `rootDir`, the compiler takes the deepest folder that holds all of its input. */
function sourceRoots({ compilerOptions, include, files }: Json): string[] {
  if (typeof compilerOptions.rootDir === 'string') return [compilerOptions.rootDir];
  const inputs = [include, files].flat().filter((input) => typeof input === 'string');
  return ['.', 'src', ...inputs.map(folderOfPattern)];
}

/** `app/*.ts` and `app/main.ts` both give `app/`. */
function folderOfPattern(pattern: string): string {
  return pattern.replace(/[^/]*(\*.*|\.[cm]?ts)$/, '');
}

function readTsconfig(project: string): Json {
  try {
    return parse(fs.readFileSync(path.join(project, 'tsconfig.json'), 'utf8')) ?? {};
  } catch {
    return {};
  }
}
