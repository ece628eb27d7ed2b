/** The wordings about devices, declared features and gangs. */
import { KnownReason } from './known-reasons';

export const NEWER_REASONS: readonly KnownReason[] = [
  {
    patterns: [/^cannotallocateallclaims/i],
    kind: 'device',
    meaning: 'the node has too few free devices of the kind that the pod asks for',
    advice:
      'compare "kubectl get resourceslices" with what "kubectl get resourceclaims -A" holds, ' +
      'and with the selectors of its claim',
  },
  {
    patterns: [/^request[^:]{1,130}:deviceclass.{1,260}doesnotexist/i],
    kind: 'device',
    meaning: 'a resource claim of the pod names a DeviceClass that does not exist',
    advice: 'install the driver that makes it, or correct deviceClassName',
  },
  {
    patterns: [
      /^couldnotfindResourceClaim/i,
      /^resourceclaim[^"]{0,30}"[^"]*"(notfound|isbeingdeleted)/i,
      /ResourceClaimnotcreatedyet/i,
    ],
    kind: 'device',
    meaning: 'a resource claim of the pod does not exist, or is being deleted',
    advice: "create the claim or its template in the pod's namespace, or correct the name",
  },
  {
    patterns: [/^resourceclaim(notavailableonthenode|inuse)/i],
    kind: 'device',
    meaning: 'its resource claim has devices on another node, or is held by other pods',
    advice: 'make room where the devices are, or give each pod its own claim from a template',
  },
  {
    patterns: [/^timedouttryingtoallocatedevices/i],
    kind: 'device',
    meaning: "the scheduler gave up its search among the node's devices",
    advice: 'ask for fewer devices in one claim, or with fewer constraints',
  },
  {
    patterns: [/DynamicResourceAllocationrequirementsthatarenotyetsupported/i],
    kind: 'device',
    meaning: 'Karpenter launches no node for a pod with a resource claim',
    advice: 'give the pod a pool with a fixed number of nodes',
  },
  {
    patterns: [/^node\(s\)didntmatchPodsrequiredfeatures/i],
    kind: 'feature',
    meaning: "the node's kubelet does not declare a feature that the pod uses",
    advice: 'upgrade the kubelet or turn its feature gate on, or remove what needs the feature',
  },
  {
    patterns: [/^waitingforminCountpodsfromagang/i],
    kind: 'gang',
    meaning: 'too few pods of its gang exist or fit, and they start only together',
    advice: "see why the other pods wait, or lower the pod group's minCount",
  },
  {
    patterns: [/^waitingforpodss?(podgroup|workload)/i, /^podgroup"[^"]*"doesntexist/i],
    kind: 'gang',
    meaning: 'the pod group that the pod names does not exist',
    advice: "create it in the pod's namespace, or correct the name",
  },
];
