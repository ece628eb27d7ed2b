// Writes the table of AWS's machine types, from one or more regions' listings:
//
//   aws ec2 describe-instance-types --region us-east-1 --output json > us-east-1.json
//   npx tsx scripts/aws-machines.ts us-east-1.json [MORE.json ...]

import * as fs from 'fs';
import * as path from 'path';
import { readMachineListing } from '../src/machines/read';
import { formatAwsRow } from '../src/machines/tables/aws-row';
import { compareText, uniqueBy } from '../src/model/collections';
import { UserError } from '../src/model/problem';

const TABLE_FILE = path.join(__dirname, '../src/machines/tables/aws-table.ts');
const HEADER = '// Written by scripts/aws-machines.ts. The columns are those of aws-row.ts.';
/** The rows go into a template literal, which must stay text. */
const PLAIN_ROW = /^[\w ./-]+$/;

function rowsOf(file: string): string[] {
  const types = readMachineListing(JSON.parse(fs.readFileSync(file, 'utf8')), file);
  const odd = types.find((type) => type.cloud !== 'aws' || !PLAIN_ROW.test(formatAwsRow(type)));
  if (odd) {
    throw UserError.at(file, {
      message: `${odd.name} cannot go in the table of AWS's types`,
      fix: 'give the unchanged output of `aws ec2 describe-instance-types`',
    });
  }
  return types.map(formatAwsRow);
}

function main(files: string[]): void {
  if (files.length === 0) throw new UserError('usage: tsx scripts/aws-machines.ts LISTING.json...');
  const rows = uniqueBy(files.flatMap(rowsOf), (row) => row.split(' ')[0]).sort(compareText);
  // Without the annotation, the declaration file would repeat the table as its type.
  const source = `${HEADER}\n\nexport const AWS_TABLE: string = \`\n${rows.join('\n')}\n\`;\n`;
  fs.writeFileSync(TABLE_FILE, source);
  console.log(`Wrote ${rows.length} types. Give the table's date in docs/reference/machines.md.`);
}

try {
  main(process.argv.slice(2));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
