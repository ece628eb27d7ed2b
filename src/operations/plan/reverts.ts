import { differenceOf } from './commands';
import { PlanContext } from './context';
import { PlanFinding } from './types';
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

type Note = Omit<PlanFinding, 'subjects'>;

const KUBELET_LABELS = new Set<string>([
  LABEL.hostname,
  LABEL.os,
  LABEL.arch,
  ...[...LABEL_ALIASES.keys()].filter((key) => /\/(os|arch)$/.test(key)),
]);

/** The parts of a change that a controller, the kubelet or a pool's provisioner will take back. */
export function revertFindings(context: PlanContext): PlanFinding[] {
  if (context.change.verb !== 'taint' && context.change.verb !== 'label') return [];
  const poolOf = new Map(
    context.view.nodePools.flatMap((pool) => pool.hosts.map((host) => [host.name, pool])),
  );
  const nodesByNote = new Map<string, string[]>();
  for (const target of context.changed) {
    const { before } = target;
    const pool = poolOf.get(before.name)!;
    const { taintsAdded, taintsLost, labelsAdded, labelsLost } = differenceOf(target);
    const notes = [
      ...taintsAdded.map((taint) => controllerNote(taint, 'removes')),
      ...taintsLost.map(
        (taint) =>
          controllerNote(taint, 'puts back') ??
          (pool.declared?.taints.some((own) => sameTaint(own, taint))
            ? poolNote(pool, `the taint ${formatTaint(taint)}`)
            : undefined),
      ),
      ...labelsLost.map(([key, value]) =>
        KUBELET_LABELS.has(key)
          ? kubeletNote(key)
          : pool.declared?.labels[key] === value || POOL_LABELS.includes(key)
            ? poolNote(pool, `the label ${key}=${value}`)
            : undefined,
      ),
    ].filter((note) => note !== undefined);
    const lasting =
      taintsAdded.length + taintsLost.length + labelsAdded.length + labelsLost.length > 0;
    if (notes.length === 0 && lasting && isProvisioned(before, pool)) {
      notes.push(replacedNote(pool));
    }
    for (const note of notes) append(nodesByNote, JSON.stringify(note), before.name);
  }
  return [...nodesByNote].map(([note, subjects]) => ({ ...JSON.parse(note), subjects }));
}

function controllerNote(taint: Taint, action: 'removes' | 'puts back'): Note | undefined {
  if (CONDITION_KEYS.includes(taint.key)) {
    const fix =
      taint.key === TAINT_KEY.unschedulable
        ? 'use cordon or uncordon'
        : action === 'removes'
          ? 'use a key of your own'
          : 'mend the node, and the taint goes by itself';
    return reverted(
      `the node lifecycle controller ${action} ${formatTaint(taint)}, which follows the node's state`,
      fix,
    );
  }
  if (!isTransientTaint(taint) || taint.key === TAINT_KEY.outOfService) return undefined;
  return reverted(
    `${formatTaint(taint)} belongs to an autoscaler or a cloud controller, which may undo this`,
    'leave that taint to its controller',
  );
}

function kubeletNote(key: string): Note {
  return reverted(
    `the kubelet sets the label ${key}, and restores it when it restarts or sooner`,
    'use a label of your own',
  );
}

function poolNote({ name }: Pool, what: string): Note {
  return reverted(
    `the pool ${name} sets ${what}, so new nodes have it, and its provisioner may put it back on these`,
    'change the pool, and not its nodes',
  );
}

function replacedNote({ name }: Pool): Note {
  return {
    rule: 'not-in-pool',
    severity: Severity.INFO,
    message: `the pool ${name} does not know of this change, so a node that it adds or replaces will not have it`,
    fix: 'if it should last, change the pool',
  };
}

function reverted(message: string, fix: string): Note {
  return { rule: 'reverted', severity: Severity.WARNING, message, fix };
}

function isProvisioned({ labels }: Node, { declared }: Pool): boolean {
  return declared !== undefined || POOL_LABELS.some((key) => labels.has(key));
}
