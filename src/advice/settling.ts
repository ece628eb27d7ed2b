/**
 * What would turn an unknown verdict into a yes or a no. A synth and the command line show the same
 * words, so none of them names a method.
 */
import { Doubt } from '../scheduling/reason';
import { describeDoubt } from '../scheduling/wording';

const SEE_NODES = 'check against the real nodes with --live';
const SEE_PODS = 'run "explain" on its pods once they exist';

const FOR_UNSEEN_NODE = {
  'node-pool': 'add that NodePool to the input',
  zone: "declare the pool's zones",
  machine: 'declare only the machine types that the pool uses, or check once it has such a node',
};

/** For the open points that are not doubts about one pod on one host, by their codes. */
export const SETTLED_BY = {
  'undeclared-nodes': `declare the other pools, or ${SEE_NODES}`,
  'pod-affinity': SEE_PODS,
  operator: SEE_PODS,
} as const;

/** Something that is not known, followed by what would settle it. */
export function withSettling(reason: string, settledBy: string): string {
  return `${reason} (to settle it, ${settledBy})`;
}

export function describeOpenDoubt(doubt: Doubt): string {
  return withSettling(describeDoubt(doubt), settlingOf(doubt));
}

export function settlingOf(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'label':
      if (doubt.unreadable) return 'correct or remove that preference';
      return `declare that label on the pool, or ${SEE_NODES}`;
    case 'resource':
      if (doubt.unknownToKarpenter) return 'add that NodeOverlay to the input';
      if (doubt.range) return `declare a real node's allocatable on the pool, or ${SEE_NODES}`;
      return `declare the pool's machine types or allocatable, or ${SEE_NODES}`;
    case 'limits':
      return "raise those limits, or declare a real node's allocatable on the pool";
    case 'node-name':
      return SEE_NODES;
    case 'runtime-class':
      return 'add that RuntimeClass to the input, or check with --live';
    case 'volume-claim':
      return 'add the claim and its volume to the input, or check with --live once it is bound';
    case 'resource-claim':
      return `add the claim, DeviceClasses and ResourceSlices to the input, or else ${SEE_PODS}`;
    case 'devices':
      return `add the DeviceClasses and ResourceSlices to the input, or else ${SEE_PODS}`;
    case 'feature':
      return 'check against nodes that report status.declaredFeatures';
    case 'agent':
      return `declare the labels that it selects on the pool, or ${SEE_NODES}`;
    case 'unseen-node':
      return FOR_UNSEEN_NODE[doubt.about];
    case 'token':
      return 'give plain values, or check with --live after deployment';
    case 'gate':
      return 'check the pod without its gate, as its controller would release it';
    case 'pod-affinity':
      return doubt.unseenNamespace ? 'add that Namespace to the input' : SEE_PODS;
    case 'scheduler':
      return "read that scheduler's events on its pods once they exist";
    case 'gang':
      return SEE_PODS;
  }
}
