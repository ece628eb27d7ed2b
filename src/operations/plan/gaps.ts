import { isDaemonPod, PlanContext } from './context';
import { about, Impact, isLeaving, PlanFinding } from './types';
import { isFinished } from '../../model/cluster-pod';
import { Severity } from '../../model/settings';
import { Claim } from '../../model/storage';
import { Gap } from '../../model/view';

const BUDGETS = 'poddisruptionbudgets.policy';
const DAEMON_SETS = 'daemonsets.apps';
const CLAIMS = 'persistentvolumeclaims';
const VOLUMES = 'persistentvolumes';

/** What a plan needed and did not see. Files cannot show that a cluster has none of a kind. */
export function gapsOf(impacts: readonly Impact[], context: PlanContext): Gap[] {
  const { live, missing, inventory } = context.view;
  if (live) return [...missing];
  const claims = movingClaims(impacts).map((id) => inventory.claims.get(id));
  const lacksVolume = (claim?: Claim): boolean =>
    claim
      ? claim.volumeName !== undefined && !inventory.volumes.has(claim.volumeName)
      : inventory.volumes.size === 0;
  const absent = [
    inventory.pods.size === 0 && 'pods',
    inventory.budgets.length === 0 && impacts.some(isLeaving) && BUDGETS,
    context.change.verb === 'label' &&
      impacts.some(({ pod }) => isDaemonPod(pod) && !context.templateOf(pod)) &&
      DAEMON_SETS,
    claims.includes(undefined) && CLAIMS,
    claims.some(lacksVolume) && VOLUMES,
  ];
  return [
    ...missing,
    ...absent
      .filter((resource) => resource !== false)
      .map((resource) => ({ resource, reason: 'not in the input' })),
  ];
}

/** An error where what was not seen could hide harm. */
export function partialFindings(
  gaps: readonly Gap[],
  impacts: readonly Impact[],
  { view, change }: PlanContext,
): PlanFinding[] {
  const vital = [
    // A dump with the pods of one namespace may be whole, as a small test cluster's is.
    (view.live || view.inventory.pods.size === 0) && 'pods',
    impacts.some(isLeaving) && BUDGETS,
    change.verb === 'label' && DAEMON_SETS,
    ...(movingClaims(impacts).length > 0 ? [CLAIMS, VOLUMES] : []),
  ];
  return about(
    gaps.map(({ resource }) => resource),
    () => ({
      rule: 'partial-view',
      severity: gaps.some(({ resource }) => vital.includes(resource))
        ? Severity.ERROR
        : Severity.WARNING,
      message: 'part of the cluster was not seen, so this plan cannot show that the change is safe',
      fix: view.live
        ? 'ask for the role in docs/rbac.yaml'
        : 'dump these from every namespace (-A) and add them with -f, or use --live',
    }),
  );
}

/** `namespace/name` of each claim that an evicted pod mounts. */
function movingClaims(impacts: readonly Impact[]): string[] {
  return impacts
    .filter((impact) => isLeaving(impact) && !isFinished(impact.pod))
    .flatMap(({ pod: { namespace, pod } }) =>
      pod.volumeClaims.map((name) => `${namespace}/${name}`),
    );
}
