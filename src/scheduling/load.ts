import { AdmittedPod } from './admission/admit';
import { podRequests } from './requests';
import { HostPort, Pod } from '../model/pod';
import { addResources, NO_RESOURCES, Resources } from '../model/resources';

/** What the pods on a host hold. */
export interface Load {
  readonly pods: number;
  readonly requests: Resources;
  readonly hostPorts: readonly HostPort[];
}

export const NO_LOAD: Load = { pods: 0, requests: NO_RESOURCES, hostPorts: [] };

export function withPod(
  load: Load,
  { pod, requests }: Pick<AdmittedPod, 'pod' | 'requests'>,
): Load {
  return {
    pods: load.pods + 1,
    requests: addResources(load.requests, requests),
    hostPorts: pod.hostPorts.length === 0 ? load.hostPorts : [...load.hostPorts, ...pod.hostPorts],
  };
}

/** What these pods take from the node that they run on. */
export function totalLoad(pods: readonly { readonly pod: Pod }[]): Load {
  return pods.reduce((sum, { pod }) => withPod(sum, { pod, requests: podRequests(pod) }), NO_LOAD);
}
