import * as fs from 'node:fs';
import * as path from 'node:path';
import { utf8Chunks } from './bytes';
import { errorAt, Found, Take } from './found';
import { LIMITS, PAST_LIMIT } from './limits';
import { readJson } from './read-json';
import type * as Yaml from './read-yaml';
import { compareText } from '../model/collections';
import { isJson } from '../model/json';
import { STANDARD_INPUT, UserError } from '../model/problem';

const EXTENSIONS = /\.(json|ya?ml)$/i;

/**
 * Hands over every Kubernetes object in the files and folders named, and in standard input for `-`.
 */
export function readFiles(
  names: readonly string[],
  take: Take,
  progress: (status: string) => void = () => undefined,
): void {
  const seen = new Set<string>();
  const isNew = (name: string): boolean => {
    // A pipe from a shell's <(...) has no real path.
    const key = name === '-' || fs.statSync(name).isFIFO() ? name : fs.realpathSync(name);
    return !seen.has(key) && Boolean(seen.add(key));
  };
  const visit = (name: string, named: boolean): void =>
    explainFailure(name, () => {
      const isFolder = name !== '-' && fs.statSync(name).isDirectory();
      if (!isNew(name)) return;
      if (!isFolder) return readFile(name, named, take, progress);
      const entries = entriesOf(name);
      if (named && entries.length === 0) {
        throw UserError.at(name, {
          message: 'holds no .yaml, .yml or .json file',
          fix: 'synthesize or render into it first',
        });
      }
      entries.forEach((entry) => visit(entry, false));
    });
  names.forEach((name) => visit(name, true));
}

function entriesOf(folder: string): string[] {
  return fs
    .readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort(compareText)
    .map((name) => path.join(folder, name))
    .filter(
      (entry) =>
        EXTENSIONS.test(entry) || fs.statSync(entry, { throwIfNoEntry: false })?.isDirectory(),
    );
}

/**
 * @param named the user named this very file, so it must not turn out to hold only something else
 */
function readFile(
  name: string,
  named: boolean,
  take: Take,
  progress: (status: string) => void,
): void {
  const file = name === '-' ? STANDARD_INPUT : name;
  const descriptor = name === '-' ? 0 : fs.openSync(name, 'r');
  let objects = 0;
  let other: Found | undefined;
  try {
    readContent(file, descriptor, (found) => {
      if (!isObject(found)) {
        other ??= found;
        return;
      }
      if (++objects % 100 === 0) progress(`reading ${file}: ${objects} objects`);
      take(found);
    });
  } finally {
    if (name !== '-') fs.closeSync(descriptor);
  }
  if (named && other && objects === 0) {
    throw errorAt(other.source, {
      message: 'holds no Kubernetes object: nothing in it has a kind',
      fix: 'give manifests, or the output of "kubectl get -o yaml"',
    });
  }
}

function readContent(file: string, descriptor: number, take: Take): void {
  const chunks = utf8Chunks(file, descriptor);
  const head = chunks.next().value ?? Buffer.alloc(0);
  const json = looksLikeJson(head.toString('latin1'));
  const limit = json ? 'jsonBytes' : 'yamlBytes';
  function* limited(): Generator<Buffer> {
    const size = fs.fstatSync(descriptor).size;
    for (let chunk: Buffer | undefined = head, read = 0; chunk; chunk = chunks.next().value) {
      read += chunk.length;
      if (Math.max(size, read) > LIMITS[limit]) throw UserError.at(file, PAST_LIMIT[limit]);
      yield chunk;
    }
  }
  if (json) return readJson(file, limited(), take);
  // Loading js-yaml would be a good part of a short run on JSON.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  (require('./read-yaml') as typeof Yaml).readYaml(
    file,
    Buffer.concat([...limited()]).toString(),
    take,
  );
}

// YAML may start with a bracket too, but then has bare keys, comments or document markers.
function looksLikeJson(head: string): boolean {
  return (
    /^\s*(\[[\s[]*(\]|$|"|\{\s*(["}/]|$))|\{\s*(["}/]|$))/.test(head) &&
    !/^(---|[ \t]*#)/m.test(head)
  );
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
  if (
    keys.some((key) => /^(kind|metadata|spec)$/i.test(key.trim())) ||
    keys.join() === 'apiVersion'
  ) {
    throw errorAt(source, {
      message: 'this object has no kind',
      fix: 'add "kind" beside "apiVersion", and check that the file is not cut off or misindented',
    });
  }
  return false;
}

function explainFailure(name: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    if (/^https?:\/\//.test(name)) {
      throw UserError.at(name, {
        message: 'is a URL, and only local files are read',
        fix: 'download it, or pipe it to -f -',
      });
    }
    const message =
      code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist' : `cannot be read (${code})`;
    throw UserError.at(name || '-f', {
      message,
      fix: code === 'EACCES' ? 'check its permissions' : 'check the path',
    });
  }
}
