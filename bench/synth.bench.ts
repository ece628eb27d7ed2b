import * as assert from 'node:assert';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Cost, inScratch, inTurns } from './support/measure';
import { figure, growthRow, ratioRow, Row } from './support/rows';

const LIB = path.join(__dirname, '..', 'lib');
const APP = path.join(__dirname, 'support', 'synth-app.js');
const USUAL = 1000;

/** In an `unlike` app, no two Deployments ask for the same CPU. */
type Sizes = 'alike' | 'unlike';
/** `synth-app.js` describes each. */
type Mode = 'plain' | 'checked' | 'placed' | 'tight' | 'machines' | 'limited' | 'mistaken';

/** What the check adds to the synth of an app with 20 pools. */
export default async function (): Promise<Row[]> {
  await inScratch(assertMistakeIsFound);
  const [plain, checked, tight, machines, limited] = await compareModes(5, 'unlike', [
    'plain',
    'checked',
    'tight',
    'machines',
    'limited',
  ]);
  const [plainAlike, checkedAlike, placedAlike] = await compareModes(3, 'alike', [
    'plain',
    'checked',
    'placed',
  ]);
  const [tenth, whole] = await inScratch(compareSizes);
  const [library, peer] = await inTurns(11, loading(LIB), loading('cdk8s-plus-28'));

  const unlike = `checked synth of ${figure(USUAL)} unlike Deployments`;
  const alike = `checked synth of ${figure(USUAL)} alike Deployments`;
  return [
    ratioRow(`${unlike}, against plain`, checked, plain, 1.4),
    ratioRow(`${unlike} on a pool of every AWS type, against plain`, machines, plain, 1.5),
    ratioRow(`${unlike} on nearly full pools, against plain`, tight, plain),
    ratioRow(`${unlike} on every AWS type under a limit, against plain`, limited, plain),
    growthRow(`checked synth of ${figure(USUAL * 10)} unlike Deployments`, whole, tenth),
    ratioRow(`${alike}, against plain`, checkedAlike, plainAlike),
    ratioRow(`${alike} with place(), against plain`, placedAlike, plainAlike),
    ratioRow('loading the library, against loading cdk8s-plus alone', library, peer),
  ];
}

function synth(folder: string, deployments: number, sizes: Sizes, mode: Mode): string[] {
  return [APP, folder, String(deployments), sizes, mode];
}

function loading(module: string): string[] {
  return ['--eval', `require(${JSON.stringify(module)})`];
}

function manifestsIn(folder: string): string {
  const files = fs.readdirSync(folder).filter((file) => file.includes('chart'));
  return files.map((file) => fs.readFileSync(path.join(folder, file), 'utf8')).join('');
}

/** The timed apps pass in silence, as they also would if the check did not run. */
function assertMistakeIsFound(folder: string): void {
  const args = synth(folder, USUAL, 'unlike', 'mistaken');
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`error unschedulable: chart/app-${USUAL - 1}\\b`));
}

function compareModes(rounds: number, sizes: Sizes, modes: readonly Mode[]): Promise<Cost[]> {
  return inScratch(async (folder) => {
    const costs = await inTurns(rounds, ...modes.map((mode) => synth(folder, USUAL, sizes, mode)));
    const outputs = new Set(modes.map((mode) => manifestsIn(path.join(folder, mode))));
    assert.equal(outputs.size, 1, 'the apps wrote different manifests');
    return costs;
  });
}

async function compareSizes(folder: string): Promise<Cost[]> {
  const counts = [USUAL, USUAL * 10];
  const folderOf = (count: number): string => path.join(folder, String(count));
  const commands = counts.map((count) => synth(folderOf(count), count, 'unlike', 'checked'));
  const costs = await inTurns(2, ...commands);
  for (const count of counts) {
    const manifests = manifestsIn(path.join(folderOf(count), 'checked'));
    assert.equal(manifests.match(/^kind: Deployment$/gm)?.length, count);
  }
  return costs;
}
