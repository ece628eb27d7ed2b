import { Fact, label, labelIsNot, noSchedule, PoolOrigin } from './known-facts';
import { kubeletLabelFaults, reservedLabel } from './kubelet';
import { AZURE, hasNvidiaGpus, instanceTypeCountFaults, machineFaults } from './machines';
import { nameFaults, NameRule } from './naming';
import { Fault } from '../../model/problem';
import { list, quote } from '../../model/text';
import { ManagedPoolOptions } from '../options';
import { OperatingSystem, PoolSpec } from '../pool-spec';
import { sized, sizeFaults } from '../sizing';
import { taintWords } from '../spelling';

/** The key of both the label and the taint of a spot node. */
export const SPOT_KEY = 'kubernetes.azure.com/scalesetpriority';
const PRIORITY_LABEL = 'kubernetes.azure.com/priority';
const MOST_NODES = 1000;

/** Labels without a prefix that AKS sets itself. */
export const SYSTEM_LABELS = ['agentpool', 'storageprofile', 'storagetier', 'accelerator'];

export function* aksFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Iterable<Fact> {
  if (emitted || named) {
    yield label('kubernetes.azure.com/agentpool', pool.platformName);
    yield label('agentpool', pool.platformName);
  }
  if (emitted) yield label('kubernetes.azure.com/mode', 'user');
  if (pool.spot) {
    yield label(SPOT_KEY, 'spot');
    yield label(PRIORITY_LABEL, 'spot');
    yield noSchedule(SPOT_KEY, 'spot');
  } else if (emitted) {
    yield labelIsNot(SPOT_KEY, 'spot');
    yield labelIsNot(PRIORITY_LABEL, 'spot');
  }
  if (hasNvidiaGpus(pool)) {
    yield label('kubernetes.azure.com/accelerator', 'nvidia');
    yield label('accelerator', 'nvidia');
  }
}

/** What AKS refuses in a node pool, whichever tool asks for it. */
export function* aksFaults(declared: PoolSpec, options: ManagedPoolOptions): Iterable<Fault> {
  const pool = sized(declared, options);
  yield* nameFaults('AKS', pool, nameRule(pool.os));
  yield* sizeFaults('AKS', declared, options, MOST_NODES);
  yield* instanceTypeCountFaults('AKS', pool, 1);
  yield* machineFaults(AZURE, pool);
  yield* taintFaults(pool);
  yield* labelFaults(pool);
}

function nameRule(os: OperatingSystem): NameRule {
  const longest = os === OperatingSystem.WINDOWS ? 6 : 12;
  return {
    pattern: new RegExp(`^[a-z][a-z0-9]{0,${longest - 1}}$`),
    allowed: `at most ${longest} lower-case letters or digits, beginning with a letter`,
  };
}

function* taintFaults(pool: PoolSpec): Iterable<Fault> {
  for (const { key, value, effect } of pool.taints) {
    if (value) continue;
    yield {
      message:
        `the taint ${key}:${effect} has no value: ` +
        'AKS writes a taint as key=value:Effect, and az refuses one without',
      fix: `give it a value, such as ${key}=true:${effect}`,
    };
  }
  if (pool.startupTaints.length > 0) {
    const taints = list(taintWords(pool.startupTaints));
    yield {
      message: `AKS lets no agent remove a pool's taint, so ${taints} would keep pods out for ever`,
      fix: 'remove startupTaints, or use Provisioner.aksKarpenter()',
    };
  }
}

function* labelFaults(pool: PoolSpec): Iterable<Fault> {
  for (const [key, value] of Object.entries(pool.labels)) {
    if (/^kubernetes\.(io|azure\.com)\//.test(key)) {
      yield reservedLabel(key, 'AKS keeps kubernetes.io/ and kubernetes.azure.com/ for itself');
    } else if (clashesWithSystemLabel(pool, key, value)) {
      yield reservedLabel(key, `AKS sets it itself, and not to ${quote(value)}`);
    } else {
      yield* kubeletLabelFaults([key]);
    }
  }
}

function clashesWithSystemLabel(pool: PoolSpec, key: string, value: string): boolean {
  // AKS sets this one only on nodes with NVIDIA GPUs.
  if (key === 'accelerator') return hasNvidiaGpus(pool) && value !== 'nvidia';
  return SYSTEM_LABELS.includes(key);
}

/** A node's label says `westeurope-1` where the API says `1`. */
export function zoneNumbers(pool: PoolSpec): string[] {
  return pool.zones.map((zone) => zone.slice(zone.lastIndexOf('-') + 1));
}

export function osType(pool: PoolSpec): string {
  return pool.os === OperatingSystem.WINDOWS ? 'Windows' : 'Linux';
}
