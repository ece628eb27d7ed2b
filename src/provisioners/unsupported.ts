import { PoolSpec } from './pool-spec';
import { SizedPool } from './sizing';
import { taintWords } from './spelling';
import { quote } from '../model/text';

type Setting =
  | 'minNodes'
  | 'maxNodes'
  | 'instanceTypes'
  | 'zones'
  | 'spot'
  | 'gpuType'
  | 'startupTaints'
  | 'overrides';

/** What only a tool that creates machines can act on. */
export const MACHINE_SETTINGS: readonly Setting[] = [
  'minNodes',
  'maxNodes',
  'instanceTypes',
  'zones',
  'spot',
  'gpuType',
];

const AUTOSCALER_STARTUP_KEY = /^(startup|ignore)-taint\.cluster-autoscaler\.kubernetes\.io\//;

/** A sentence for each of these settings that the pool has. */
export function notWritten(pool: PoolSpec, settings: readonly Setting[], reason: string): string[] {
  return settings.flatMap((setting) => {
    const value = setting === 'startupTaints' ? taintWords(pool.startupTaints) : pool[setting];
    const given = typeof value === 'object' ? Object.keys(value).length > 0 : Boolean(value);
    return given ? [`${setting} ${quote(value)}, since ${reason}`] : [];
  });
}

export function gpuTypeNotWritten(pool: PoolSpec, platform: string): string[] {
  return notWritten(pool, ['gpuType'], `on ${platform} the instance type decides the GPU`);
}

/**
 * A managed pool has one list of taints, and the autoscaler tells those that an agent removes by
 * their keys.
 */
export function startupTaintsLookLasting(pool: SizedPool, platform: string): string[] {
  if (pool.minNodes === pool.maxNodes) return [];
  const unmarked = taintWords(pool.startupTaints).filter(
    (taint) => !AUTOSCALER_STARTUP_KEY.test(taint),
  );
  return unmarked.map((taint) => writtenAsOrdinary(taint, platform));
}

function writtenAsOrdinary(taint: string, platform: string): string {
  return (
    `the startup taint ${taint} is written as an ordinary one, ` +
    `since ${platform} has no other kind: ` +
    'the cluster autoscaler may not grow the pool for pods that do not tolerate it, ' +
    'unless its key begins with startup-taint.cluster-autoscaler.kubernetes.io/'
  );
}
