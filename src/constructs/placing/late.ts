// The order of calls does not matter, until their result has left the app. After that a call would
// do nothing, so it is an error.

import { agentTolerations } from './agent';
import { Fault } from '../../model/problem';
import { formatTaint } from '../../model/taint';
import { list } from '../../model/text';
import { Toleration, tolerates } from '../../model/toleration';
import { CoverDirective, PoolRecord, Slot } from '../records';

/** An agent whose tolerations no later pool can add to. */
interface FixedAgent {
  /** What fixed them, as a clause. */
  readonly event: string;
  readonly tolerations: readonly Toleration[];
}

/** On a cluster. */
const FIXED_AGENTS = new Slot<FixedAgent[]>('fixed-agents');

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
