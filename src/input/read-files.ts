import * as fs from 'node:fs';
import * as path from 'node:path';
import { utf8Chunks } from './bytes';
import { errorAt, Found, Take } from './found';
import { LIMITS, PAST_LIMIT } from './limits';
import { readJson } from './read-json';
import { readYaml } from './read-yaml';
import { isMachineListing, readMachineListing } from '../machines';
import { compareText } from '../model/collections';
import { isJson } from '../model/json';
import { Fault, STANDARD_INPUT, UserError } from '../model/problem';

const EXTENSIONS = /\.(json|ya?ml)$/i;

export type Progress = (status: string) => void;

/**
 * Hands over every Kubernetes object in the files and folders named, and in standard input for `-`.
 */
export function readFiles(
  names: readonly string[],
  take: Take,
  progress: Progress = () => undefined,
): void {
  const seen = new Set<string>();

  function visit(name: string, named: boolean): void {
    const { isFolder, identity } = inspect(name);
    if (seen.has(identity)) return;
    seen.add(identity);
    if (!isFolder) {
      readFile(name, named, take, progress);
      return;
    }
    const entries = entriesOf(name);
    if (named && entries.length === 0) {
      throw UserError.at(name, {
        message: 'holds no .yaml, .yml or .json file',
        fix: 'synthesize or render into it first',
      });
    }
    for (const entry of entries) explainFailure(entry, () => visit(entry, false));
  }

  for (const name of names) explainFailure(name, () => visit(name, true));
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

/**
 * @param named the user named this very file, so it must not turn out to hold only something else
 */
function readFile(name: string, named: boolean, take: Take, progress: Progress): void {
  const file = name === '-' ? STANDARD_INPUT : name;
  const descriptor = name === '-' ? 0 : fs.openSync(name, 'r');
  let objects = 0;
  let other: Found | undefined;
  const listings: unknown[] = [];
  // The readers hand over an array item by item, and two clouds list their machines as one.
  const listedMachines: unknown[] = [];
  try {
    readContent(file, descriptor, (found) => {
      const { value } = found;
      const lacksVersion = isJson(value) && value.apiVersion === undefined;
      if (lacksVersion && isMachineListing(value)) {
        listings.push(value);
      } else if (lacksVersion && isMachineListing([value])) {
        listedMachines.push(value);
      } else if (isObject(found)) {
        objects++;
        if (objects % 100 === 0) progress(`reading ${file}: ${objects} objects`);
        take(found);
      } else {
        other ??= found;
      }
    });
  } finally {
    if (name !== '-') fs.closeSync(descriptor);
  }
  if (listedMachines.length > 0) listings.push(listedMachines);
  for (const value of listings) {
    const machineTypes = readMachineListing(value, file);
    take({ value, source: { file }, lineOf: () => undefined, machineTypes });
  }
  if (named && other && objects + listings.length === 0) {
    throw errorAt(other.source, {
      message: 'holds no Kubernetes object: nothing in it has a kind',
      fix: 'give manifests, or the output of "kubectl get -o yaml"',
    });
  }
}

function readContent(file: string, descriptor: number, take: Take): void {
  const rest = utf8Chunks(file, descriptor);
  const head = rest.next().value ?? Buffer.alloc(0);
  const isJsonFile = looksLikeJson(head.toString());
  const limit = isJsonFile ? 'jsonBytes' : 'yamlBytes';
  const checkSize = (bytes: number): void => {
    if (bytes > LIMITS[limit]) throw UserError.at(file, PAST_LIMIT[limit]);
  };

  // A file tells its size at once, and a pipe only as it is read.
  checkSize(fs.fstatSync(descriptor).size);
  function* chunks(): Generator<Buffer> {
    yield head;
    let read = head.length;
    for (const chunk of rest) {
      read += chunk.length;
      checkSize(read);
      yield chunk;
    }
  }

  if (isJsonFile) readJson(file, chunks(), take);
  else readYaml(file, Buffer.concat([...chunks()]).toString(), take);
}

/** YAML may start with a bracket too, but then has bare keys, comments or document markers. */
function looksLikeJson(head: string): boolean {
  const startsAsObject = /^[\s[]*\{\s*(["}/]|$)/.test(head);
  const startsAsArray = /^\s*\[[\s[]*([\]"]|$)/.test(head);
  const hasYamlLine = /^(---|[ \t]*#)/m.test(head);
  return (startsAsObject || startsAsArray) && !hasYamlLine;
}

/**
 * False for the other data that lies beside manifests, such as Helm's values. What is nearly an
 * object is refused.
 */
function isObject({ value, source }: Found): boolean {
  if (!isJson(value)) {
    throw errorAt(source, {
      message: `holds a bare ${typeof value} where a Kubernetes object should be`,
      fix: 'give YAML or JSON manifests',
    });
  }
  if (typeof value.kind === 'string' && value.kind !== '') return true;
  const keys = Object.keys(value);
  const hasObjectKey = keys.some((key) => /^(kind|metadata|spec)$/i.test(key.trim()));
  const endsAfterApiVersion = keys.join() === 'apiVersion';
  if (hasObjectKey || endsAfterApiVersion) {
    throw errorAt(source, {
      message: 'this object has no kind',
      fix: 'add "kind" beside "apiVersion", and check that the file is not cut off or misindented',
    });
  }
  return false;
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
