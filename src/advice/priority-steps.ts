/** A DaemonSet's pod has no other node to go to, so on a full one it needs to outrank the others. */
import { FixRequest, pinnedNodeName } from './fix';
import { COST, Edit } from './step';
import { sortBy } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { PriorityClass } from '../model/policies';
import { someOf } from '../model/text';
import { GKE_POOL_LABEL } from '../model/well-known';
import { asAdmitted } from '../scheduling/admission/admit';
import { CLUSTER_CRITICAL, priorityClassesOf, priorityOf } from '../scheduling/admission/priority';
import { criticalClassFault } from '../scheduling/admission/quota-terms';
import { BoundPod } from '../scheduling/neighbours';
import { isReachable } from '../scheduling/reason';
import { canAddNode, growthFor } from '../simulation/growth';
import { Snapshot } from '../simulation/snapshot';
import { Victims, victimsOn } from '../simulation/victims';

/** Names the lowest class with which the pod preempts its way onto its node, if there is one. */
export function outrankOthers(node: Host, request: FixRequest): Edit | undefined {
  const { subject, view, snapshot } = request;
  const { admitted } = subject;
  if (pinnedNodeName(subject) === undefined) return undefined;
  const usable = [...priorityClassesOf(view.inventory).values()].filter(
    ({ name, value, neverPreempts }) =>
      value > priorityOf(admitted) && !neverPreempts && name !== CLUSTER_CRITICAL,
  );
  for (const higher of sortBy(usable, ({ value }) => value)) {
    const pod = inClass(admitted.pod, higher);
    const victims = victimsOn(node, { ...admitted, pod }, snapshot);
    if (!victims) continue;
    const evicts = harmTo(victims, snapshot);
    const onGke = node.labels.has(GKE_POOL_LABEL) && criticalClassFault(pod, view.inventory);
    return {
      summary: `give it the priority class ${higher.name}`,
      cost: COST.relax,
      caution: onGke ? `${evicts}; ${onGke.message}` : evicts,
      pod: (each) => inClass(each, higher),
      preempts: true,
    };
  }
  return undefined;
}

function harmTo(victims: Victims, snapshot: Snapshot): string {
  const fork = snapshot.fork();
  fork.evict(victims.node, (bound) => victims.pods.includes(bound));
  const hasNowhereElse = ({ pod }: BoundPod): boolean => {
    const admitted = asAdmitted(pod, fork.base.inventory);
    const fits = fork.fits(admitted).filter(isReachable);
    const elsewhere = fits.some(({ on }) =>
      on.hosts.some(({ name }) => name !== victims.node.name),
    );
    return !elsewhere && !growthFor(admitted, fork).some(canAddNode);
  };
  const stranded = victims.pods.filter(hasNowhereElse);
  const harms = [
    `it evicts pods of lower priority, such as ${describeVictims(victims)}`,
    victims.overBudget > 0 && 'that breaks a PodDisruptionBudget',
    stranded.length > 0 && `no other node has room for ${describeVictims({ pods: stranded })}`,
  ];
  return harms.filter((harm) => harm !== false).join('; ');
}

export function describeVictims({ pods }: Pick<Victims, 'pods'>): string {
  return someOf(pods.map(({ pod, name }) => `${pod.namespace}/${name}`));
}

function inClass(pod: Pod, { name, value, neverPreempts }: PriorityClass): Pod {
  return { ...pod, priorityClassName: name, priority: value, neverPreempts };
}
