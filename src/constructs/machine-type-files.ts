import * as fs from 'node:fs';
import { listFrom } from './arguments';
import { MachineType, readMachineListing } from '../machines';
import { uniqueBy } from '../model/collections';
import { UserError } from '../model/problem';
import { quote } from '../model/text';

/** The types that the files list. Of two of one name, the first counts. */
export function readMachineTypeFiles(place: string, files?: readonly string[]): MachineType[] {
  const types = listFrom(place, 'machineTypeFiles', files).flatMap((file) =>
    readMachineListing(readJson(place, file), `${place}: ${file}`),
  );
  return uniqueBy(types, ({ name }) => name);
}

function readJson(place: string, file: string): unknown {
  if (typeof file !== 'string' || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw UserError.at(place, {
      message: `machineTypeFiles holds ${quote(file)}, which is not a file`,
      fix: 'give its path from the working directory',
    });
  }
  try {
    const bytes = fs.readFileSync(file);
    // Windows PowerShell saves a command's output as UTF-16.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    throw UserError.at(`${place}: ${file}`, {
      message: `cannot be read as JSON: ${(error as Error).message}`,
      fix: "save the whole output of the cloud's command, in its JSON format",
    });
  }
}
