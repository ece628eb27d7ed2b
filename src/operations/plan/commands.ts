import { ChangeFlags } from './change';
import { PlanContext } from './context';
import { Target } from './types';
import { groupBy } from '../../model/collections';
import { Labels } from '../../model/selector';
import { formatTaint, sameTaint, Taint, taintSlot } from '../../model/taint';
import { shellWord } from '../../model/text';

/** Keeps a line well within every system's limit. */
const NODES_PER_COMMAND = 100;

const CONNECTION = ['kubeconfig', 'context', 'requestTimeout'] as const;
const DRAIN = [
  'ignoreDaemonsets',
  'deleteEmptydirData',
  'force',
  'disableEviction',
  'podSelector',
  'gracePeriod',
  'timeout',
  'skipWaitForDeleteTimeout',
  'chunkSize',
] as const;

/** A taint or label whose value changes is both lost and added. */
export interface Difference {
  readonly taintsAdded: readonly Taint[];
  readonly taintsLost: readonly Taint[];
  readonly labelsAdded: readonly [string, string][];
  readonly labelsLost: readonly [string, string][];
}

export function differenceOf({ before, after }: Target): Difference {
  const taints = (a: readonly Taint[], b: readonly Taint[]): Taint[] =>
    a.filter((taint) => !b.some((other) => sameTaint(taint, other)));
  const labels = (a: Labels, b: Labels): [string, string][] =>
    a === b ? [] : [...a].filter(([key, value]) => b.get(key) !== value);
  return {
    taintsAdded: taints(after.taints, before.taints),
    taintsLost: taints(before.taints, after.taints),
    labelsAdded: labels(after.labels, before.labels),
    labelsLost: labels(before.labels, after.labels),
  };
}

/** The commands name each node, since a selector may match others by the time that they run. */
export function doCommands({ change, targets, changed }: PlanContext): string[] {
  const { verb, flags, edit } = change;
  if (verb === 'drain') return drainCommands(targets, flags);
  if (verb === 'cordon' || verb === 'uncordon') return kubectl([verb], changed, [], flags);
  return kubectl(
    [verb, 'nodes'],
    changed,
    [...edit.specs, ...flagWords(flags, ['overwrite', 'fieldManager'])],
    flags,
  );
}

/** Nodes that had different values get different commands. */
export function undoCommands({ change: { verb, flags }, changed }: PlanContext): string[] {
  if (verb !== 'taint' && verb !== 'label') {
    return kubectl([verb === 'uncordon' ? 'cordon' : 'uncordon'], changed, [], flags);
  }
  return [...groupBy(changed, (target) => JSON.stringify(undoWords(target)))].flatMap(
    ([words, alike]) => kubectl([verb, 'nodes'], alike, JSON.parse(words), flags),
  );
}

export function drainCommands(targets: readonly Target[], flags: ChangeFlags): string[] {
  // One drain cordons all its nodes first. Several would push pods onto each other's.
  const cordon = targets.length > NODES_PER_COMMAND ? kubectl(['cordon'], targets, [], flags) : [];
  return [...cordon, ...kubectl(['drain'], targets, flagWords(flags, DRAIN), flags)];
}

function undoWords(target: Target): string[] {
  const { taintsAdded, taintsLost, labelsAdded, labelsLost } = differenceOf(target);
  const restored = [
    ...taintsLost.map(formatTaint),
    ...labelsLost.map(([key, value]) => `${key}=${value}`),
  ].sort();
  const removed = [
    ...taintsAdded
      .map(taintSlot)
      .filter((slot) => !taintsLost.some((taint) => taintSlot(taint) === slot)),
    ...labelsAdded.map(([key]) => key).filter((key) => !target.before.labels.has(key)),
  ];
  return [
    ...restored,
    ...removed.map((name) => `${name}-`),
    ...(restored.length > 0 ? ['--overwrite'] : []),
  ];
}

function kubectl(
  start: readonly string[],
  targets: readonly Target[],
  end: readonly string[],
  flags: ChangeFlags,
): string[] {
  return Array.from({ length: Math.ceil(targets.length / NODES_PER_COMMAND) }, (_, index) => {
    const names = targets
      .slice(index * NODES_PER_COMMAND, (index + 1) * NODES_PER_COMMAND)
      .map(({ after }) => after.name);
    return ['kubectl', ...flagWords(flags, CONNECTION), ...start, ...names, ...end]
      .map(shellWord)
      .join(' ');
  });
}

function flagWords(flags: ChangeFlags, names: readonly (keyof ChangeFlags)[]): string[] {
  return names.flatMap((name) => {
    const [flag, value] = [
      `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
      flags[name],
    ];
    return value === true ? [flag] : value ? [`${flag}=${value}`] : [];
  });
}
