import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Row } from './support/measure';
import { table } from '../src/report/plain-text';

const SUFFIX = '.bench.ts';

/** Runs every `*.bench.ts` beside this file, or those named, and fails when a target is missed. */
async function main(named: string[]): Promise<void> {
  const known = fs
    .readdirSync(__dirname)
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => path.basename(file, SUFFIX));
  const wanted = named.length === 0 ? known : named.map((name) => path.basename(name, SUFFIX));
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark ${unknown}. There are: ${known.join(', ')}.`);

  const rows: Row[] = [];
  for (const name of wanted) {
    console.error(`running ${name}`);
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    rows.push(...(await require(`./${name}${SUFFIX}`).default()));
  }
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`,
  );
  const lines = rows.map(({ name, measured, target, met }) => [
    name,
    measured,
    ...(target ? [target, met ? 'met' : 'MISSED'] : ['', '']),
  ]);
  console.log(table([['BENCHMARK', 'MEASURED', 'TARGET', 'RESULT'], ...lines]).join('\n'));
  if (rows.some(({ met }) => met === false)) process.exitCode = 1;
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 2;
});
