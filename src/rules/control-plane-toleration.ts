import { Rule, RuleContext } from './rule';
import { isInCode } from '../advice/phrases';
import { choiceOf, cloudOf } from '../machines';
import { ANNOTATION } from '../model/annotations';
import { isControlPlane } from '../model/host';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Taint } from '../model/taint';
import { isTolerated, Toleration } from '../model/toleration';
import { CONTROL_PLANE_KEYS, CONTROL_PLANE_TAINT } from '../model/well-known';
import { Workload } from '../model/workload';
import { CRITICAL_CLASSES } from '../scheduling/admission/priority';
import {
  guardingTaints,
  isHeldToDeclaredPools,
  namesPool,
  prefersHost,
} from '../scheduling/intent';
import { FittedWorkload } from '../simulation/fit-workloads';

/** A taint that a pod meets on a control plane that it can reach. */
interface Entrance {
  readonly taint: Taint;
  /** Absent for a control plane that is not in the input. */
  readonly pool?: Pool;
}

/** A workload that asks for the control plane, or is allowed there, is left alone. */
export const controlPlaneToleration: Rule = {
  id: 'control-plane-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet may stray onto the control plane.',
  *check(context) {
    const { workloads, pools } = context;
    const controlPlanes = pools.filter((pool) => pool.hosts.some(isControlPlane));
    for (const fitted of workloads) {
      const { workload, pod, daemon } = fitted;
      const tolerations = pod.tolerations.filter(isForControlPlane);
      if (tolerations.length === 0 || daemon || isCriticalAddOn(pod)) continue;

      const isMeantFor = (pool: Pool): boolean =>
        workload.allowedPools.includes(pool.name) ||
        namesPool(pod, pool, pools) ||
        prefersHost(pod, pool.hosts.find(isControlPlane)!, pools);
      if (controlPlanes.some(isMeantFor)) continue;

      const entrances =
        controlPlanes.length > 0
          ? seenEntrances(fitted, controlPlanes)
          : unseenEntrances(fitted, context);
      const entrance = entrances.find(({ taint }) => isTolerated(tolerations, taint));
      if (!entrance) continue;

      yield {
        workload,
        message:
          `tolerates ${entrance.taint.key}, ` +
          'so it can compete with etcd and the API server for their nodes',
        fix: `remove the toleration; if it belongs there, ${howToStay(workload, entrance.pool)}`,
      };
    }
  },
};

/** CoreDNS and its like have to start before there is a worker. */
function isCriticalAddOn({ priorityClassName = '' }: Pod): boolean {
  return CRITICAL_CLASSES.includes(priorityClassName);
}

function isForControlPlane({ key }: Toleration): boolean {
  return CONTROL_PLANE_KEYS.includes(key ?? '');
}

function seenEntrances({ reachable }: FittedWorkload, controlPlanes: readonly Pool[]): Entrance[] {
  const fits = reachable.filter(({ pool }) => controlPlanes.includes(pool));
  return fits.flatMap(({ pool, classes }) =>
    classes
      .filter(({ reasons }) => reasons.length === 0)
      .flatMap(({ on }) => on.hosts.filter(isControlPlane))
      .flatMap((host) => guardingTaints(host))
      .map((taint) => ({ pool, taint })),
  );
}

/** Few declare their control plane. But a cloud hosts its own, and real nodes would show one. */
function unseenEntrances({ pod }: FittedWorkload, { inventory, pools }: RuleContext): Entrance[] {
  const isHosted = pools.some(
    ({ declared }) => declared && cloudOf(choiceOf(declared, inventory).platform),
  );
  if (inventory.seesNodes || isHosted || isHeldToDeclaredPools(pod, pools)) return [];
  return [{ taint: CONTROL_PLANE_TAINT }];
}

function howToStay(workload: Workload, pool?: Pool): string {
  if (isInCode(workload)) {
    return 'describe the control plane with NodePool.fromAttributes and place() it';
  }
  return pool
    ? `annotate it with ${ANNOTATION.allowedPools}: ${pool.name}`
    : `annotate it with ${ANNOTATION.acknowledged}: ${controlPlaneToleration.id}`;
}
