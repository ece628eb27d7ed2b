import { canonical, Json } from './json';
import { DeclaredPool } from './pool';
import { CheckSettings } from './settings';

export const POOLS_FILE_NAME = 'pools.json';
export const POOLS_FILE_KIND = 'PlacementPools';
/** The newest. Every one is read for ever. */
export const POOLS_FORMAT_VERSION = 2;

const FIRST_FIELDS: readonly (keyof DeclaredPool)[] = [
  'name',
  'path',
  'description',
  'owner',
  'external',
  'selector',
  'labels',
  'requirements',
  'taints',
  'startupTaints',
  'allocatable',
  'minNodes',
  'maxNodes',
  'nodeNames',
  'reservation',
  'unsupported',
  'acknowledgements',
];

const SECOND_FIELDS = [
  'limits',
  'weight',
  'maxPods',
  'diskSize',
  'nodeClass',
  'platform',
  'deferred',
] as const;

/** The fields that a pool may have in a version of the format. */
export function poolFields(version: number): readonly (keyof DeclaredPool)[] {
  return version === 1 ? FIRST_FIELDS : [...FIRST_FIELDS, ...SECOND_FIELDS];
}

/** The content of `pools.json`: one cluster's pools, and how it is checked. */
export interface PoolsFile {
  readonly cluster: string;
  readonly settings: CheckSettings;
  readonly pools: readonly DeclaredPool[];
  /** The user's own, each as `readStoredType` of `machines` reads it. */
  readonly machineTypes?: readonly Json[];
}

/** What the version has no field for is left out. */
export function formatPoolsFile(
  content: PoolsFile,
  version: number = POOLS_FORMAT_VERSION,
): string {
  const { cluster, settings, pools, machineTypes = [] } = content;
  const file = {
    kind: POOLS_FILE_KIND,
    formatVersion: version,
    cluster,
    settings: canonical(settings),
    pools: canonical(pools.map((pool) => storedPool(pool, version))),
    machineTypes: version > 1 && machineTypes.length > 0 ? canonical(machineTypes) : undefined,
  };
  return `${JSON.stringify(file, undefined, 2)}\n`;
}

function storedPool(pool: DeclaredPool, version: number): Json {
  const requirements = pool.requirements.map(({ key, operator, values, minValues }) => ({
    key,
    operator,
    values,
    minValues: version > 1 ? minValues : undefined,
  }));
  const fields = poolFields(version).map((field) => [field, pool[field]]);
  return { ...Object.fromEntries(fields), requirements };
}
