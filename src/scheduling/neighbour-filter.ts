import { interPodFilter, Neighbours } from './filters/inter-pod-affinity';
import { spreadFilter } from './filters/pod-topology-spread';
import { Reason } from './reason';
import { Host } from '../model/host';
import { Pod } from '../model/pod';

/** The filters that look at the pods of other nodes too, in the scheduler's order. */
export function neighbourFilter(
  pod: Pod,
  neighbours: Neighbours,
): (node: Host) => readonly Reason[] {
  const interPod = interPodFilter(pod, neighbours);
  if (pod.spread.length === 0) return interPod;
  const spread = spreadFilter(pod, neighbours);
  return (node) => [...spread(node), ...interPod(node)];
}
