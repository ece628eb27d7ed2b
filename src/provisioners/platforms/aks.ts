import { Fact, label, labelIsNot, noSchedule, PoolOrigin } from './known-facts';
import { kubeletLabelFaults, reservedLabel } from './kubelet';
import { AZURE, hasNvidiaGpus, instanceTypeCountFaults, machineFaults } from './machines';
import { nameFaults } from './naming';
import { Fault } from '../../model/problem';
import { list, quote } from '../../model/text';
import { ManagedPoolOptions } from '../options';
import { OperatingSystem, PoolSpec } from '../pool-spec';
import { sized, sizeFaults } from '../sizing';
import { taintWords } from '../spelling';

/** The key of both the label and the taint of a spot node. */
export const SPOT_KEY = 'kubernetes.azure.com/scalesetpriority';
const PRIORITY_LABEL = 'kubernetes.azure.com/priority';

/** Labels without a prefix that AKS sets itself. */
export const SYSTEM_LABELS = ['agentpool', 'storageprofile', 'storagetier', 'accelerator'];

export function aksFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Fact[] {
  return [
    ...['kubernetes.azure.com/agentpool', 'agentpool'].map(
      (key) => (emitted || named) && label(key, pool.platformName),
    ),
    emitted && label('kubernetes.azure.com/mode', 'user'),
    ...[SPOT_KEY, PRIORITY_LABEL].map((key) =>
      pool.spot ? label(key, 'spot') : emitted && labelIsNot(key, 'spot'),
    ),
    pool.spot && noSchedule(SPOT_KEY, 'spot'),
    ...['kubernetes.azure.com/accelerator', 'accelerator'].map(
      (key) => hasNvidiaGpus(pool) && label(key, 'nvidia'),
    ),
  ];
}

/** What AKS refuses in a node pool, whichever tool asks for it. */
export function* aksFaults(declared: PoolSpec, options: ManagedPoolOptions): Iterable<Fault> {
  const pool = sized(declared, options);
  const longest = pool.os === OperatingSystem.WINDOWS ? 6 : 12;
  const rule = `at most ${longest} lower-case letters or digits, beginning with a letter`;
  yield* nameFaults('AKS', pool, new RegExp(`^[a-z][a-z0-9]{0,${longest - 1}}$`), rule);
  yield* sizeFaults('AKS', declared, options, 1000);
  yield* instanceTypeCountFaults('AKS', pool, 1);
  yield* machineFaults(AZURE, pool);
  for (const { key, effect } of pool.taints.filter((taint) => !taint.value)) {
    yield {
      message: `the taint ${key}:${effect} has no value: AKS writes a taint as key=value:Effect, and az refuses one without`,
      fix: `give it a value, such as ${key}=true:${effect}`,
    };
  }
  if (pool.startupTaints.length > 0) {
    yield {
      message: `AKS lets no agent remove a pool's taint, so ${list(taintWords(pool.startupTaints))} would keep pods out for ever`,
      fix: 'remove startupTaints, or use Provisioner.aksKarpenter()',
    };
  }
  for (const [key, value] of Object.entries(pool.labels)) {
    if (/^kubernetes\.(io|azure\.com)\//.test(key)) {
      yield reservedLabel(key, 'AKS keeps kubernetes.io/ and kubernetes.azure.com/ for itself');
    } else if (
      key === 'accelerator'
        ? hasNvidiaGpus(pool) && value !== 'nvidia'
        : SYSTEM_LABELS.includes(key)
    ) {
      yield reservedLabel(key, `AKS sets it itself, and not to ${quote(value)}`);
    } else {
      yield* kubeletLabelFaults([key]);
    }
  }
}

/** A node's label says `westeurope-1` where the API says `1`. */
export function zoneNumbers(pool: PoolSpec): string[] {
  return pool.zones.map((zone) => zone.slice(zone.lastIndexOf('-') + 1));
}

export function osType(pool: PoolSpec): string {
  return pool.os === OperatingSystem.WINDOWS ? 'Windows' : 'Linux';
}
