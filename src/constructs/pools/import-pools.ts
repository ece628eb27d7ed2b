// Turns another app's `pools.json` back into the records that its constructs would have left.

import { Construct } from 'constructs';
import { readStoredType } from '../../machines';
import { inferPlatform } from '../../machines/platform';
import { formatPath, isJson } from '../../model/json';
import { DeclaredPool } from '../../model/pool';
import { gpuResourceOf, hasUncountedGpus } from '../../model/pool-gpus';
import { POOLS_FILE_KIND, PoolsFile } from '../../model/pools-file';
import { Problem, refuse, UserError } from '../../model/problem';
import { Field } from '../../model/read/field';
import { readPoolsFile } from '../../model/read/pools-file';
import { quote } from '../../model/text';
import { Platform } from '../../provisioners/platforms/platform';
import { isFile, readJsonFile } from '../json-file';
import { ClusterRecord, POOL, PoolRecord } from '../records';

export interface ImportedFile extends PoolsFile {
  readonly formatVersion: number;
}

export function readImportedFile(place: string, file: string): ImportedFile {
  if (!isFile(file)) {
    throw UserError.at(place, {
      message: `${quote(file)} is not a file`,
      fix: 'give the path of a pools.json, from the working directory',
    });
  }
  const inFile = `${place}: ${file}`;
  const fix = 'copy dist-pools/<cluster>/pools.json from the app that owns the pools';
  const json = readJsonFile(inFile, file, fix);
  if (!isJson(json) || json.kind !== POOLS_FILE_KIND) {
    throw UserError.at(inFile, { message: `does not have the kind ${POOLS_FILE_KIND}`, fix });
  }

  const problems: Problem[] = [];
  const root = Field.root(json, problems);
  const content = readPoolsFile(root);
  root.get('machineTypes').list(readStoredType);
  const faults = problems.map((problem) => ({
    message: `${formatPath(problem.field)}: ${problem.message}`,
    fix: problem.fix,
  }));
  refuse(inFile, ...faults);
  return { ...content!, formatVersion: json.formatVersion };
}

/** Adds a pool to its cluster. The owner's findings about its config stay with the owner. */
export function importPool(construct: Construct, cluster: ClusterRecord, pool: DeclaredPool): void {
  const platform = pool.platform ?? inferPlatform(Object.entries(pool.labels), pool.requirements);
  const record: PoolRecord = {
    construct,
    cluster,
    declared: { ...pool, external: true, unsupported: [] },
    platform: platform as Platform,
    platformName: pool.name,
    gpuResource: gpuResourceOf(pool),
    files: {},
    reservation: pool.reservation,
    formatVersion: hasUncountedGpus(pool) ? cluster.imported!.formatVersion : 1,
  };
  POOL.set(construct, record);
  cluster.pools.push(record);
}
