/** The fixed wordings of the scheduler, Karpenter and the autoscaler, and what each means. */

export type ReasonKind =
  | 'cordon'
  | 'node-name'
  | 'taint'
  | 'selector'
  | 'host-port'
  | 'resource'
  | 'volume'
  | 'spread'
  | 'pod-affinity'
  | 'pod-anti-affinity'
  | 'claim'
  | 'storage'
  | 'device'
  | 'feature'
  | 'gang'
  | 'gate'
  | 'no-nodes'
  | 'limit'
  | 'backoff'
  | 'instance-type'
  | 'other';

/** A reason whose text is fixed. */
export interface KnownReason {
  /** Each way in which some version has worded it, without white space and apostrophes. */
  readonly patterns: readonly RegExp[];
  readonly kind: ReasonKind;
  readonly meaning: string;
  readonly advice: string;
}

export const KNOWN_REASONS: readonly KnownReason[] = [
  {
    patterns: [/^node\(s\)wereunschedulable/i],
    kind: 'cordon',
    meaning: 'the node is cordoned',
    advice: 'wait for the maintenance to end, or run kubectl uncordon',
  },
  {
    patterns: [/^node\(s\)didntmatchtherequested(node|host)name/i],
    kind: 'node-name',
    meaning: 'the pod names another node',
    advice: 'check spec.nodeName',
  },
  {
    patterns: [/^node\(s\)didntsatisfyplugin\(s\)/i, /^nodeisfilteredoutbytheprefilter/i],
    kind: 'node-name',
    meaning: 'the pod names another node, as each pod of a DaemonSet does',
    advice: 'nothing: only the reason of its own node matters',
  },
  {
    patterns: [/^nodeinfonotfoundfornodename/i],
    kind: 'node-name',
    meaning: 'the pod names a node that does not exist',
    advice: 'correct matchFields in its node affinity',
  },
  {
    patterns: [/^podaffinitytermsconflict/i],
    kind: 'selector',
    meaning: 'the node names in its node affinity rule each other out',
    advice: 'name one node in each term',
  },
  {
    patterns: [/^node\(s\)had(untoleratedtaint\(s\)|taintsthatthepoddidnttolerate)/i],
    kind: 'taint',
    meaning:
      'the node has a taint that the pod does not tolerate, and the message does not say which',
    advice: 'tolerate it, if the pod is meant for these nodes',
  },
  {
    patterns: [/^node\(s\)didntmatch(Podsnodeaffinity|nodeselector)/i],
    kind: 'selector',
    meaning: 'the node lacks a label that the pod selects, though its taints would let the pod in',
    advice: 'compare nodeSelector and node affinity with the labels of the nodes',
  },
  {
    patterns: [/^node\(s\)didnthavefreeports/i],
    kind: 'host-port',
    meaning: 'another pod holds a host port that this one wants',
    advice: 'drop hostPort, or add a node',
  },
  {
    patterns: [/^Toomanypods/i, /^Insufficientpods/i],
    kind: 'resource',
    meaning: 'the node holds as many pods as it may',
    advice: "raise the kubelet's maxPods, or add a node",
  },
  {
    patterns: [
      /^node\(s\)hadvolumenodeaffinityconflict/i,
      /^node\(s\)didntmatchPersistentVolumesnodeaffinity/i,
      /^node\(s\)hadnoavailablevolumezone/i,
    ],
    kind: 'volume',
    meaning: "the pod's volume is in another zone, or on another node",
    advice: 'give the pod a node where the volume is',
  },
  {
    patterns: [/^node\(s\)didntmatchpodtopologyspreadconstraints\(missingrequiredlabel\)/i],
    kind: 'spread',
    meaning: 'the node lacks the label over which the pod spreads',
    advice: 'label the nodes, or correct topologyKey',
  },
  {
    patterns: [/^node\(s\)didntmatchpodtopologyspreadconstraints/i],
    kind: 'spread',
    meaning: 'one more pod there would skew the spread too far',
    advice: 'add a node where the pods are fewest, or use ScheduleAnyway',
  },
  {
    patterns: [/^node\(s\)didnt(satisfyexistingpods|matchpod(affinity\/)?)anti-affinity/i],
    kind: 'pod-anti-affinity',
    meaning: 'anti-affinity keeps the pod away from one that runs there',
    advice: 'add a node, or make the anti-affinity a preference',
  },
  {
    patterns: [/^node\(s\)didntmatchpodaffinity/i],
    kind: 'pod-affinity',
    meaning: 'the pod that it must run beside is not there',
    advice: "start that pod first, or correct the affinity's selector",
  },
  {
    patterns: [
      /^persistentvolumeclaim"?.*(notfound|isbeingdeleted)/i,
      /^waitingforephemeralvolumecontroller/i,
    ],
    kind: 'claim',
    meaning: 'a claim that the pod mounts does not exist, or is being deleted',
    advice: "create it in the pod's namespace, or correct claimName",
  },
  {
    patterns: [/^podhasunbound(immediate)?PersistentVolumeClaims/i],
    kind: 'claim',
    meaning: 'a claim that the pod mounts has no volume',
    advice: 'see why with kubectl describe pvc',
  },
  {
    patterns: [/^node\(s\)(didntfindavailablepersistentvolumes|didnothaveenoughfreestorage)/i],
    kind: 'storage',
    meaning: 'no volume can be found or made for the pod there',
    advice: 'check the storage class, its topology and its capacity',
  },
  {
    patterns: [/^node\(s\)exceedmaxvolumecount/i],
    kind: 'storage',
    meaning: 'the node has as many volumes attached as it may',
    advice: 'add a node',
  },
  {
    patterns: [/^nodehaspodusingPersistentVolumeClaim/i, /^node\(s\)hadnoavailabledisk/i],
    kind: 'storage',
    meaning: 'another pod holds a volume that only one may use',
    advice: 'stop the other pod first',
  },
  {
    patterns: [/^Schedulingisblockedduetonon-emptyschedulinggates/i],
    kind: 'gate',
    meaning: 'the pod has a scheduling gate',
    advice: 'wait for whatever added it, such as a job queue, to remove it',
  },
  {
    patterns: [/^nonodesavailabletoschedulepods/i],
    kind: 'no-nodes',
    meaning: 'the cluster has no node',
    advice: 'add one, or see why its nodes do not join',
  },
  {
    patterns: [
      /^max(nodegroupsize|totalnodesincluster|cluster.*limit)reached/i,
      /exceeds?limitsfor(nodepool|provisioner)/i,
    ],
    kind: 'limit',
    meaning: 'the pool is at its limit',
    advice: 'raise the limit',
  },
  {
    patterns: [/^inbackoffafterfailedscale-up/i, /^notreadyforscale-up/i],
    kind: 'backoff',
    meaning: 'the group failed to grow, and the autoscaler waits before it tries again',
    advice: 'look for a quota or a lack of machines at the cloud',
  },
  {
    patterns: [/nodelimitshavebeenexhausted/i],
    kind: 'limit',
    meaning: 'the pool has as many nodes as its limits.nodes allows',
    advice: 'raise maxNodes on the pool, which is limits.nodes in its NodePool',
  },
  {
    patterns: [/unsatisfiabletopologyconstraintfortopologyspread/i],
    kind: 'spread',
    meaning: 'the pool can make no node in a domain that the spread allows',
    advice: 'let the pool use the domain where the pods are fewest, or use ScheduleAnyway',
  },
  {
    patterns: [/unsatisfiabletopologyconstraintforpodanti-affinity/i],
    kind: 'pod-anti-affinity',
    meaning: 'anti-affinity rules out every domain in which the pool can make a node',
    advice: 'let the pool use another domain, or make the anti-affinity a preference',
  },
  {
    patterns: [/unsatisfiabletopologyconstraintforpodaffinity/i],
    kind: 'pod-affinity',
    meaning: 'the pool can make no node beside the pod that this one must run with',
    advice: "start that pod first, or correct the affinity's selector",
  },
  {
    patterns: [/nodepoolrequirementsfilteredoutall/i],
    kind: 'instance-type',
    meaning: 'the requirements of every pool rule out all machines',
    advice: 'run "check" on the NodePools, which names the requirement',
  },
  {
    patterns: [/meetminValuesrequirements/i, /minValuesrequirementisnotmet/i],
    kind: 'instance-type',
    meaning: "the machines that suit the pod are fewer than the pool's minValues asks for",
    advice: 'lower minValues, or allow more instance types',
  },
  {
    patterns: [/incompatiblerequirements/i],
    kind: 'selector',
    meaning: 'the pool cannot make a node with the labels that the pod selects',
    advice: "compare the pod's selector with the pool's labels and requirements",
  },
  {
    patterns: [/noinstancetype/i],
    kind: 'instance-type',
    meaning: 'no machine that the pool allows suits the pod and the DaemonSets together',
    advice: "lower the pod's requests, or allow more instance types",
  },
];
