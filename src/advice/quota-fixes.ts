/** The fix for pods that a quota has no room for. */
import { Fix, FixRequest, podsOf } from './fix';
import { cheapestThatWork } from './proposal';
import { raiseQuotas } from './quota-room';
import { COST } from './step';
import { list } from '../model/text';
import { isDaemonSet } from '../model/workload';
import { describeRaise, QuotaExcess } from '../scheduling/admission/quota';
import { isReachable } from '../scheduling/reason';
import { canAddNode, growthFor } from '../simulation/growth';
import { preemptionFor } from '../simulation/victims';

const RETRY = 'its controller backs off, and may take some minutes to try again';

/** Raises each entry just enough for so many more pods, if a pod then has somewhere to go. */
export function quotaFixes(
  excesses: readonly QuotaExcess[],
  count: number,
  request: FixRequest,
): Fix[] {
  const tryOut = (): Fix | undefined => {
    const node = placeOnceAdmitted(request);
    if (node === undefined) return undefined;
    return {
      summary: list(excesses.map((excess) => describeRaise(excess, count))),
      node,
      commands: raiseQuotas(excesses, count, request.flags),
      cautions: request.subject.missing ? [RETRY] : [],
    };
  };
  return cheapestThatWork([{ cost: COST.relax, tryOut }]);
}

function placeOnceAdmitted({ subject, view, snapshot }: FixRequest): string | undefined {
  const { admitted, workload } = subject;
  const fits = snapshot.fits(admitted).filter(isReachable);
  if (isDaemonSet(workload!)) {
    const served = new Set(podsOf(workload!, view).map(({ node }) => node));
    return fits.flatMap(({ on }) => on.hosts).find(({ name }) => !served.has(name))?.name;
  }
  const node = fits[0]?.on.sample ?? preemptionFor(admitted, snapshot)?.node;
  if (node) return node.name;
  const growth = growthFor(admitted, snapshot).find(canAddNode);
  return growth && `${growth.pool.name} (new node)`;
}
