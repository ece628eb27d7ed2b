// The model is what we know of Kubernetes objects: their types, and what makes each one valid.
// Turning JSON into those types is the job of `read/`, and only this file calls it from here.

import { ANNOTATION } from './annotations';
import { Budget } from './budget';
import { ClusterPod } from './cluster-pod';
import { append } from './collections';
import { DeviceClaim, DeviceClass, DeviceSlice } from './devices';
import { ClusterEvent } from './event';
import { Node } from './host';
import { formatPath, Json } from './json';
import { KarpenterPool, NODE_CLASS_KINDS, NodeClass, NodeOverlay } from './karpenter';
import { Limits, PriorityClass, Quota, RuntimeClass } from './policies';
import { Problem, Source } from './problem';
import { readHorizontalPodAutoscaler, readScaledObject, readScaleTarget } from './read/autoscaler';
import { readBudget } from './read/budget';
import { isClusterPod, readClusterPod } from './read/cluster-pod';
import {
  readDeviceClaim,
  readDeviceClaimTemplate,
  readDeviceClass,
  readDeviceSlice,
} from './read/devices';
import { addStorageClass, readAttachLimits } from './read/disks';
import { readEvent } from './read/event';
import { Field } from './read/field';
import { readKarpenterObject, readNodeOverlay } from './read/karpenter-pool';
import { readLimitRange } from './read/limit-range';
import { readName, readNamespace } from './read/metadata';
import { readNode } from './read/node';
import { readNodeClass } from './read/node-class';
import { CustomResources, describeUnreached } from './read/operators/custom-resources';
import { annotatedFields } from './read/operators/pod-fields';
import { PodSpecCache } from './read/pod-spec-cache';
import { apiGroup } from './read/pod-templates';
import { readPriorityClass } from './read/priority-class';
import { readQuota } from './read/quota';
import { readRuntimeClass } from './read/runtime-class';
import { readBindingMode, readClaim, readVolume } from './read/storage';
import { readWorkloads } from './read/workload';
import { Labels } from './selector';
import { Claim, StorageDrivers, Volume } from './storage';
import { Autoscaler, objectId, Origin, Workload } from './workload';

/** An object that may run pods, but that we could not read as a workload. */
export interface Unread {
  readonly path: string;
  readonly namespace: string;
  /** Where it seems to hold a pod, or to refer to one. */
  readonly field: string;
  /** Why it was not judged, and how to have it judged. */
  readonly reason: string;
}

/** `isInCode`: a construct made it. */
type ResourceName = Pick<Unread, 'path' | 'namespace'> & { readonly isInCode: boolean };

/** Kubernetes objects from any source, sorted by kind and reduced to what bears on placement. */
export class Inventory {
  /** By name. */
  public readonly nodes = new Map<string, Node>();
  /** Every pod template, those of owned ReplicaSets and Jobs too. */
  public readonly workloads: Workload[] = [];
  /** By `namespace/name`. */
  public readonly pods = new Map<string, ClusterPod>();
  public readonly runtimeClasses = new Map<string, RuntimeClass>();
  /** By namespace. */
  public readonly limits = new Map<string, Limits[]>();
  /** By namespace. */
  public readonly quotas = new Map<string, Quota[]>();
  public readonly priorityClasses = new Map<string, PriorityClass>();
  /** By the `objectId` of the controller or pod that each is about. */
  public readonly events = new Map<string, ClusterEvent[]>();
  /** Labels by namespace. */
  public readonly namespaces = new Map<string, Labels>();
  /** By `namespace/name`. */
  public readonly claims = new Map<string, Claim>();
  public readonly volumes = new Map<string, Volume>();
  /** The `volumeBindingMode` of each StorageClass. */
  public readonly bindingModes = new Map<string, string>();
  public readonly drivers = new StorageDrivers();
  public readonly deviceClasses = new Map<string, DeviceClass>();
  /** ResourceSlices, by name. */
  public readonly deviceSlices = new Map<string, DeviceSlice>();
  /** ResourceClaims and their templates, by `objectId`. */
  public readonly deviceClaims = new Map<string, DeviceClaim>();
  public readonly budgets: Budget[] = [];
  /** The user's own machine types, each a valid `MachineType` of `machines`. */
  public readonly machineTypes: Json[] = [];
  /** By the `objectId` of the workload that each scales. */
  public readonly autoscalers = new Map<string, Autoscaler>();
  /** Karpenter's `NodePool` objects, by name. */
  public readonly karpenterPools = new Map<string, KarpenterPool>();
  /** By `Kind/name`. */
  public readonly nodeClasses = new Map<string, NodeClass>();
  public readonly overlays: NodeOverlay[] = [];
  public readonly customResources = new CustomResources<ResourceName>();
  /**
   * Kinds of which a cluster's every object is here, so that one that is missing does not exist.
   */
  public readonly completeKinds = new Set<string>();
  /** Kinds that a cluster has, and would not show us. */
  public readonly hiddenKinds = new Set<string>();
  /** The feature gates that are on, as objects that the cluster has stored show. */
  public readonly openGates = new Set<string>();
  private readonly podSpecCache = new PodSpecCache();

