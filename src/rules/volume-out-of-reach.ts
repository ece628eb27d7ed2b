import { Rule, Violation } from './rule';
import { mayRunUndeclared } from './support/undeclared';
import { groupBy, unique } from '../model/collections';
import { modelText } from '../model/demands';
import { formatSelector } from '../model/selector';
import { Severity } from '../model/settings';
import { someOf } from '../model/text';
import { BoundReplica } from '../scheduling/ordinals';
import { FittedWorkload, PoolFit } from '../simulation/fit-workloads';

export const volumeOutOfReach: Rule = {
  id: 'volume-out-of-reach',
  severity: Severity.ERROR,
  summary: "A StatefulSet's pod fits no node that can reach the volume bound to its claim.",
  *check(context) {
    for (const fitted of context.workloads) {
      if (!fitted.boundReplicas || fitted.possible.length === 0) continue;
      if (mayRunUndeclared(fitted, context)) continue;
      const tied = fitted.boundReplicas.filter(({ ownVolumes }) => ownVolumes.length > 0);
      const byPlace = groupBy(tied, ({ ownVolumes }) =>
        modelText(ownVolumes.map(({ terms }) => terms)),
      );
      for (const replicas of byPlace.values()) yield* outOfReach(fitted, replicas);
    }
  },
};

/** @param replicas those whose volumes are in one place */
function* outOfReach(fitted: FittedWorkload, replicas: BoundReplica[]): Iterable<Violation> {
  const [{ volumes, ownVolumes }] = replicas;
  const { possible } = fitted.withVolumes(volumes);
  const claims = unique(ownVolumes.map(({ claim }) => claim));
  const isGuess = ({ doubts }: PoolFit): boolean =>
    doubts.some(
      (doubt) =>
        doubt.kind === 'unseen-node' ||
        (doubt.kind === 'volume-claim' && claims.includes(doubt.name)),
    );
  if (!possible.every(isGuess)) return;

  const isCertain = possible.length === 0;
  const pods = someOf(replicas.map(({ name }) => name));
  const place = unique(
    ownVolumes.map(({ terms }) => formatSelector(terms[0]?.matchExpressions ?? [])),
  ).join(' and ');
  const pools = someOf(fitted.possible.map(({ pool }) => pool.name));
  yield {
    workload: fitted.workload,
    pool: fitted.possible[0].pool,
    severity: isCertain ? undefined : Severity.WARNING,
    message:
      `${isCertain ? 'would' : 'may'} leave ${pods} Pending: the volume of ${someOf(claims)} needs ` +
      `${place}, and ${pools} ${isCertain ? 'has' : 'is known to have'} no such node that fits`,
    fix: "add that zone to the pool's zones, or restore the data to a new volume in a zone that it has",
  };
}
