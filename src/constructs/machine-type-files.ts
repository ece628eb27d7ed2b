import { listFrom } from './arguments';
import { isFile, readJsonFile } from './json-file';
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
  if (!isFile(file)) {
    throw UserError.at(place, {
      message: `machineTypeFiles holds ${quote(file)}, which is not a file`,
      fix: 'give its path from the working directory',
    });
  }
  const fix = "save the whole output of the cloud's command, in its JSON format";
  return readJsonFile(`${place}: ${file}`, file, fix);
}
