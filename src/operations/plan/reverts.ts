import { PlanContext } from './context';
import { differenceOf } from './difference';
import { PlanFinding, Target } from './types';
import { append } from '../../model/collections';
import { Node } from '../../model/host';
import { POOL_LABELS } from '../../model/node-groups';
import { Pool } from '../../model/pool';
import { Severity } from '../../model/settings';
import { formatTaint, sameTaint, Taint } from '../../model/taint';
import {
  CONDITION_KEYS,
  isTransientTaint,
  LABEL,
  LABEL_ALIASES,
  TAINT_KEY,
} from '../../model/well-known';

/** A finding about one node. Equal notes are merged into one finding. */
type Note = Omit<PlanFinding, 'subjects'>;

/** What a controller does to undo the change to a taint. */
type Reaction = 'removes' | 'puts back';

const KUBELET_LABELS = new Set<string>([
  LABEL.hostname,
  LABEL.os,
  LABEL.arch,
  ...[...LABEL_ALIASES.keys()].filter((key) => /\/(os|arch)$/.test(key)),
]);

const NOT_IN_POOL: Note = {
  rule: 'not-in-pool',
  severity: Severity.INFO,
  message: 'no pool knows of this change, so a node that is added or replaced will not have it',
  fix: "if it should last, change these nodes' pools",
};

/** The parts of a change that a controller, the kubelet or a pool's provisioner will take back. */
export function revertFindings({ change, changed, view }: PlanContext): PlanFinding[] {
  if (change.verb !== 'taint' && change.verb !== 'label') return [];

  const pools = poolsByNode(view.nodePools);
  const nodesByNote = new Map<string, string[]>();
  for (const target of changed) {
    const { name } = target.before;
    for (const note of notesOn(target, pools.get(name)!)) {
      append(nodesByNote, JSON.stringify(note), name);
    }
  }
  return [...nodesByNote].map(([note, subjects]) => ({ ...JSON.parse(note), subjects }));
}

function poolsByNode(pools: readonly Pool[]): Map<string, Pool> {
  return new Map(pools.flatMap((pool) => pool.hosts.map((host) => [host.name, pool])));
}

function notesOn(target: Target, pool: Pool): Note[] {
  const difference = differenceOf(target);
  const notes = [
    ...difference.taintsAdded.map((taint) => controllerNote(taint, 'removes')),
    ...difference.taintsLost.map((taint) => lostTaintNote(taint, pool)),
    ...difference.labelsLost.map(([key, value]) => lostLabelNote(key, value, pool)),
  ].filter((note) => note !== undefined);
  if (notes.length > 0) return notes;

  // Nothing takes the change back, but it lasts only as long as the node.
  const differs = Object.values(difference).some((items) => items.length > 0);
  return differs && isProvisioned(target.before, pool) ? [NOT_IN_POOL] : [];
}

function lostTaintNote(taint: Taint, pool: Pool): Note | undefined {
  const byController = controllerNote(taint, 'puts back');
  if (byController) return byController;
  const isDeclared = pool.declared?.taints.some((own) => sameTaint(own, taint));
  return isDeclared ? poolNote(pool, `the taint ${formatTaint(taint)}`) : undefined;
}

function lostLabelNote(key: string, value: string, pool: Pool): Note | undefined {
  if (KUBELET_LABELS.has(key)) {
    return reverted(
      `the kubelet sets the label ${key}, and restores it when it restarts or sooner`,
      'use a label of your own',
    );
  }
  const isSetByPool = pool.declared?.labels[key] === value || POOL_LABELS.includes(key);
  return isSetByPool ? poolNote(pool, `the label ${key}=${value}`) : undefined;
}

function controllerNote(taint: Taint, reaction: Reaction): Note | undefined {
  const text = formatTaint(taint);
  if (CONDITION_KEYS.includes(taint.key)) {
    return reverted(
      `the node lifecycle controller ${reaction} ${text}, which follows the node's state`,
      conditionTaintFix(taint, reaction),
    );
  }
  // The out-of-service taint comes and goes too, but it is people who set and remove it.
  if (!isTransientTaint(taint) || taint.key === TAINT_KEY.outOfService) return undefined;
  return reverted(
    `${text} belongs to an autoscaler or a cloud controller, which may undo this`,
    'leave that taint to its controller',
  );
}

function conditionTaintFix({ key }: Taint, reaction: Reaction): string {
  if (key === TAINT_KEY.unschedulable) return 'use cordon or uncordon';
  if (reaction === 'removes') return 'use a key of your own';
  return 'mend the node, and the taint goes by itself';
}

function poolNote({ name }: Pool, what: string): Note {
  const message =
    `the pool ${name} sets ${what}, so new nodes have it, ` +
    'and its provisioner may put it back on these';
  return reverted(message, 'change the pool, and not its nodes');
}

function reverted(message: string, fix: string): Note {
  return { rule: 'reverted', severity: Severity.WARNING, message, fix };
}

function isProvisioned({ labels }: Node, { declared }: Pool): boolean {
  return declared !== undefined || POOL_LABELS.some((key) => labels.has(key));
}
