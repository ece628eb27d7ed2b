import { canonical } from './json';
import { DeclaredPool } from './pool';
import { CheckSettings } from './settings';

export const POOLS_FILE_NAME = 'pools.json';
export const POOLS_FILE_KIND = 'PlacementPools';
export const POOLS_FORMAT_VERSION = 1;

/** The content of `pools.json`: one cluster's pools, and how it is checked. */
export interface PoolsFile {
  readonly cluster: string;
  readonly settings: CheckSettings;
  readonly pools: readonly DeclaredPool[];
}

export function formatPoolsFile({ cluster, settings, pools }: PoolsFile): string {
  const file = {
    kind: POOLS_FILE_KIND,
    formatVersion: POOLS_FORMAT_VERSION,
    cluster,
    settings: canonical(settings),
    pools: canonical(pools),
  };
  return `${JSON.stringify(file, undefined, 2)}\n`;
}
