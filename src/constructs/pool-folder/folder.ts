import * as fs from 'node:fs';
import * as path from 'node:path';
import { Ledger, LEDGER_NAME, parseLedger } from './ledger';
import { POOLS_FILE_NAME } from '../../model/pools-file';

/** Holds a folder for each cluster that sets no `poolsOutdir`. */
export const DEFAULT_PARENT = 'dist-pools';

/** The built-in provisioners' files, but for scripts, whose ending says too little. */
const POOL_FILE = /\.(tf\.json|ack\.json|(eksctl|kubeadm|cloudformation)\.yaml)$/;

/** A pool folder as it is before the synth. */
export interface Folder {
  readonly path: string;
  readonly ledger: Ledger;
  /** Its files that are not hidden. */
  readonly names: readonly string[];
  read(name: string): string | undefined;
}

export function readFolder(folder: string): Folder {
  const statOf = (name: string): fs.Stats | undefined =>
    fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
  const read = (name: string): string | undefined =>
    statOf(name) && fs.readFileSync(path.join(folder, name), 'utf8');

  const listed = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  const names = listed.filter((name) => !name.startsWith('.') && statOf(name)?.isFile());
  const ledger = parseLedger(path.join(folder, LEDGER_NAME), read(LEDGER_NAME));
  return { path: folder, ledger, names, read };
}

/** Whether it may hold files that an app wrote, as opposed to a test. */
export function holdsRealFiles({ ledger, names }: Folder): boolean {
  const hasUnlistedPools = names.includes(POOLS_FILE_NAME) && !ledger.entries.has(POOLS_FILE_NAME);
  const hasRealEntry = [...ledger.entries.values()].some(({ owner }) => !owner?.test);
  return ledger.damage !== undefined || hasUnlistedPools || hasRealEntry;
}

/**
 * Whether a file that the ledger does not list is likely a pool's. A `poolsOutdir` may be a
 * Terraform module, whose own files deserve no warning.
 * @param written the names of the files that this app writes
 */
export function looksGenerated(name: string, folder: Folder, written: readonly string[]): boolean {
  const isDefaultFolder = path.basename(path.dirname(folder.path)) === DEFAULT_PARENT;
  const configs = written.filter((ours) => ours !== POOLS_FILE_NAME);
  const isLikeOurs = configs.map(endingOf).includes(endingOf(name));
  return isDefaultFolder || isLikeOurs || POOL_FILE.test(name);
}

/** All from the first dot. */
function endingOf(name: string): string {
  return name.replace(/^[^.]*/, '');
}
