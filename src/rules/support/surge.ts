import { mayBeUnavailable } from '../../model/rollout';
import { AppFit } from '../../simulation/app/app-fit';
import { Spare } from '../../simulation/app/spare-room';
import { FittedWorkload } from '../../simulation/fit-workloads';
import { isCertain } from '../../simulation/pod-group';

export const ROLL_IN_PLACE = 'set maxSurge to 0 and maxUnavailable to 1';

/** Whether a rolling update has the room to start. One that needs none always has. */
export function surgeRoom(fitted: FittedWorkload, app: AppFit): Spare {
  const { rollout } = fitted.workload;
  const group = app.groupOf(fitted);
  if (!rollout || !group || !isCertain(group) || app.packing.pendingOf(group) > 0) return 'yes';
  return mayBeUnavailable(rollout, group.count) === 0 ? app.spareFor(group) : 'yes';
}
