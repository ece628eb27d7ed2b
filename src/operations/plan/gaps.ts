import { isDaemonPod, PlanContext } from './context';
import { about, Impact, isLeaving, PlanFinding } from './types';
import { isFinished } from '../../model/cluster-pod';
import { Inventory } from '../../model/inventory';
import { Severity } from '../../model/settings';
import { Claim } from '../../model/storage';
import { Gap } from '../../model/view';
import { diskOfClaim } from '../../scheduling/attachments';

const PODS = 'pods';
const BUDGETS = 'poddisruptionbudgets.policy';
const DAEMON_SETS = 'daemonsets.apps';
const CLAIMS = 'persistentvolumeclaims';
const VOLUMES = 'persistentvolumes';
const CSI_NODES = 'csinodes.storage.k8s.io';

/** What a plan needed and did not see. Files cannot show that a cluster has none of a kind. */
export function gapsOf(impacts: readonly Impact[], context: PlanContext): Gap[] {
  const { live, missing } = context.view;
  const absent = live ? [] : absentFromFiles(impacts, context);
  return [...missing, ...absent.map((resource) => ({ resource, reason: 'not in the input' }))];
}

function absentFromFiles(impacts: readonly Impact[], context: PlanContext): string[] {
  const { inventory } = context.view;
  const lacksDaemonSet = ({ pod }: Impact): boolean => isDaemonPod(pod) && !context.templateOf(pod);
  const claims = movingClaims(impacts).map((id) => inventory.claims.get(id));

  const absent: string[] = [];
  if (inventory.pods.size === 0) absent.push(PODS);
  if (inventory.budgets.length === 0 && impacts.some(isLeaving)) absent.push(BUDGETS);
  if (context.change.verb === 'label' && impacts.some(lacksDaemonSet)) absent.push(DAEMON_SETS);
  if (claims.includes(undefined)) absent.push(CLAIMS);
  if (claims.some((claim) => lacksVolume(claim, inventory))) absent.push(VOLUMES);
  const movesDisk = movingClaims(impacts).some((id) => diskOfClaim(id, inventory));
  if (movesDisk && inventory.drivers.limitsByNode.size === 0) absent.push(CSI_NODES);
  return absent;
}

/** @param claim undefined for one that was not seen, whose volume could be any */
function lacksVolume(claim: Claim | undefined, { volumes }: Inventory): boolean {
  if (!claim) return volumes.size === 0;
  return claim.volumeName !== undefined && !volumes.has(claim.volumeName);
}

/** An error where what was not seen could hide harm, and otherwise a warning. */
export function partialFindings(
  gaps: readonly Gap[],
  impacts: readonly Impact[],
  context: PlanContext,
): PlanFinding[] {
  const unseen = gaps.map(({ resource }) => resource);
  const couldHideHarm = vitalResources(impacts, context).some((vital) => unseen.includes(vital));
  return about(unseen, () => ({
    rule: 'partial-view',
    severity: couldHideHarm ? Severity.ERROR : Severity.WARNING,
    message: 'part of the cluster was not seen, so this plan cannot show that the change is safe',
    fix: context.view.live
      ? 'ask for the role in docs/rbac.yaml'
      : 'dump these from every namespace (-A) and add them with -f, or use --live',
  }));
}

/** The resources on which the safety of this change depends. */
function vitalResources(impacts: readonly Impact[], { view, change }: PlanContext): string[] {
  const vital: string[] = [];
  // A dump with the pods of one namespace may be whole, as a small test cluster's is.
  if (view.live || view.inventory.pods.size === 0) vital.push(PODS);
  if (impacts.some(isLeaving)) vital.push(BUDGETS);
  if (change.verb === 'label') vital.push(DAEMON_SETS);
  if (movingClaims(impacts).length > 0) vital.push(CLAIMS, VOLUMES);
  return vital;
}

/** `namespace/name` of each claim that an evicted pod mounts. */
function movingClaims(impacts: readonly Impact[]): string[] {
  const leaving = impacts.filter(isLeaving).map(({ pod }) => pod);
  return leaving
    .filter((pod) => !isFinished(pod))
    .flatMap(({ namespace, pod }) => pod.volumeClaims.map((name) => `${namespace}/${name}`));
}
