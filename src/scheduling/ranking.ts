import { matchesTerm } from './filters/node-affinity';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { isHard } from '../model/taint';
import { isTolerated } from '../model/toleration';

// The default weights of the scheduler's TaintToleration and NodeAffinity plugins.
const TAINT_WEIGHT = 3;
const AFFINITY_WEIGHT = 2;
/** What one plugin gives its best node. */
const MAX_SCORE = 100;

/**
 * The scheduler's points for soft taints and node preferences, for each of the hosts that fit.
 * Load and images score too, so this ranks hosts but cannot name the winner.
 */
export function scores(pod: Pod, hosts: readonly Host[]): number[] {
  const taintPenalties = normalize(hosts.map((host) => untoleratedSoftTaints(pod, host)));
  const affinityScores = normalize(hosts.map((host) => preferenceWeight(pod, host)));
  return hosts.map((_, index) => {
    const taintScore = MAX_SCORE - taintPenalties[index];
    return TAINT_WEIGHT * taintScore + AFFINITY_WEIGHT * affinityScores[index];
  });
}

function untoleratedSoftTaints({ tolerations }: Pod, { taints }: Host): number {
  return taints.filter((taint) => !isHard(taint) && !isTolerated(tolerations, taint)).length;
}

/** The summed weight of the pod's preferences that a host meets. */
function preferenceWeight({ preferences }: Pod, host: Host): number {
  const met = preferences.filter(({ term }) => matchesTerm(term, host));
  return met.reduce((sum, { weight }) => sum + weight, 0);
}

/** Scales the values so that the largest is `MAX_SCORE`, rounding down as the scheduler does. */
function normalize(values: readonly number[]): number[] {
  const largest = values.reduce((a, b) => Math.max(a, b), 0);
  return values.map((value) => (largest === 0 ? 0 : Math.floor((MAX_SCORE * value) / largest)));
}
