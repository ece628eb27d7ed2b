import { isKarpenterPool, Pool } from '../../model/pool';
import { Doubt, reasonsOfKind } from '../../scheduling/reason';
import { FittedWorkload, PoolFit } from '../../simulation/fit-workloads';
import { RuleContext } from '../rule';

/**
 * Karpenter's nodes surely lack some labels, such as a managed node group's. If a pod needs only
 * those, and no pool has them, it may be meant for nodes that we do not see.
 */
export function unseenLabels(
  fitted: FittedWorkload,
  { inventory, pools }: RuleContext,
): { pool: Pool; doubts: readonly Doubt[] } | undefined {
  if (inventory.seesNodes || fitted.daemon || fitted.possible.length > 0) return undefined;
  if (!pools.some(isKarpenterPool)) return undefined;
  const fits = fitted.fits();
  const isOnNoPool = (key: string): boolean => fits.every((fit) => lackedKeys(fit).includes(key));
  const nearest = fits.find(
    (fit) =>
      fit.reasons.length > 0 &&
      fit.reasons.every((reason) => reason.kind === 'label' && reason.unknownToKarpenter) &&
      lackedKeys(fit).every(isOnNoPool),
  );
  if (!nearest) return undefined;
  const doubtAbout = (key: string): Doubt => ({ kind: 'label', key, unknownToKarpenter: true });
  return { pool: nearest.pool, doubts: lackedKeys(nearest).map(doubtAbout) };
}

function lackedKeys({ reasons }: PoolFit): string[] {
  return reasonsOfKind(reasons, 'label').map(({ requirement }) => requirement.key);
}
