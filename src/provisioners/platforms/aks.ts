import { Fact, label, labelIsNot, noSchedule, PoolOrigin } from './known-facts';
import { kubeletLabelFaults, reservedLabel } from './kubelet';
import { AZURE, hasNvidiaGpus, instanceTypeCountFaults, machineFaults } from './machines';
import { managedPoolFaults, NodeRanges } from './managed';
import { nameFaults, NameRule } from './naming';
import { Fault } from '../../model/problem';
import { list, quote } from '../../model/text';
import { TAINT_KEY } from '../../model/well-known';
import { ManagedPoolOptions } from '../options';
import { OperatingSystem, PoolSpec } from '../pool-spec';
import { sized, SizedPool, sizeFaults } from '../sizing';
import { taintWords } from '../spelling';

/** The key of both the label and the taint of a spot node. */
export const SPOT_KEY = 'kubernetes.azure.com/scalesetpriority';
const PRIORITY_LABEL = 'kubernetes.azure.com/priority';
const MODE_LABEL = 'kubernetes.azure.com/mode';
const MOST_NODES = 1000;
const RANGES: NodeRanges = { diskGiB: [1, 2048], maxPods: [10, 250] };

/** What to use in place of an override of the mode. */
export const MODE_PROP = `labels: { '${MODE_LABEL}': 'system' } for a system pool`;

/** Labels without a prefix that AKS sets itself. */
export const SYSTEM_LABELS = ['agentpool', 'storageprofile', 'storagetier', 'accelerator'];

export function* aksFacts(pool: PoolSpec, { emitted, named }: PoolOrigin): Iterable<Fact> {
  if (emitted || named) {
    yield label('kubernetes.azure.com/agentpool', pool.platformName);
    yield label('agentpool', pool.platformName);
  }
  if (emitted) yield label(MODE_LABEL, 'user');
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
  yield* managedPoolFaults('AKS', declared, RANGES);
  yield* taintFaults(pool);
  yield* labelFaults(pool);
  if (modeOf(pool) === 'System') yield* systemPoolFaults(pool);
}

/** A pool asks to be a system pool by the label that AKS gives one, as it does under Karpenter. */
export function modeOf(pool: PoolSpec): string {
  return pool.labels[MODE_LABEL] === 'system' ? 'System' : 'User';
}

/** The labels to ask for. AKS sets that of the mode itself. */
export function nodeLabels({ labels }: PoolSpec): Record<string, string> {
  const isMode = ([key, value]: [string, string]): boolean =>
    key === MODE_LABEL && ['system', 'user'].includes(value);
  return Object.fromEntries(Object.entries(labels).filter((entry) => !isMode(entry)));
}

function* systemPoolFaults(pool: SizedPool): Iterable<Fault> {
  if (pool.minNodes === 0) {
    yield {
      message: 'a system pool on AKS cannot scale to zero, but minNodes is 0',
      fix: 'set minNodes: AKS asks for 2, and recommends 3',
    };
  }
  if (pool.spot || pool.os === OperatingSystem.WINDOWS) {
    yield {
      message: 'a system pool on AKS has only on-demand Linux nodes',
      fix: `remove ${pool.spot ? 'spot' : 'os'}, or the label ${MODE_LABEL}`,
    };
  }
  const allowed = TAINT_KEY.criticalAddonsOnly;
  const refused = pool.taints.filter(
    ({ key, effect }) => key !== allowed && effect !== 'PreferNoSchedule',
  );
  if (refused.length > 0) {
    yield {
      message: `${list(taintWords(refused))} would keep AKS's own pods off a system pool`,
      fix: `set taints to [Taint.parse('${allowed}=true:NoSchedule')]`,
    };
  }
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
  for (const [key, value] of Object.entries(nodeLabels(pool))) {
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
