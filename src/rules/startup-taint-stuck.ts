import { Rule } from './rule';
import { isInCode } from '../advice/phrases';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { DeclaredPool, Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { formatTaint, isHard, Taint } from '../model/taint';
import { isTolerated } from '../model/toleration';
import { Workload } from '../model/workload';
import { checkTargeting } from '../scheduling/daemon-set';
import { describeReason } from '../scheduling/wording';

/** A DaemonSet, with the pod that its controller makes. */
interface Agent {
  readonly workload: Workload;
  readonly pod: Pod;
}

/** A node that keeps a startup taint never takes an ordinary pod. */
export const startupTaintStuck: Rule = {
  id: 'startup-taint-stuck',
  severity: Severity.WARNING,
  summary: 'The agent that should remove a startup taint cannot reach the pool.',
  *check({ workloads, pools }) {
    const agents = workloads.flatMap(({ workload, daemon }) =>
      daemon ? [{ workload, pod: daemon }] : [],
    );
    for (const pool of pools) {
      if (!pool.declared) continue;
      const [host] = pool.hosts;
      const stuck = neverRemoved(taintsToJudge(pool.declared, agents), host, agents);

      for (const taint of stuck) {
        const [remover] = removersOf(taint, agents);
        const why = remover
          ? `${remover.workload.path} cannot reach them (${obstacles(remover, host, stuck).join('; ')})`
          : 'no DaemonSet here tolerates it';
        yield {
          pool,
          message:
            `starts its nodes with ${formatTaint(taint)}, ` + `which nothing would remove: ${why}`,
          fix: `${howToRemove(pool, remover)}; if that agent is installed elsewhere, acknowledge this`,
        };
      }
    }
  },
};

function howToRemove({ source, isStored }: Pool, remover?: Agent): string {
  const isSynth = remover ? isInCode(remover.workload) : !source && !isStored;
  return isSynth
    ? 'give its remover removesStartupTaints, through ClusterWideDaemonSet or cover()'
    : "let the DaemonSet that removes it select the pool, and tolerate all of the pool's taints";
}

function taintsToJudge(pool: DeclaredPool, agents: readonly Agent[]): Taint[] {
  const taints = pool.startupTaints.filter(isHard);
  // The agents of a pool that is made elsewhere may be installed elsewhere too.
  return pool.external ? taints.filter((taint) => removersOf(taint, agents).length > 0) : taints;
}

/**
 * One agent may have to wait until another has removed its own taint, so this goes in rounds.
 * Removing a taint never shuts an agent out, so the order does not matter, and what is left after a
 * round that removes nothing is left for good.
 */
function neverRemoved(taints: Taint[], host: Host, agents: readonly Agent[]): Taint[] {
  const canStart = (agent: Agent): boolean => obstacles(agent, host, taints).length === 0;
  const left = taints.filter((taint) => !removersOf(taint, agents).some(canStart));
  return left.length < taints.length ? neverRemoved(left, host, agents) : left;
}

/** An agent that names the taint is its remover. Failing that, any one that tolerates it may be. */
function removersOf(taint: Taint, agents: readonly Agent[]): Agent[] {
  const tolerant = agents.filter(({ pod }) => isTolerated(pod.tolerations, taint));
  const naming = tolerant.filter(({ pod }) => pod.tolerations.some(({ key }) => key === taint.key));
  return naming.length > 0 ? naming : tolerant;
}

/** What keeps an agent off a node that still has these startup taints. */
function obstacles(agent: Agent, host: Host, startupTaints: readonly Taint[]): string[] {
  const startingHost = { ...host, taints: [...host.taints, ...startupTaints] };
  return checkTargeting(agent.pod, startingHost).reasons.map(describeReason);
}
