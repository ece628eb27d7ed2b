/** A changed template is of no use while a quota refuses the pod that is made from it. */
import { Delivery, patchObject } from './delivery';
import { FixRequest, waitingPods } from './fix';
import { Turnover, withoutSurge } from './turnover';
import { ClusterFlags } from '../model/cluster-flags';
import { ClusterPod } from '../model/cluster-pod';
import { groupBy } from '../model/collections';
import { Pod } from '../model/pod';
import { list } from '../model/text';
import { Workload } from '../model/workload';
import { neededFor, QuotaExcess, QuotaUsage } from '../scheduling/admission/quota';

const LAST_PODS_WAIT = 'the last new pods may wait some minutes for their controller to try again';

/** A way to replace the pods that the quotas let through. */
interface Passage {
  readonly turnover: Turnover;
  /** What comes first, where nothing less is enough. */
  readonly raises?: Delivery;
  /** How many of the new pods are admitted, once those that wait have gone. */
  readonly mostAdmitted: number;
}

/** The usual turnover if the quotas admit it, or else one with no surge, or else larger quotas. */
export function pastQuotas(
  next: Pod,
  workload: Workload,
  usual: Turnover,
  request: FixRequest,
): Passage {
  const waiting = waitingPods(request);
  const excesses = (gone: readonly ClusterPod[], pods: number): QuotaExcess[] => {
    const usage = QuotaUsage.of(request.view.inventory);
    for (const { pod } of gone) usage.remove(pod);
    return usage.excesses(next, pods);
  };
  const mostAdmitted = excesses(waiting, Infinity)[0]?.admits ?? Infinity;
  const [inTheWay] = excesses(usual.leaving, 1);
  if (!inTheWay) {
    // A Deployment asks for its surge pods regardless, and each refusal doubles the next wait.
    const surges = workload.kind === 'Deployment' && workload.rollout !== undefined;
    const [full] = surges ? excesses([], 1) : [];
    const slow = full && `the ResourceQuota ${full.quota.name} is full, so ${LAST_PODS_WAIT}`;
    const cautions = slow ? [...usual.cautions, slow] : usual.cautions;
    return { turnover: { ...usual, cautions }, mostAdmitted };
  }

  const isFull = `the ResourceQuota ${inTheWay.quota.name} has no room for the new pod`;
  const waitsForSurge = usual.leaving.length === 0;
  if (waitsForSurge) {
    const turnover = withoutSurge(workload, `${isFull} beside the old`, request);
    if (excesses(turnover.leaving, 1).length === 0) return { turnover, mostAdmitted };
  }
  // Each pod that is replaced may cost more than it gives back.
  const pods = waiting.length + Number(waitsForSurge);
  const toRaise = excesses(waiting, pods);
  const amounts = toRaise.map((excess) => `${excess.entry} to ${neededFor(excess, pods)}`);
  const raises = {
    commands: raiseQuotas(toRaise, pods, request.flags),
    cautions: [`${isFull}, so this also raises ${list(amounts)}: ask its owner first`],
  };
  return { turnover: usual, raises, mostAdmitted: Infinity };
}

/** The commands after which the quotas admit so many more pods. */
export function raiseQuotas(
  excesses: readonly QuotaExcess[],
  pods: number,
  flags: ClusterFlags,
): string[] {
  return [...groupBy(excesses, ({ quota }) => quota)].map(([{ namespace, name }, ofQuota]) => {
    const hard = Object.fromEntries(ofQuota.map((each) => [each.entry, neededFor(each, pods)]));
    return patchObject(namespace, `resourcequota/${name}`, { hard }, flags);
  });
}
