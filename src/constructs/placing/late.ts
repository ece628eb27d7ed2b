// The order of calls does not matter, until their result has left the app. After that a call would
// do nothing, so it is an error.

import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { agentTolerations } from './agent';
import { Fault } from '../../model/problem';
import { formatTaint } from '../../model/taint';
import { list } from '../../model/text';
import { Toleration, tolerates } from '../../model/toleration';
import { CoverDirective, pathOf, PoolRecord, Slot } from '../records';

/** An agent whose tolerations no later pool can add to. */
interface FixedAgent {
  /** What fixed them, as a clause. */
  readonly event: string;
  readonly tolerations: readonly Toleration[];
}

/** On a cluster. */
const FIXED_AGENTS = new Slot<FixedAgent[]>('fixed-agents');

/** On the app: the charts that the AWS CDK has taken. */
const FIXED_CHARTS = new Slot<Set<IConstruct>>('fixed-charts');

export function fixChart(chart: Chart): void {
  const app = chart.node.root;
  (FIXED_CHARTS.get(app) ?? FIXED_CHARTS.set(app, new Set())).add(chart);
}

/** For a change to a scope that is in such a chart, or holds one. */
export function lateFault(scope: IConstruct): Fault | undefined {
  const fixed = FIXED_CHARTS.get(scope.node.root);
  if (!fixed) return undefined;
  const own = scope.node.scopes.filter(Chart.isChart).at(-1);
  const chart = [...fixed].find((each) => each === own || each.node.scopes.includes(scope));
  if (!chart) return undefined;
  return {
    message: `this comes too late: addCdk8sChart has already taken the chart ${pathOf(chart)}`,
    fix: 'call addCdk8sChart last, after every pool and placement',
  };
}

export function fixAgent(cover: CoverDirective, event: string): void {
  const { construct } = cover.cluster;
  const agents = FIXED_AGENTS.get(construct) ?? FIXED_AGENTS.set(construct, []);
  agents.push({ event, tolerations: agentTolerations({}, cover) });
}

/** A pool whose taints an agent tolerates anyway leaves no gap. */
export function missedPoolFault({ cluster, declared }: PoolRecord): Fault | undefined {
  const blocking = declared.taints.filter(({ effect }) => effect !== 'PreferNoSchedule');
  for (const { event, tolerations } of FIXED_AGENTS.get(cluster.construct) ?? []) {
    const missed = blocking.filter((taint) => !tolerations.some((each) => tolerates(each, taint)));
    if (missed.length === 0) continue;
    return {
      message:
        `is declared after ${event}, so that agent does not tolerate ` +
        `${list(missed.map(formatTaint))} and would get no pod here`,
      fix: 'declare every pool before that call, or give the agent tolerateEverything',
    };
  }
  return undefined;
}
