import { Taint } from '../../model/taint';
import { tolerationYaml } from '../../model/toleration';
import { isTransientTaint, looksLikeStartupTaint } from '../../model/well-known';
import { setterOf } from '../taint-origin';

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
  | 'gate'
  | 'no-nodes'
  | 'limit'
  | 'backoff'
  | 'instance-type'
  | 'other';

/** One reason of an event, decoded. */
export interface DecodedReason {
  readonly kind: ReasonKind;
  /** As the event has it, without the count. */
  readonly text: string;
  /** Nodes for the scheduler, and node groups for the autoscaler. */
  readonly count?: number;
  /** The Karpenter pool that it is about. */
  readonly pool?: string;
  /** The scheduler gives no effect, and since 1.34 no taint at all. */
  readonly taint?: { readonly key: string; readonly value: string; readonly effect?: string };
  readonly resource?: string;
  readonly meaning: string;
  readonly advice: string;
}

type Reading = Omit<DecodedReason, 'text' | 'count' | 'pool'>;
type Row = readonly [pattern: RegExp, kind: ReasonKind, meaning: string, advice: string];

const MORE_ROOM = "lower the pod's requests, make room, or add a node";

// The patterns are for text without white space or apostrophes, so that a line may be wrapped
// anywhere.
const NAMED_TAINT = /^node\(s\)had(?:untolerated)?taint\{([^:{}]+):([^{}]*)\}/i;
const KARPENTER_TAINT =
  /didnottolerate(?:taint\(taint=)?([\w./-]+)(?:=([\w.-]*))?:(NoSchedule|PreferNoSchedule|NoExecute)/;
const RESOURCE =
  /^Insufficient((?:[a-z\d.-]+\/[\w.-]*[a-z\d])|cpu|memory|ephemeral-storage|hugepages-\d+[kmg]i?|[\w-]+)/i;

const ROWS: readonly Row[] = [
  [
    /^node\(s\)wereunschedulable/i,
    'cordon',
    'the node is cordoned',
    'wait for the maintenance to end, or run kubectl uncordon',
  ],
  [
    /^node\(s\)didntmatchtherequested(node|host)name/i,
    'node-name',
    'the pod names another node',
    'check spec.nodeName',
  ],
  [
    /^node\(s\)didntsatisfyplugin\(s\)|^nodeisfilteredoutbytheprefilter/i,
    'node-name',
    'the pod names another node, as each pod of a DaemonSet does',
    'nothing: only the reason of its own node matters',
  ],
  [
    /^nodeinfonotfoundfornodename/i,
    'node-name',
    'the pod names a node that does not exist',
    'correct matchFields in its node affinity',
  ],
  [
    /^podaffinitytermsconflict/i,
    'selector',
    'the node names in its node affinity rule each other out',
    'name one node in each term',
  ],
  [
    /^node\(s\)had(untoleratedtaint\(s\)|taintsthatthepoddidnttolerate)/i,
    'taint',
    'the node has a taint that the pod does not tolerate, and the message does not say which',
    'tolerate it, if the pod is meant for these nodes',
  ],
  [
    /^node\(s\)didntmatch(Podsnodeaffinity|nodeselector)/i,
    'selector',
    'the node lacks a label that the pod selects, though its taints would let the pod in',
    'compare nodeSelector and node affinity with the labels of the nodes',
  ],
  [
    /^node\(s\)didnthavefreeports/i,
    'host-port',
    'another pod holds a host port that this one wants',
    'drop hostPort, or add a node',
  ],
  [
    /^Toomanypods|^Insufficientpods/i,
    'resource',
    'the node holds as many pods as it may',
    "raise the kubelet's maxPods, or add a node",
  ],
  [
    /^node\(s\)(hadvolumenodeaffinityconflict|didntmatchPersistentVolumesnodeaffinity|hadnoavailablevolumezone)/i,
    'volume',
    "the pod's volume is in another zone, or on another node",
    'give the pod a node where the volume is',
  ],
  [
    /^node\(s\)didntmatchpodtopologyspreadconstraints\(missingrequiredlabel\)/i,
    'spread',
    'the node lacks the label over which the pod spreads',
    'label the nodes, or correct topologyKey',
  ],
  [
    /^node\(s\)didntmatchpodtopologyspreadconstraints/i,
    'spread',
    'one more pod there would skew the spread too far',
    'add a node where the pods are fewest, or use ScheduleAnyway',
  ],
  [
    /^node\(s\)didnt(satisfyexistingpods|matchpod(affinity\/)?)anti-affinity/i,
    'pod-anti-affinity',
    'anti-affinity keeps the pod away from one that runs there',
    'add a node, or make the anti-affinity a preference',
  ],
  [
    /^node\(s\)didntmatchpodaffinity/i,
    'pod-affinity',
    'the pod that it must run beside is not there',
    "start that pod first, or correct the affinity's selector",
  ],
  [
    /^persistentvolumeclaim"?.*(notfound|isbeingdeleted)|^waitingforephemeralvolumecontroller/i,
    'claim',
    'a claim that the pod mounts does not exist, or is being deleted',
    "create it in the pod's namespace, or correct claimName",
  ],
  [
    /^podhasunbound(immediate)?PersistentVolumeClaims/i,
    'claim',
    'a claim that the pod mounts has no volume',
    'see why with kubectl describe pvc',
  ],
  [
    /^node\(s\)(didntfindavailablepersistentvolumes|didnothaveenoughfreestorage)/i,
    'storage',
    'no volume can be found or made for the pod there',
    'check the storage class, its topology and its capacity',
  ],
  [
    /^node\(s\)exceedmaxvolumecount/i,
    'storage',
    'the node has as many volumes attached as it may',
    'add a node',
  ],
  [
    /^nodehaspodusingPersistentVolumeClaim|^node\(s\)hadnoavailabledisk/i,
    'storage',
    'another pod holds a volume that only one may use',
    'stop the other pod first',
  ],
  [
    /^Schedulingisblockedduetonon-emptyschedulinggates/i,
    'gate',
    'the pod has a scheduling gate',
    'wait for whatever added it, such as a job queue, to remove it',
  ],
  [
    /^nonodesavailabletoschedulepods/i,
    'no-nodes',
    'the cluster has no node',
    'add one, or see why its nodes do not join',
  ],
  [
    /^max(nodegroupsize|totalnodesincluster|cluster.*limit)reached|exceeds?limitsfor(nodepool|provisioner)/i,
    'limit',
    'the pool is at its limit',
    'raise the limit',
  ],
  [
    /^inbackoffafterfailedscale-up|^notreadyforscale-up/i,
    'backoff',
    'the group failed to grow, and the autoscaler waits before it tries again',
    'look for a quota or a lack of machines at the cloud',
  ],
  [
    /incompatiblerequirements/i,
    'selector',
    'the pool cannot make a node with the labels that the pod selects',
    "compare the pod's selector with the pool's labels and requirements",
  ],
  [
    /noinstancetype/i,
    'instance-type',
    'no machine that the pool allows suits the pod and the DaemonSets together',
    "lower the pod's requests, or allow more instance types",
  ],
];

/** Undefined for a wording that we do not know. */
export function readReason(squashed: string): Reading | undefined {
  const [, key, value = '', effect] =
    NAMED_TAINT.exec(squashed) ?? KARPENTER_TAINT.exec(squashed) ?? [];
  if (key !== undefined) return taintReading({ key, value, effect });
  const row = ROWS.find(([pattern]) => pattern.test(squashed));
  if (row) return { kind: row[1], meaning: row[2], advice: row[3] };
  const resource = RESOURCE.exec(squashed)?.[1];
  if (resource === undefined) return undefined;
  return resource.includes('/')
    ? {
        kind: 'resource',
        resource,
        meaning: `the node has no ${resource}, or other pods hold it`,
        advice: `see that its device plugin runs there; then ${MORE_ROOM}`,
      }
    : {
        kind: 'resource',
        resource,
        meaning: `the requests of other pods leave too little ${resource}, whatever they really use`,
        advice: MORE_ROOM,
      };
}

function taintReading(taint: NonNullable<DecodedReason['taint']>): Reading {
  const { key, value, effect } = taint;
  const setter = setterOf(key);
  const passing = isTransientTaint(taint as Taint) || looksLikeStartupTaint(taint as Taint);
  const toleration = tolerationYaml({ key, operator: value ? 'Equal' : 'Exists', value, effect });
  return {
    kind: 'taint',
    taint,
    meaning: `the pod does not tolerate ${key}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}${setter ? `, which is set by ${setter}` : ''}`,
    advice: passing
      ? 'wait, or repair the node: do not tolerate this'
      : `if the pod is meant for these nodes, add the toleration ${toleration}`,
  };
}
