import { AuditSubject } from './subject';
import { taintName } from './taint-access';
import { compareText, groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { LABEL } from '../../model/well-known';
import { commonLabels, Label } from '../node-labels';

const MACHINE_KEYS: readonly string[] = [LABEL.os, LABEL.arch, LABEL.instanceType, LABEL.zone];

interface TaintCount {
  readonly taint: string;
  readonly nodeCount: number;
}

export interface PoolSummary {
  readonly name: string;
  /** By `pools.json` or a Karpenter NodePool. */
  readonly declared: boolean;
  readonly nodes: readonly string[];
  /** The most common first. */
  readonly taints: readonly TaintCount[];
  /**
   * Those that all its nodes have: the ones that select it, that people chose, and that tell its
   * kind of machine.
   */
  readonly labels: Readonly<Record<string, string>>;
}

export function summarizePool(pool: Pool, subject: AuditSubject): PoolSummary {
  const { name, declared, selector = {}, hosts } = pool;
  const isShown = ([key, value]: Label): boolean =>
    Object.hasOwn(selector, key) || MACHINE_KEYS.includes(key) || subject.isPoolLabel([key, value]);
  const labels = commonLabels(hosts)
    .filter(isShown)
    .sort(([a], [b]) => compareText(a, b));
  return {
    name,
    declared: declared !== undefined,
    nodes: hosts.map((node) => node.name),
    taints: countTaints(hosts),
    labels: Object.fromEntries(labels),
  };
}

function countTaints(hosts: readonly Host[]): TaintCount[] {
  const taints = hosts.flatMap((host) => host.taints);
  return [...groupBy(taints, taintName)]
    .map(([taint, all]) => ({ taint, nodeCount: all.length }))
    .sort((a, b) => b.nodeCount - a.nodeCount || compareText(a.taint, b.taint));
}
