import * as fc from 'fast-check';
import { planChanges } from '../../src/constructs/pool-folder/changes';
import { formatLedger, parseLedger } from '../../src/constructs/pool-folder/ledger';
import { UserError } from '../../src/model/problem';
import { sampleSize } from '../support/sample';

const APPS = [
  { script: 'main.ts' },
  { script: 'other.ts' },
  { script: 'main.ts', outdir: 'two', outdirSetInCode: true },
  { script: './' },
  { test: 'runner' },
  { test: 'Testing.app()' },
];
const NAMES = ['a.tf.json', 'b.tf.json', 'c.tf.json'];
const BY_HAND = { hand: true };

const STEP = fc.record({
  handEdits: fc.subarray(NAMES, { maxLength: 1 }),
  app: fc.constantFrom(...APPS),
  emitPools: fc.constantFrom(true, true, true, false),
  pools: fc.subarray(NAMES),
});

/** Plays synths and hand edits on a folder in memory, whose true writers are noted apart. */
function* history(steps) {
  const files = new Map();
  const writers = new Map();
  let ledgerText;
  for (const [step, { handEdits, app, emitPools, pools }] of steps.entries()) {
    for (const name of handEdits) {
      files.set(name, `edit ${step}`);
      writers.set(name, BY_HAND);
    }
    const names = [...(emitPools ? pools : []), 'pools.json'];
    const wanted = Object.fromEntries(names.map((name) => [name, `PlacementPools ${step}`]));
    const folder = {
      path: 'pools',
      ledger: parseLedger('ledger', ledgerText),
      names: [...files.keys()].filter((name) => !name.startsWith('.')),
      read: (name) => files.get(name),
    };
    let changes;
    try {
      changes = planChanges(folder, { app, emitPools, files: wanted });
    } catch (error) {
      if (UserError.is(error)) continue;
      throw error;
    }
    yield { app, emitPools, wanted, changes, files, writers };

    for (const name of changes.removals) files.delete(name);
    for (const [name, content] of changes.writes) {
      files.set(name, content);
      writers.set(name, app);
    }
    if (changes.entries) ledgerText = formatLedger(changes.entries);
  }
}

test('whatever the order of synths and edits, nothing is lost', () => {
  const seen = { removals: 0, replacements: 0, savedEdits: 0 };
  const losesNothing = (steps) => {
    for (const { app, emitPools, wanted, changes, files, writers } of history(steps)) {
      for (const name of changes.removals) {
        expect(writers.get(name)).toBe(app);
        expect(emitPools && app.test !== 'Testing.app()').toBe(true);
        seen.removals++;
      }
      for (const name of Object.keys(wanted)) {
        if (!changes.writes.has(name)) {
          expect(changes.warnings).not.toEqual([]);
          expect(Boolean(app.test) || name === 'pools.json').toBe(true);
        } else if (files.has(name) && writers.get(name) === BY_HAND) {
          expect([...changes.writes.values()]).toContain(files.get(name));
          expect(changes.warnings.join()).toContain(`${name}: may have been edited`);
          seen.savedEdits++;
        } else if (files.has(name) && !writers.get(name).test) {
          expect(writers.get(name)).toBe(app);
          seen.replacements++;
        }
      }
    }
  };
  const histories = fc.array(STEP, { maxLength: 30, size: 'max' });
  fc.assert(fc.property(histories, losesNothing), { seed: 1, numRuns: sampleSize(400, 1500) });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});

test('a file stays exactly as long as some app emits it', () => {
  const scripts = ['one.ts', 'two.ts', 'three.ts'];
  const synth = fc.record({ script: fc.constantFrom(...scripts), pools: fc.subarray(NAMES) });
  const followsTheApps = (synths) => {
    const files = new Map();
    const emitted = new Map();
    let ledgerText;
    for (const { script, pools } of synths) {
      const ledger = parseLedger('ledger', ledgerText);
      const folder = {
        path: 'pools',
        ledger,
        names: [...files.keys()],
        read: (name) => files.get(name),
      };
      const wanted = Object.fromEntries(pools.map((name) => [name, name]));
      const changes = planChanges(folder, { app: { script }, emitPools: true, files: wanted });
      for (const name of changes.removals) files.delete(name);
      for (const [name, content] of changes.writes) files.set(name, content);
      ledgerText = formatLedger(changes.entries);

      emitted.set(script, pools);
      expect(new Set(files.keys())).toEqual(new Set([...emitted.values()].flat()));
    }
  };
  const histories = fc.array(synth, { maxLength: 20, size: 'max' });
  fc.assert(fc.property(histories, followsTheApps), { seed: 1, numRuns: 300 });
});
