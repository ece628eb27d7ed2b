import * as path from 'node:path';
import { changedUnderFault, clashFault, damageError, handedOnFault, yieldFault } from './faults';
import { Folder, holdsRealFiles, looksGenerated } from './folder';
import { digestOf, LedgerEntry } from './ledger';
import { betterRecord, givesWay, hasUnknownScript, isSameApp, Owner } from './owner';
import { append, unique } from '../../model/collections';
import { POOLS_FILE_KIND, POOLS_FILE_NAME } from '../../model/pools-file';
import { Fault, UserError } from '../../model/problem';

// Decides what a synth does to a pool folder, without touching it. No content is lost, since a file
// is removed only if it holds exactly what was generated and no other app emits it, and whatever
// else is replaced is either what the ledger says was generated, or is copied aside first.
//
// Of the apps that emit one file, only its owner may change it. If all had to agree, none could go
// first.

/** What one app wants in the folder. */
export interface Output {
  readonly app: Owner;
  readonly emitPools: boolean;
  readonly files: Readonly<Record<string, string>>;
}

export interface Changes {
  readonly writes: ReadonlyMap<string, string>;
  readonly removals: readonly string[];
  /** The ledger after them. Absent when it stays as it is. */
  readonly entries?: ReadonlyMap<string, LedgerEntry>;
  readonly warnings: readonly string[];
}

export function planChanges(folder: Folder, output: Output): Changes {
  if (output.app.test && holdsRealFiles(folder)) return leaveAlone(folder, output);
  return new Plan(folder, output).finish();
}

/** A test must neither fail on an app's files, nor add a pool to them. */
function leaveAlone(folder: Folder, { files }: Output): Changes {
  const isCurrent = Object.entries(files).every(([name, text]) => folder.read(name) === text);
  const warning = UserError.at(folder.path, {
    message: "holds an app's pool files, so this test wrote none",
    fix: 'read cluster.renderFiles(), or give the test its own poolsOutdir',
  });
  return { writes: new Map(), removals: [], warnings: isCurrent ? [] : [warning.message] };
}

class Plan {
  private readonly writes = new Map<string, string>();
  private readonly removals: string[] = [];
  private readonly warnings: string[] = [];
  private readonly entries = new Map<string, LedgerEntry>();
  /** The files that this app would write, but leaves to each other app. */
  private readonly yielded = new Map<Owner, string[]>();
  /** The one record that all of this app's entries share. */
  private readonly app: Owner;

  constructor(
    private readonly folder: Folder,
    private readonly output: Output,
  ) {
    const isThisApp = (owner?: Owner): boolean => !!owner && isSameApp(owner, output.app);
    const listed = [...folder.ledger.entries.values()];
    const stored = listed.flatMap(({ owner, sharers }) => [owner, ...sharers]).find(isThisApp);
    this.app = stored ? betterRecord(stored, output.app) : output.app;

    for (const name of folder.names) {
      const entry = folder.ledger.entries.get(name);
      if (!entry) continue;
      const owner = isThisApp(entry.owner) ? this.app : entry.owner;
      const sharers = entry.sharers.map((sharer) => (isThisApp(sharer) ? this.app : sharer));
      this.entries.set(name, { owner, sharers: without(sharers, owner), digest: entry.digest });
    }
  }

  public finish(): Changes {
    for (const [name, content] of Object.entries(this.output.files)) {
      this.planWanted(name, content);
    }
    for (const [owner, names] of this.yielded) {
      const fault = yieldFault(this.folder.path, owner, names);
      this.warnings.push(UserError.at(this.folder.path, fault).message);
    }
    for (const name of this.folder.names) {
      if (!Object.hasOwn(this.output.files, name)) this.planUnwanted(name);
    }
    const { writes, removals, entries, warnings } = this;
    const { damage } = this.folder.ledger;
    if (!damage) return { writes, removals, entries, warnings };

    // A new ledger would forget the other apps, so the damaged one stays to be mended.
    const { message } = damageError(this.folder.path, damage, 'no file was removed');
    return { writes, removals, warnings: [message, ...warnings] };
  }

  private planWanted(name: string, content: string): void {
    const present = this.folder.read(name);
    if (present !== undefined && !this.makeWay(name, present, content)) return;
    if (present !== content) this.writes.set(name, content);

    const before = this.entries.get(name);
    const sharers = without(before?.sharers ?? [], this.app);
    const digest = digestOf(content);
    if (sharers.length > 0 && digest !== before?.digest) {
      this.warn(name, changedUnderFault(this.folder.path, sharers));
    }
    this.entries.set(name, { owner: this.app, sharers, digest });
  }

