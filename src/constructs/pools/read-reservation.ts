import { namespaceFault } from './faults';
import { NodePoolProps, ReservationMode } from './props';
import { unique } from '../../model/collections';
import { Fault, refuse, UserError } from '../../model/problem';
import { isHard, Taint } from '../../model/taint';
import { choiceFault, listFrom } from '../arguments';
import { PoolRecord } from '../records';

/** Checks `reservedFor` and `reservationMode`. A pool that sets neither has no reservation. */
export function readReservation(
  place: string,
  { reservedFor, reservationMode }: NodePoolProps,
  taints: readonly Taint[],
): PoolRecord['reservation'] {
  if (reservedFor === undefined) {
    if (!reservationMode) return undefined;
    throw UserError.at(place, {
      message: 'reservationMode is set, but not reservedFor',
      fix: 'list the namespaces in reservedFor',
    });
  }

  const namespaces = unique(listFrom(place, 'reservedFor', reservedFor)).sort();
  const hardTaints = taints.filter(isHard);
  const faults: Fault[] = [];
  if (namespaces.length === 0) {
    faults.push({
      message: 'reservedFor is empty',
      fix: 'list the namespaces that may use the pool, or leave it out',
    });
  }
  if (hardTaints.length === 0) {
    faults.push({
      message: 'a reserved pool needs a NoSchedule or NoExecute taint',
      fix: 'make it a DedicatedNodePool',
    });
  }
  const modeFault = choiceFault('reservationMode', reservationMode, Object.values(ReservationMode));
  refuse(place, ...faults, modeFault, ...namespaces.map(namespaceFault));
  return { namespaces, mode: reservationMode ?? ReservationMode.DENY, taints: hardTaints };
}
