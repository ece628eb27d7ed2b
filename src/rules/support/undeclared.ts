import { isHeldToDeclaredPools } from '../../scheduling/intent';
import { FittedWorkload } from '../../simulation/fit-workloads';
import { RuleContext } from '../rule';

/** Whether nodes that nobody declared could take the workload too. */
export function mayRunUndeclared(
  { pod }: FittedWorkload,
  { settings, pools }: Pick<RuleContext, 'settings' | 'pools'>,
): boolean {
  return settings.hasUndeclaredNodes && !isHeldToDeclaredPools(pod, pools);
}

/** The code of an unknown verdict that depends on such nodes. */
export const UNDECLARED_NODES_CODE = 'undeclared-nodes';