  /** Whether this app may take a file that is there. It throws if a pool's config would be lost. */
  private makeWay(name: string, present: string, content: string): boolean {
    const entry = this.entries.get(name);
    const owner = entry?.owner;
    const differs = digestOf(present) !== digestOf(content);
    if (owner && owner !== this.app && !givesWay(owner, this.app)) {
      if (differs) this.yieldTo(owner, name);
      else this.share(name, entry);
      return false;
    }
    if (!differs) return true;

    const isPoolsFile = name === POOLS_FILE_NAME && present.includes(POOLS_FILE_KIND);
    if (!entry && !isPoolsFile) {
      const { damage } = this.folder.ledger;
      if (damage) throw damageError(this.folder.path, damage, `${name} cannot safely be replaced`);
      throw UserError.at(this.pathOf(name), {
        message: "would be replaced by a pool's config, but cdk8s-placement did not write it",
        fix: 'move or delete the file, or set poolsOutdir on the Cluster',
      });
    }
    if (!owner && !this.output.emitPools && listsEmittedPool(present)) {
      this.warn(name, {
        message: 'was left as it is, since the app that emits the pools wrote it',
        fix: 'give this app its own poolsOutdir; or, if that was this app, delete the file',
      });
      return false;
    }
    if (entry?.digest !== digestOf(present)) this.setAside(name, present);
    return true;
  }

  private yieldTo(owner: Owner, name: string): void {
    // Passing would leave this app's pods placed on a pool whose config was never written.
    if (name !== POOLS_FILE_NAME && !this.app.test) {
      throw UserError.at(this.pathOf(name), clashFault(this.folder.path, owner));
    }
    append(this.yielded, owner, name);
  }

  private share(name: string, entry: LedgerEntry): void {
    // No app ever drops `pools.json`, and a test has no pool to keep alive.
    if (name === POOLS_FILE_NAME || this.app.test) return;
    this.entries.set(name, { ...entry, sharers: unique([...entry.sharers, this.app]) });
  }

  /** The copy is hidden, so that no tool takes it for a pool, and is named for its content. */
  private setAside(name: string, present: string): void {
    const copy = `.${name}.${digestOf(present).slice(0, 8)}.edited`;
    this.writes.set(copy, present);
    this.warn(name, {
      message: `may have been edited by hand, so it was saved as ${copy} and then replaced`,
      fix: "make the change in the pool's props or overrides, and delete the copy",
    });
  }

  private planUnwanted(name: string): void {
    const entry = this.entries.get(name);
    if (entry?.owner === this.app) {
      this.planStale(name, entry);
    } else if (entry?.sharers.includes(this.app) && !this.reasonNotToDrop()) {
      this.entries.set(name, { ...entry, sharers: without(entry.sharers, this.app) });
    } else if (this.isLeftOver(name, entry)) {
      this.warn(name, {
        message: 'is left over: this app does not write it, and no app owns it',
        fix: 'delete it if its pool is gone; if it is the file of another app, synthesize that app',
      });
    }
  }

  private planStale(name: string, entry: LedgerEntry): void {
    const [heir, ...sharers] = entry.sharers;
    if (heir && !this.reasonNotToDrop()) {
      this.entries.set(name, { ...entry, owner: heir, sharers });
      this.warn(name, handedOnFault(this.folder.path, heir));
      return;
    }
    const isEdited = digestOf(this.folder.read(name) ?? '') !== entry.digest;
    const reason = this.reasonNotToDrop() ?? (isEdited ? 'it was edited by hand' : undefined);
    if (reason === undefined) {
      this.removals.push(name);
      this.entries.delete(name);
      return;
    }
    this.warn(name, {
      message: `is no longer written by this app, but was kept, since ${reason}`,
      fix: 'delete it if its pool is gone, or once another app emits that pool',
    });
  }

  /** Why this app's not emitting a file does not show that its pool is gone. */
  private reasonNotToDrop(): string | undefined {
    if (!this.output.emitPools) return 'emitPools is false';
    if (this.app.test === 'Testing.app()') return 'Testing.app() removes no file';
    if (hasUnknownScript(this.app)) {
      return 'an app with no entry script cannot be told from another';
    }
    return undefined;
  }

  private isLeftOver(name: string, entry: LedgerEntry | undefined): boolean {
    if (!entry) return looksGenerated(name, this.folder, Object.keys(this.output.files));
    if (!entry.owner) return entry.sharers.length === 0;
    return givesWay(entry.owner, this.app);
  }

  private warn(name: string, fault: Fault): void {
    this.warnings.push(UserError.at(this.pathOf(name), fault).message);
  }

  private pathOf(name: string): string {
    return path.join(this.folder.path, name);
  }
}

function without(apps: readonly Owner[], app: Owner | undefined): Owner[] {
  return unique(apps.filter((other) => other !== app));
}

/** An app with `emitPools: false` marks every pool in its `pools.json` as external. */
function listsEmittedPool(poolsFile: string): boolean {
  try {
    return JSON.parse(poolsFile).pools.some((pool: { external?: boolean }) => !pool.external);
  } catch {
    return false;
  }
}
