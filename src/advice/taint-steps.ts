import { tolerationHint } from './near-miss';
import { COST, Edit, Situation, Step } from './step';
import { memoized } from '../model/collections';
import { Host, isControlPlane } from '../model/host';
import { isStartupTaint } from '../model/node-startup';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { isExtendedResource } from '../model/resources';
import { formatTaint, Taint, taintSlot } from '../model/taint';
import { isTolerated, tolerationOf } from '../model/toleration';
import { isTransientTaint, TAINT_KEY } from '../model/well-known';
import { isAdmitted } from '../scheduling/admission/reservation';
import { namesPool } from '../scheduling/intent';

export function cordonSteps({ pool, host }: Situation): Step[] {
  const apply = (node: Host): Host => ({
    ...node,
    unschedulable: false,
    taints: node.taints.filter(({ key }) => key !== TAINT_KEY.unschedulable),
  });
  const edit = {
    summary: `uncordon ${host.name}`,
    cost: COST.tweak,
    caution: 'ask first why it was cordoned',
    node: { apply, verb: ['uncordon'], operands: [] },
  };
  return [{ inSource: `uncordon the nodes of ${pool.name}`, edit }];
}

export function taintSteps(taint: Taint, situation: Situation): Step[] {
  // Only time or a repair helps a node that is failing or leaving.
  if (isTransientTaint(taint)) return [{ tolerates: taint }];
  if (isStartupTaint(taint, situation.pool)) {
    return [{ tolerates: taint }, { edit: removeStartupTaint(taint, situation.host) }];
  }
  const edit = isReservedForOthers(situation) ? undefined : tolerate(taint, situation);
  return [{ tolerates: taint, edit }];
}

function removeStartupTaint(taint: Taint, { name }: Host): Edit {
  const apply = (node: Host): Host => ({
    ...node,
    taints: node.taints.filter((other) => other !== taint),
  });
  return {
    summary: `remove the leftover startup taint ${formatTaint(taint)} from ${name}`,
    cost: COST.relax,
    caution: 'its agent should have removed it, so see first that the agent works on this node',
    node: { apply, verb: ['taint', 'node'], operands: [`${taintSlot(taint)}-`] },
  };
}

function isReservedForOthers({ pool, workload }: Situation): boolean {
  const reservation = pool.declared?.reservation;
  if (reservation?.mode !== 'deny') return false;
  return !workload || !isAdmitted(workload, reservation);
}

function tolerate(taint: Taint, situation: Situation): Edit {
  return {
    summary: `tolerate ${formatTaint(taint)}`,
    pod: (pod) => withToleration(pod, taint),
    ...priceOfEntry(taint, situation),
  };
}

function priceOfEntry(taint: Taint, situation: Situation): Pick<Edit, 'cost' | 'caution'> {
  const isMeant = isMeantForHost(taint, situation);
  if (isControlPlane(situation.host)) {
    const cost = isMeant ? COST.oversight : COST.controlPlane;
    return { cost, caution: 'this puts the pod beside the API server and etcd' };
  }
  if (isMeant) return { cost: COST.oversight };
  const caution = `${situation.pool.name} is set aside for other pods, so ask its owner first`;
  return { cost: COST.othersPool, caution };
}

function withToleration(pod: Pod, taint: Taint): Pod {
  if (isTolerated(pod.tolerations, taint)) return pod;
  return { ...pod, tolerations: [...pod.tolerations, tolerationOf(taint)] };
}

// One object for each pool, since `namesPool` gathers a pool's labels once for each.
const withoutSelector = memoized((pool: Pool): Pool => ({ ...pool, selector: undefined }));

/** Whether the pod selects the pool, nearly tolerates the taint, or asks for the host's device. */
function isMeantForHost(taint: Taint, situation: Situation): boolean {
  const { admitted, pool, host, nodePools = [] } = situation;
  const { pod, requests } = admitted;
  // Any label that sets the pool apart shows intent, whichever one the pool is known by.
  if (namesPool(pod, pool, nodePools)) return true;
  if (namesPool(pod, withoutSelector(pool), nodePools)) return true;
  if (tolerationHint(pod.tolerations, taint) !== undefined) return true;
  return [...requests.keys()].some(
    (name) => isExtendedResource(name) && host.allocatable.has(name),
  );
}
