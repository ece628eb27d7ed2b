/**
 * Each `v<n>` folder holds what a release read and wrote. Never edit or regenerate one: if this
 * test fails, mend the product. To guard what is new, add a folder.
 */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { breaks } from './breaks';
import { flags, ruleIds } from './surface';
import { loadFileView } from '../../src/input/load-view';
import { cli } from '../support/cli';

const VERSIONS = fs.readdirSync(__dirname).filter((name) => /^v\d+$/.test(name));
/** A version that changed only `pools.json` holds only that. */
const WITH_OUTPUT = VERSIONS.filter((name) => fs.existsSync(path.join(__dirname, name, 'output')));

test.each(VERSIONS)('the pools.json of %s opens whole', (version) => {
  const file = path.join(__dirname, version, 'input/pools.json');
  const { kind: _, formatVersion, ...stored } = JSON.parse(fs.readFileSync(file, 'utf8'));
  expect(`v${formatVersion}`).toBe(version);
  expect(loadFileView({ files: [file] }).poolsFile).toMatchObject(stored);
});

describe.each(WITH_OUTPUT)('%s', (version) => {
  const folder = path.join(__dirname, version);
  const read = (file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8'));

  test('the stored files open whole', () => {
    const { poolsFile, catalog, workloads, missing } = loadFileView({
      files: [path.join(folder, 'input')],
    });
    const { cluster, settings, pools } = read('input/pools.json');
    expect(poolsFile).toMatchObject({ cluster, settings, pools });
    const annotated = Object.fromEntries(workloads.map((workload) => [workload.path, workload]));
    expect(breaks(read('opened.json'), { catalog, workloads: annotated, missing })).toEqual([]);
  });

  test.each(fs.readdirSync(path.join(folder, 'output')))(
    '%s keeps its exit status and every field',
    (file) => {
      const { args, status, output } = read(`output/${file}`);
      const today = cli(args, { cwd: folder });
      expect(today).toMatchObject({ status, stderr: '' });
      expect(breaks(output, JSON.parse(today.stdout))).toEqual([]);
    },
  );

  test.each([
    ['flags.json', flags],
    ['rules.json', ruleIds],
  ])('every name in %s still exists', (file, list) => {
    const today = list();
    const lost = Object.entries<string[]>(read(file)).flatMap(([command, names]) =>
      names.filter((name) => !today[command]?.includes(name)).map((name) => `${command} ${name}`),
    );
    expect(lost).toEqual([]);
  });
});

test.each([
  ['a new field', { a: 1 }, { a: 1, b: 2 }, []],
  ['new wording', { message: 'a', notes: ['a', 'b'] }, { message: 'b', notes: ['c'] }, []],
  [
    'a new finding',
    { findings: [{ rule: 'a' }] },
    { findings: [{ rule: 'b' }, { rule: 'a' }] },
    [],
  ],
  ['a lost finding', { findings: [{ rule: 'a' }] }, { findings: [] }, ['$.findings[0] is gone']],
  [
    'a renamed field',
    { findings: [{ rule: 'a' }] },
    { findings: [{ id: 'a' }] },
    ['$.findings[0].rule is gone'],
  ],
  [
    'a renamed field of a fix',
    { fixes: [{ node: 'a' }] },
    { fixes: [{ on: 'a' }] },
    ['$.fixes[0].node is gone'],
  ],
  ['wording of another type', { fix: 'a' }, { fix: ['a'] }, ['$.fix was string, and is array']],
  [
    'another value',
    { eligible: ['a'] },
    { eligible: ['b'] },
    ['$.eligible[0] was "a", and is "b"'],
  ],
  ['a longer list', { eligible: [] }, { eligible: ['a'] }, ['$.eligible had 0 items, and has 1']],
])('the comparison judges %s', (_, stored, today, expected) => {
  expect(breaks(stored, today)).toEqual(expected);
});
