import * as fs from 'node:fs';
import * as path from 'node:path';
import { Cost, inScratch, inTurns, ratioRow, Row } from './support/measure';

const LIB = path.join(__dirname, '..', 'lib');
const APP = path.join(__dirname, 'support', 'synth-app.js');

export default async function (): Promise<Row[]> {
  const [plain, checked, placed] = await synth(15, 1000, 1, 'alike', 'plain', 'checked', 'placed');
  const [plainCharts, checkedCharts] = await synth(15, 1000, 100, 'alike', 'plain', 'checked');
  const [plainUnlike, checkedUnlike] = await synth(5, 1000, 1, 'unlike', 'plain', 'checked');
  const [library, peers] = await inTurns(
    11,
    ['--eval', `require(${JSON.stringify(LIB)})`],
    ['--eval', 'require("cdk8s-plus-28")'],
  );
  const [plainLarge, checkedLarge] = await synth(8, 10_000, 1, 'alike', 'plain', 'checked');
  return [
    ratioRow('synth of 1,000 Deployments on 20 pools, checked against plain', checked, plain, 1.1),
    ratioRow('the same in 100 charts', checkedCharts, plainCharts, 1.1),
    ratioRow('10,000 Deployments, checked against plain', checkedLarge, plainLarge, 1.1),
    ratioRow('10,000 Deployments against 1,000, both checked', checkedLarge, checked, 10),
    ratioRow('1,000 Deployments, placed with place() and checked, against plain', placed, plain),
    ratioRow(
      '1,000 Deployments of which no two ask for the same, checked against plain',
      checkedUnlike,
      plainUnlike,
    ),
    ratioRow('loading the library, against loading cdk8s-plus alone', library, peers),
  ];
}

function synth(
  rounds: number,
  deployments: number,
  charts: number,
  sizes: string,
  ...modes: string[]
): Promise<Cost[]> {
  return inScratch(async (folder) => {
    const costs = await inTurns(
      rounds,
      ...modes.map((mode) => [APP, folder, String(deployments), String(charts), sizes, mode]),
    );
    const written = (mode: string): string =>
      fs
        .readdirSync(path.join(folder, mode))
        .map((file) => fs.readFileSync(path.join(folder, mode, file), 'utf8'))
        .join('');
    if (new Set(modes.map(written)).size !== 1) {
      throw new Error('the apps wrote different manifests, so their times cannot be compared');
    }
    return costs;
  });
}
