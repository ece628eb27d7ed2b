import { ChangeFlags } from './change';
import { PlanContext } from './context';
import { differenceOf } from './difference';
import { Target } from './types';
import { clusterFlagWords } from '../../model/cluster-flags';
import { groupBy } from '../../model/collections';
import { formatTaint, taintSlot } from '../../model/taint';
import { shellWord } from '../../model/text';

type FlagName = keyof ChangeFlags;

/** Keeps a line well within every system's limit. */
const NODES_PER_COMMAND = 100;

const EDIT_FLAGS: readonly FlagName[] = ['overwrite', 'fieldManager'];
const DRAIN_FLAGS: readonly FlagName[] = [
  'ignoreDaemonsets',
  'deleteEmptydirData',
  'force',
  'disableEviction',
  'podSelector',
  'gracePeriod',
  'timeout',
  'skipWaitForDeleteTimeout',
  'chunkSize',
];

/** The commands name each node, since a selector may match others by the time that they run. */
export function doCommands({ change, targets, changed }: PlanContext): string[] {
  const { verb, flags, edit } = change;
  if (verb === 'drain') return drainCommands(targets, flags);
  if (verb === 'cordon' || verb === 'uncordon') return kubectl(flags, [verb], changed);
  const words = [...edit.specs, ...flagWords(flags, EDIT_FLAGS)];
  return kubectl(flags, [verb, 'nodes'], changed, words);
}

/** Nodes that had different values get different commands. */
export function undoCommands({ change, changed }: PlanContext): string[] {
  const { verb, flags } = change;
  if (verb === 'uncordon') return kubectl(flags, ['cordon'], changed);
  if (verb === 'cordon' || verb === 'drain') return kubectl(flags, ['uncordon'], changed);

  const groups = groupBy(changed, (target) => JSON.stringify(undoWords(target)));
  return [...groups.values()].flatMap((alike) =>
    kubectl(flags, [verb, 'nodes'], alike, undoWords(alike[0])),
  );
}

export function drainCommands(targets: readonly Target[], flags: ChangeFlags): string[] {
  const drains = kubectl(flags, ['drain'], targets, flagWords(flags, DRAIN_FLAGS));
  if (drains.length <= 1) return drains;
  // One drain cordons all its nodes first. Several would push pods onto each other's.
  return [...kubectl(flags, ['cordon'], targets), ...drains];
}

function undoWords(target: Target): string[] {
  const { taintsAdded, taintsLost, labelsAdded, labelsLost } = differenceOf(target);
  const lostLabels = labelsLost.map(([key, value]) => `${key}=${value}`);
  const restorations = [...taintsLost.map(formatTaint), ...lostLabels].sort();

  // What only changed its value is overwritten, and must not be removed as well.
  const lostSlots = taintsLost.map(taintSlot);
  const newSlots = taintsAdded.map(taintSlot).filter((slot) => !lostSlots.includes(slot));
  const newKeys = labelsAdded.map(([key]) => key).filter((key) => !target.before.labels.has(key));
  const removals = [...newSlots, ...newKeys].map((name) => `${name}-`);

  return restorations.length > 0 ? [...restorations, ...removals, '--overwrite'] : removals;
}

/** `kubectl COMMAND NODE... ARGUMENTS`, on as many lines as the nodes need. */
function kubectl(
  flags: ChangeFlags,
  command: readonly string[],
  targets: readonly Target[],
  args: readonly string[] = [],
): string[] {
  const connection = [...clusterFlagWords(flags), ...flagWords(flags, ['requestTimeout'])];
  const start = ['kubectl', ...connection, ...command];
  const names = targets.map(({ after }) => after.name);
  const lines: string[] = [];
  while (names.length > 0) {
    const batch = names.splice(0, NODES_PER_COMMAND);
    lines.push([...start, ...batch, ...args].map(shellWord).join(' '));
  }
  return lines;
}

/** Those of the named flags that were given, as kubectl spells them. */
function flagWords(flags: ChangeFlags, names: readonly FlagName[]): string[] {
  return names.flatMap((name) => {
    const value = flags[name];
    if (!value) return [];
    const flag = `--${kebabCase(name)}`;
    return value === true ? flag : `${flag}=${value}`;
  });
}

function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