  /** Whether this is a view of a cluster, so that no node exists but these. */
  public get seesNodes(): boolean {
    return this.nodes.size > 0 || this.completeKinds.has('Node');
  }

  public get unread(): Unread[] {
    return this.customResources.unreached.map(([{ isInCode, ...identity }, sign]) => ({
      ...identity,
      field: formatPath(sign.field),
      reason: describeUnreached(sign, isInCode),
    }));
  }

  /**
   * Adds one object, and returns what is wrong with it. Kinds that do not bear on placement are
   * passed over.
   */
  public add(object: Json, origin: Origin = {}): readonly Problem[] {
    const problems = this.read(object, origin);
    if (problems.length === 0 || !object.metadata?.uid) return problems;
    for (const { gate } of problems) {
      if (gate) this.openGates.add(gate);
    }
    return problems.filter(({ gate }) => !gate);
  }

  private read(object: Json, origin: Origin): readonly Problem[] {
    const problems: Problem[] = [];
    const root = Field.root(object, problems);
    const type = `${apiGroup(object)}/${object.kind}`;
    if (type === '/Pod' && isClusterPod(root)) {
      const pod = readClusterPod(root, this.podSpecCache, origin.source);
      this.pods.set(`${pod.namespace}/${pod.name}`, pod);
      return problems;
    }
    if (!Object.hasOwn(ADD_BY_TYPE, type)) return this.addWorkloads(object, origin);

    ADD_BY_TYPE[type](this, root, identityOf(root, origin.source));
    return problems;
  }

  private addWorkloads(object: Json, origin: Origin): Problem[] {
    const workloads = readWorkloads(object, origin);
    this.workloads.push(...workloads);
    this.customResources.add(object, () => {
      const { namespace, name } = identityOf(Field.root(object, []));
      const path = origin.path ?? objectId(object.kind, namespace, name);
      return { path, namespace, isInCode: origin.path !== undefined };
    });
    const problems = workloads.flatMap((workload) => workload.problems);
    const { fault } = annotatedFields(object);
    const field = ['metadata', 'annotations', ANNOTATION.podFields];
    return fault ? [{ ...fault, field, malformed: true }, ...problems] : problems;
  }
}

interface Identity {
  readonly namespace: string;
  readonly name: string;
  readonly source?: Source;
}

type Add = (inventory: Inventory, root: Field, identity: Identity) => void;

const addNodeClass: Add = ({ nodeClasses }, root) => {
  const nodeClass = readNodeClass(root);
  nodeClasses.set(`${nodeClass.kind}/${nodeClass.name}`, nodeClass);
};

const addEvent: Add = ({ events }, root) => {
  const event = readEvent(root);
  if (!event) return;
  const { kind, namespace, name } = event.about;
  append(events, objectId(kind, namespace, name), event);
};

