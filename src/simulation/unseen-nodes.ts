import { BaseCluster } from './base-cluster';
import { topologyKeysOf } from './node-template';
import { Snapshot } from './snapshot';
import { memoized } from '../model/collections';
import { canGrow, Guess, Pool } from '../model/pool';
import { AdmittedPod } from '../scheduling/admission/admit';
import { eligibility } from '../scheduling/eligibility';
import { mayNotSelect } from '../scheduling/intent';
import { Doubt, isReachable } from '../scheduling/reason';

/**
 * Why a pod that finds no place may yet get one: a pool might add a node unlike those that it has.
 * @param only the one pool to ask
 */
export function unseenNodeFor(
  admitted: AdmittedPod,
  { base }: Snapshot,
  only?: Pool,
): Doubt | undefined {
  for (const { pool, guess, host, agents } of guessesIn(base)) {
    if (only && pool !== only) continue;
    const fit = eligibility(admitted, host, agents.load);
    const doubts = fit.doubts.filter((doubt) => !admitted.doubts.includes(doubt));
    if (isReachable(fit) && couldHelp(guess, admitted, doubts)) {
      return { kind: 'unseen-node', pool: pool.name, about: guess.about };
    }
  }
  return undefined;
}

const guessesIn = memoized(({ pools, daemonSets }: BaseCluster) =>
  pools.pools
    .filter(canGrow)
    .flatMap((pool) =>
      (pool.guesses ?? []).flatMap((guess) =>
        daemonSets.variantsOf(guess.host, pool).map((variant) => ({ pool, guess, ...variant })),
      ),
    ),
);

function couldHelp({ about }: Guess, { pod }: AdmittedPod, doubts: readonly Doubt[]): boolean {
  if (about === 'node-pool') return true;
  if (mayNotSelect(pod, doubts)) return false;
  // Another zone is news only to a pod that asks for one, by itself or through a volume.
  const isZonal = topologyKeysOf(pod).some((key) => key.endsWith('/zone'));
  return about === 'machine' || isZonal || doubts.some(({ kind }) => kind !== 'resource');
}
