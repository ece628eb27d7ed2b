import * as fs from 'node:fs';
import * as path from 'node:path';
import { utf8Chunks } from './bytes';
import { Take } from './found';
import { kustomizationIn, readKustomization, refuseUnbuilt } from './kustomize';
import { Content, readFile } from './read-file';
import { compareText } from '../model/collections';
import { Fault, STANDARD_INPUT, UserError } from '../model/problem';

const EXTENSIONS = /\.(json|ya?ml)$/i;

const NO_FILES: Fault = {
  message: 'holds no .yaml, .yml or .json file',
  fix: 'synthesize or render into it first',
};

const ONLY_STRAY_FILES: Fault = {
  message: 'holds YAML or JSON files, but no Kubernetes object',
  fix: 'name the folder of the manifests, or synthesize or render into this one first',
};

export type Progress = (status: string) => void;

/**
 * Hands over every Kubernetes object in the files and folders named, and in standard input for `-`.
 * A kustomize folder is built first.
 * @returns the files of those folders that hold something else, and were passed over
 */
export function readFiles(
  names: readonly string[],
  take: Take,
  progress: Progress = () => undefined,
): string[] {
  const seen = new Set<string>();
  const strayFiles = new Map<string, string>();
  let objects = 0;

  const takeAndCount: Take = (found) => {
    objects++;
    if (objects % 100 === 0) progress(`reading ${found.source.file}: ${objects} objects`);
    take(found);
  };

  function visit(name: string, named: boolean): Content {
    const { isFolder, identity } = inspect(name);
    if (seen.has(identity)) return 'objects';
    seen.add(identity);
    const content = isFolder ? visitFolder(name, named) : visitFile(name, named);
    // It is still to be refused if it is named later.
    if (content !== 'objects') seen.delete(identity);
    if (content === 'stray' && !isFolder && !isPoolConfig(name)) strayFiles.set(identity, name);
    return content;
  }

  function visitFile(file: string, named: boolean): Content {
    refuseUnbuilt(file);
    return readFile(file, named, takeAndCount);
  }

  function visitFolder(folder: string, named: boolean): Content {
    const kustomization = kustomizationIn(folder);
    if (kustomization) {
      if (!named) refuseUnbuilt(kustomization);
      readKustomization(kustomization, takeAndCount);
      return 'objects';
    }
    const entries = entriesOf(folder);
    const contents = entries.map((entry) => explainFailure(entry, () => visit(entry, false)));
    if (contents.includes('objects')) return 'objects';

    const content = contents.includes('stray') ? 'stray' : 'nothing';
    if (named && entries.length === 0) throw UserError.at(folder, NO_FILES);
    if (named && content === 'stray') throw UserError.at(folder, ONLY_STRAY_FILES);
    return content;
  }

  for (const name of names) explainFailure(name, () => visit(name, true));
  return [...strayFiles.values()];
}

/** A synth writes each pool's config beside the `pools.json` that tells of it, so none is missed. */
function isPoolConfig(file: string): boolean {
  return fs.existsSync(path.join(path.dirname(file), 'pools.json'));
}

/** All of standard input as text. Undefined if it is longer than the limit. */
export function readStandardInput(mostBytes: number): string | undefined {
  return explainFailure(STANDARD_INPUT, () => textOf(STANDARD_INPUT, 0, mostBytes));
}

/** All of a file as text. Undefined if it is longer than the limit. */
export function readText(name: string, mostBytes: number): string | undefined {
  return explainFailure(name, () => {
    const descriptor = fs.openSync(name, 'r');
    try {
      return textOf(name, descriptor, mostBytes);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

function textOf(file: string, descriptor: number, mostBytes: number): string | undefined {
  let bytes = Buffer.alloc(0);
  for (const chunk of utf8Chunks(file, descriptor)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > mostBytes) return undefined;
  }
  return new TextDecoder().decode(bytes);
}

/** The identity is the same for every name of one file, so that links cannot repeat it. */
function inspect(name: string): { isFolder: boolean; identity: string } {
  if (name === '-') return { isFolder: false, identity: name };
  const stats = fs.statSync(name);
  // A pipe from a shell's <(...) has no real path.
  const identity = stats.isFIFO() ? name : fs.realpathSync(name);
  return { isFolder: stats.isDirectory(), identity };
}

function entriesOf(folder: string): string[] {
  return fs
    .readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort(compareText)
    .map((name) => path.join(folder, name))
    .filter((entry) => EXTENSIONS.test(entry) || isDirectory(entry));
}

function isDirectory(name: string): boolean {
  return fs.statSync(name, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Turns the system's errors into ones for the user. */
function explainFailure<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw UserError.at(name || '-f', systemFault(name, code));
  }
}

function systemFault(name: string, code: string | undefined): Fault {
  if (/^https?:\/\//.test(name)) {
    return {
      message: 'is a URL, and only local files are read',
      fix: 'download it, or pipe it to -f -',
    };
  }
  if (code === 'ENOENT' || code === 'ENOTDIR') {
    return { message: 'does not exist', fix: 'check the path' };
  }
  const fix = code === 'EACCES' ? 'check its permissions' : 'check the path';
  return { message: `cannot be read (${code})`, fix };
}