/** Where each kind that is not a workload goes, by `group/Kind`. */
const ADD_BY_TYPE: Record<string, Add> = {
  '/Node': (inventory, root, { name, source }) => {
    inventory.nodes.set(name, readNode(root, source));
    joinAttachLimits(inventory, name);
  },
  'storage.k8s.io/CSINode': (inventory, root, { name }) => {
    inventory.drivers.addNode(name, readAttachLimits(root));
    joinAttachLimits(inventory, name);
  },
  'storage.k8s.io/CSIDriver': ({ drivers }, root, { name }) => {
    if (root.get('spec').get('preventPodSchedulingIfMissing').boolean()) drivers.required.add(name);
  },
  '/Namespace': ({ namespaces }, root, { name }) => {
    namespaces.set(name, root.get('metadata').get('labels').labels());
  },
  '/LimitRange': ({ limits }, root, { namespace }) => {
    for (const entry of readLimitRange(root)) append(limits, namespace, entry);
  },
  '/ResourceQuota': ({ quotas }, root, { namespace }) => {
    append(quotas, namespace, readQuota(root));
  },
  'scheduling.k8s.io/PriorityClass': ({ priorityClasses }, root, { name }) => {
    priorityClasses.set(name, readPriorityClass(root));
  },
  '/Event': addEvent,
  'events.k8s.io/Event': addEvent,
  '/PersistentVolumeClaim': ({ claims }, root, { namespace, name }) => {
    claims.set(`${namespace}/${name}`, readClaim(root));
  },
  '/PersistentVolume': ({ volumes }, root, { name }) => {
    volumes.set(name, readVolume(root));
  },
  'storage.k8s.io/StorageClass': ({ bindingModes, drivers }, root, { name }) => {
    bindingModes.set(name, readBindingMode(root));
    addStorageClass(drivers, root, name);
  },
  'node.k8s.io/RuntimeClass': ({ runtimeClasses }, root, { name }) => {
    runtimeClasses.set(name, readRuntimeClass(root));
  },
  'resource.k8s.io/DeviceClass': ({ deviceClasses }, root, { name }) => {
    deviceClasses.set(name, readDeviceClass(root));
  },
  'resource.k8s.io/ResourceSlice': ({ deviceSlices }, root, { name }) => {
    deviceSlices.set(name, readDeviceSlice(root));
  },
  'resource.k8s.io/ResourceClaim': ({ deviceClaims }, root, { namespace, name }) => {
    deviceClaims.set(objectId('ResourceClaim', namespace, name), readDeviceClaim(root));
  },
  'resource.k8s.io/ResourceClaimTemplate': ({ deviceClaims }, root, { namespace, name }) => {
    const id = objectId('ResourceClaimTemplate', namespace, name);
    deviceClaims.set(id, readDeviceClaimTemplate(root));
  },
  'policy/PodDisruptionBudget': ({ budgets }, root) => {
    budgets.push(readBudget(root));
  },
  'autoscaling/HorizontalPodAutoscaler': ({ autoscalers }, root, { namespace }) => {
    const target = readScaleTarget(root, namespace);
    const autoscaler = readHorizontalPodAutoscaler(root);
    // KEDA makes an HPA for each ScaledObject, which says less than the object does.
    if (!autoscalers.get(target)?.scalesFromZero) autoscalers.set(target, autoscaler);
  },
  'keda.sh/ScaledObject': ({ autoscalers }, root, { namespace }) => {
    autoscalers.set(readScaleTarget(root, namespace), readScaledObject(root));
  },
  'karpenter.sh/NodePool': ({ karpenterPools }, root, { name }) => {
    karpenterPools.set(name, readKarpenterObject(root));
  },
  'karpenter.sh/NodeOverlay': ({ overlays }, root) => {
    overlays.push(readNodeOverlay(root));
  },
  ...Object.fromEntries(
    [...NODE_CLASS_KINDS].map(([group, { kind }]) => [`${group}/${kind}`, addNodeClass]),
  ),
};

/** A node and its CSINode may come in either order. */
function joinAttachLimits({ nodes, drivers }: Inventory, name: string): void {
  const node = nodes.get(name);
  const attachLimits = drivers.limitsByNode.get(name);
  if (node && attachLimits) nodes.set(name, { ...node, attachLimits });
}

function identityOf(root: Field, source?: Source): Identity {
  const metadata = root.get('metadata');
  return { namespace: readNamespace(metadata), name: readName(metadata), source };
}
