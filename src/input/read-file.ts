import * as fs from 'node:fs';
import { utf8Chunks } from './bytes';
import { errorAt, Found, Take } from './found';
import { LIMITS, PAST_LIMIT } from './limits';
import { readJson } from './read-json';
import { readYaml } from './read-yaml';
import { isChartValues, isMeantAsManifest, isSettings } from './stray-files';
import { isMachineListing, readMachineListing } from '../machines';
import { isJson } from '../model/json';
import { Fault, STANDARD_INPUT, UserError } from '../model/problem';
import { quote } from '../model/text';

/** An empty List counts as objects: it says that there are none. */
export type Content = 'objects' | 'stray' | 'nothing';

const LIST_KEYS = ['apiVersion', 'kind', 'metadata', 'items'];

const EMPTY: Fault = {
  message: 'is empty, so the command that should have filled it may have failed',
  fix: 'run that command by itself to see its error; if there are no objects, give [] or leave it out',
};

const NO_OBJECT: Fault = {
  message: 'holds no Kubernetes object: nothing in it has a kind',
  fix: 'give manifests, or the output of "kubectl get -o yaml"',
};

/**
 * Hands over the objects of one file, or of standard input for `-`.
 * @param named the user named this very file, so it must not turn out to be empty or stray
 */
export function readFile(name: string, named: boolean, take: Take): Content {
  if (name === '-') return new FileReader(STANDARD_INPUT, named, take).read(0);
  const descriptor = fs.openSync(name, 'r');
  try {
    return new FileReader(name, named, take).read(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

class FileReader {
  private hasObjects = false;
  private firstOther?: Found;
  private readonly listings: unknown[] = [];
  /** The readers hand over an array item by item, and two clouds list their machines as one. */
  private readonly listedMachines: unknown[] = [];

  constructor(
    private readonly file: string,
    private readonly named: boolean,
    private readonly take: Take,
  ) {}

  private get mayBeStray(): boolean {
    return !this.named && !this.hasObjects;
  }

  public read(descriptor: number): Content {
    const rest = utf8Chunks(this.file, descriptor);
    const head = rest.next().value ?? Buffer.alloc(0);
    const opening = head.toString();
    if (!this.named && isChartValues(this.file, opening)) return 'stray';
    let holdsAnything: boolean;
    try {
      holdsAnything = this.parse(head, rest, looksLikeJson(opening), fs.fstatSync(descriptor).size);
    } catch (error) {
      const isStray = UserError.is(error) && this.mayBeStray && !isMeantAsManifest(opening);
      if (isStray) return 'stray';
      throw error;
    }
    this.takeListings();

    if (!holdsAnything) {
      if (this.named) throw UserError.at(this.file, EMPTY);
      return 'nothing';
    }
    if (this.hasObjects || !this.firstOther) return 'objects';
    if (this.named) throw errorAt(this.firstOther.source, NO_OBJECT);
    return 'stray';
  }

  /** Returns whether the text holds any value. */
  private parse(head: Buffer, rest: Iterable<Buffer>, isJsonFile: boolean, size: number): boolean {
    const limit = isJsonFile ? 'jsonBytes' : 'yamlBytes';
    const checkSize = (bytes: number): void => {
      if (bytes > LIMITS[limit]) throw UserError.at(this.file, PAST_LIMIT[limit]);
    };

    // A file tells its size at once, and a pipe only as it is read.
    checkSize(size);
    function* chunks(): Generator<Buffer> {
      yield head;
      let read = head.length;
      for (const chunk of rest) {
        read += chunk.length;
        checkSize(read);
        yield chunk;
      }
    }

    const sort: Take = (found) => this.sort(found);
    if (!isJsonFile) return readYaml(this.file, Buffer.concat([...chunks()]).toString(), sort);
    readJson(this.file, chunks(), sort);
    return true;
  }

  private sort(found: Found): void {
    const { value } = found;
    const lacksVersion = isJson(value) && value.apiVersion === undefined;
    if (lacksVersion && isMachineListing(value)) {
      this.listings.push(value);
    } else if (lacksVersion && isMachineListing([value])) {
      this.listedMachines.push(value);
    } else if ((this.mayBeStray && isSettings(value)) || !isObject(found)) {
      this.firstOther ??= found;
    } else {
      this.hasObjects = true;
      this.take(found);
    }
  }

  private takeListings(): void {
    const { file, listings, listedMachines } = this;
    if (listedMachines.length > 0) listings.push(listedMachines);
    for (const value of listings) {
      const machineTypes = readMachineListing(value, file);
      this.hasObjects = true;
      this.take({ value, source: { file }, lineOf: () => undefined, machineTypes });
    }
  }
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
  const keys = Object.keys(value);
  const misspelt = value.kind === 'List' && keys.find((key) => !LIST_KEYS.includes(key));
  if (misspelt) {
    throw errorAt(source, {
      message: `this List has no items, but has ${quote(misspelt)}`,
      fix: 'put its objects under "items"',
    });
  }
  if (typeof value.kind === 'string' && value.kind !== '') return true;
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
