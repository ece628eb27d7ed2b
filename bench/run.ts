/**
 * Runs every `*.bench.ts` beside this file, or those named, and fails when a target is missed.
 * Each one times the product against a baseline in the same run, so that its ratios hold on other
 * machines, and asserts that what it timed gave the right answer.
 */
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Row } from './support/rows';
import { table } from '../src/report/plain-text';

const SUFFIX = '.bench.ts';

function chosen(named: readonly string[]): string[] {
  const known = fs
    .readdirSync(__dirname)
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => path.basename(file, SUFFIX));
  const wanted = named.length === 0 ? known : named.map((name) => path.basename(name, SUFFIX));
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark ${unknown}. There are: ${known.join(', ')}.`);
  return wanted;
}

/** A benchmark that crashes or gets a wrong answer fails the run, but the others still report. */
async function rowsOf(name: string): Promise<Row[]> {
  console.error(`running ${name}`);
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return await require(`./${name}${SUFFIX}`).default();
  } catch (error) {
    console.error(error);
    return [{ name, measured: 'failed', target: { text: 'the right answer', met: false } }];
  }
}

function cellsOf({ name, measured, target }: Row): string[] {
  if (!target) return [name, measured];
  return [name, measured, target.text, target.met ? 'met' : 'MISSED'];
}

async function main(named: readonly string[]): Promise<void> {
  const rows: Row[] = [];
  for (const name of chosen(named)) rows.push(...(await rowsOf(name)));

  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}`;
  const heading = ['BENCHMARK', 'MEASURED', 'TARGET', 'RESULT'];
  console.log(`Node ${process.version}, ${machine}\n`);
  console.log(table([heading, ...rows.map(cellsOf)]).join('\n'));
  if (rows.some(({ target }) => target?.met === false)) process.exitCode = 1;
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 2;
});
