import { matchesTerm } from './filters/node-affinity';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { isHard } from '../model/taint';
import { isTolerated } from '../model/toleration';

const TAINT_WEIGHT = 3;
const AFFINITY_WEIGHT = 2;

/**
 * The scheduler's points for soft taints and node preferences, for each of the hosts that fit.
 * Load and images score too, so this ranks hosts but cannot name the winner.
 */
export function scores(pod: Pod, hosts: readonly Host[]): number[] {
  const softTaints = normalize(
    hosts.map(
      (host) =>
        host.taints.filter((taint) => !isHard(taint) && !isTolerated(pod.tolerations, taint))
          .length,
    ),
  );
  const preferred = normalize(hosts.map((host) => preferenceFor(pod, host)));
  return hosts.map((_, i) => TAINT_WEIGHT * (100 - softTaints[i]) + AFFINITY_WEIGHT * preferred[i]);
}

/** The summed weight of the pod's preferences that a host meets. */
function preferenceFor(pod: Pod, host: Host): number {
  return pod.preferences.reduce(
    (sum, { weight, term }) => sum + (matchesTerm(term, host) ? weight : 0),
    0,
  );
}

function normalize(values: readonly number[]): number[] {
  const max = values.reduce((a, b) => Math.max(a, b), 0);
  return values.map((value) => (max === 0 ? 0 : Math.floor((100 * value) / max)));
}
