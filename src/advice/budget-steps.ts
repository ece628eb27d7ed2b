/** Ways to make a PodDisruptionBudget let more pods go. */
import { isPatchable, patchObject, targetOf } from './delivery';
import { kubectlCommand } from './kubectl-command';
import { Budget } from '../model/budget';
import { ClusterFlags } from '../model/cluster-flags';
import { ClusterPod, READY } from '../model/cluster-pod';
import { unique } from '../model/collections';
import { Json } from '../model/json';
import { count } from '../model/text';
import { View } from '../model/view';
import { isServiceKind, objectId, Workload } from '../model/workload';
import { QuotaUsage } from '../scheduling/admission/quota';
import { admitWorkload } from '../scheduling/eligibility';
import { pack } from '../simulation/pack';
import { Scenario } from '../simulation/scenario';
import { Snapshot } from '../simulation/snapshot';

/** A change to one budget or to its workload, with the objects as they would then be. */
export interface BudgetEdit {
  readonly summary: string;
  readonly command: (flags: ClusterFlags) => string;
  readonly caution: string;
  readonly budget: Budget;
  readonly newPods?: readonly ClusterPod[];
}

/** Where new replicas go. It gains each one, so that two workloads never count on the same room. */
export interface ReplicaRoom {
  readonly view: View;
  /** With the nodes that are to be drained cordoned. */
  readonly fork: Snapshot;
  readonly quotas: QuotaUsage;
}

/** Without the part of its status that a change makes stale. */
function recounted(budget: Budget): Budget {
  return { ...budget, disruptionsAllowed: undefined };
}

export function loosenBudget(
  budget: Budget,
  field: 'minAvailable' | 'maxUnavailable',
  value: number,
): BudgetEdit {
  const other = field === 'minAvailable' ? 'maxUnavailable' : 'minAvailable';
  // The API server takes only one of the two.
  const spec = { [field]: value, [other]: budget[other] === undefined ? undefined : null };
  return {
    ...patchBudget(budget, `set ${field} to ${value}`, spec),
    caution: 'fewer pods serve during the drain, so set the budget back afterwards',
    budget: recounted({ ...budget, [field]: value, [other]: undefined }),
  };
}

export function letUnhealthyGo(budget: Budget): BudgetEdit {
  const spec = { unhealthyPodEvictionPolicy: 'AlwaysAllow' };
  return {
    ...patchBudget(budget, 'set unhealthyPodEvictionPolicy to AlwaysAllow', spec),
    caution: 'a pod that is still starting may then be evicted too',
    budget: { ...budget, letsUnhealthyGo: true },
  };
}

/**
 * The one workload of these pods, if more replicas of it would stay, and become ready.
 * @param pods all those of a budget
 */
export function scalableOwner(pods: readonly ClusterPod[], view: View): Workload | undefined {
  const [workload, ...others] = unique(pods.map((pod) => view.ownership.workloadOf.get(pod)));
  if (!workload || others.length > 0) return undefined;
  const { kind, namespace, name, admitted, replicas } = workload;
  const hasAutoscaler = view.inventory.autoscalers.has(objectId(kind, namespace, name));
  const staysScaled = !hasAutoscaler && isPatchable(workload);
  // Whatever ails one of its replicas may ail the next.
  const isWhole = pods.filter(({ ready }) => ready).length === replicas;
  return isServiceKind(kind) && !admitted && staysScaled && isWhole ? workload : undefined;
}

/** Undefined unless the quotas admit the new pods, and each finds a node. */
export function addReplicas(
  budget: Budget,
  workload: Workload,
  extra: number,
  { view, fork, quotas }: ReplicaRoom,
): BudgetEdit | undefined {
  const { kind, namespace, name, replicas } = workload;
  const admitted = admitWorkload(workload, { inventory: view.inventory, ...view.settings });
  const { pod } = admitted;
  if (quotas.excesses(pod, extra).length > 0) return undefined;
  const packing = pack(Scenario.of(fork, [{ ...admitted, name, count: extra }]).withoutGrowth());
  if (packing.pendingCount > 0) return undefined;

  const nodes = packing.bindings.flatMap((each) =>
    Array.from({ length: each.count }, () => each.node),
  );
  quotas.add(pod, extra);
  for (const node of nodes) fork.bind(admitted, name, node);
  const firstOrdinal = replicas + (workload.updateStrategy?.firstOrdinal ?? 0);
  const words = ['-n', namespace, 'scale', targetOf(workload), `--replicas=${replicas + extra}`];
  return {
    summary: `add ${count(extra, 'replica')} to ${objectId(kind, namespace, name)}`,
    command: (flags) => kubectlCommand(flags, words),
    caution: 'scale back once the drain has ended',
    budget: recounted(budget),
    newPods: nodes.map((node, index) => ({
      ...READY,
      namespace,
      name: `${name}-${firstOrdinal + index}`,
      owner: { kind, name },
      pod,
      node: node.name,
    })),
  };
}

function patchBudget(
  { namespace, name }: Budget,
  change: string,
  spec: Json,
): Pick<BudgetEdit, 'summary' | 'command'> {
  return {
    summary: `${change} in the budget ${namespace}/${name}`,
    command: (flags) => patchObject(namespace, `pdb/${name}`, spec, flags),
  };
}
