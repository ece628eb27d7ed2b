/** A DaemonSet's pod has no other node to go to, so on a full one it needs to outrank the others. */
import { FixRequest, pinnedNodeName } from './fix';
import { COST, Edit } from './step';
import { sortBy } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { PriorityClass } from '../model/policies';
import { someOf } from '../model/text';
import { GKE_POOL_LABEL } from '../model/well-known';
import { CLUSTER_CRITICAL, priorityClassesOf, priorityOf } from '../scheduling/admission/priority';
import { criticalClassFault } from '../scheduling/admission/quota-terms';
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
    const evicts = `it evicts pods of lower priority, such as ${describeVictims(victims)}`;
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

export function describeVictims({ pods }: Victims): string {
  return someOf(pods.map(({ pod, name }) => `${pod.namespace}/${name}`));
}

function inClass(pod: Pod, { name, value, neverPreempts }: PriorityClass): Pod {
  return { ...pod, priorityClassName: name, priority: value, neverPreempts };
}
