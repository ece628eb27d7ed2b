import { Budget, readBudget } from './budget';
import { ClusterPod, isClusterPod, readClusterPod } from './cluster-pod';
import { append } from './collections';
import { Node } from './host';
import { formatPath, Json } from './json';
import { Limits, readLimitRange, readRuntimeClass, RuntimeClass } from './policies';
import { Problem, Source } from './problem';
import { Field } from './read/field';
import { readNode } from './read/node';
import { apiGroup, guessPodSpec } from './read/pod-templates';
import { readName, readNamespace, readWorkloads } from './read/workload';
import { Labels } from './selector';
import { Sibling } from './siblings';
import { Claim, readClaim, readVolume, Volume } from './storage';
import { objectId, Origin, Workload } from './workload';

/** An object that may run pods, but that we could not read as a workload. */
export interface Unread {
  readonly path: string;
  readonly namespace: string;
  /** Where it seems to hold a pod spec. */
  readonly field: string;
}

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
  /** Labels by namespace. */
  public readonly namespaces = new Map<string, Labels>();
  /** By `namespace/name`. */
  public readonly claims = new Map<string, Claim>();
  public readonly volumes = new Map<string, Volume>();
  /** The `volumeBindingMode` of each StorageClass. */
  public readonly bindingModes = new Map<string, string>();
  public readonly budgets: Budget[] = [];
  /** The fewest replicas that an autoscaler allows, by the `objectId` of its target. */
  public readonly minReplicas = new Map<string, number>();
  public readonly unread: Unread[] = [];
  /**
   * Kinds of which a cluster's every object is here, so that one that is missing does not exist.
   */
  public readonly completeKinds = new Set<string>();
  private lastPod?: Sibling;

  /**
   * Files one object, and returns what is wrong with it. Kinds that do not bear on placement are
   * passed over.
   */
  public add(object: Json, origin: Origin = {}): readonly Problem[] {
    const problems: Problem[] = [];
    const root = Field.root(object, problems);
    const type = `${apiGroup(object)}/${object.kind}`;
    const file = FILERS.get(type);
    if (type === '/Pod' && isClusterPod(root)) {
      const pod = readClusterPod(root, origin.source, this.lastPod);
      this.lastPod = problems.length === 0 ? { object, pod: pod.pod } : undefined;
      this.pods.set(`${pod.namespace}/${pod.name}`, pod);
    } else if (file) {
      file(this, root, identityOf(root, origin.source));
    } else {
      return this.addWorkloads(object, origin);
    }
    return problems;
  }

  private addWorkloads(object: Json, origin: Origin): Problem[] {
    const workloads = readWorkloads(object, origin);
    this.workloads.push(...workloads);
    const field = workloads.length === 0 ? guessPodSpec(object) : undefined;
    if (field) {
      const { namespace, name } = identityOf(Field.root(object, []));
      this.unread.push({
        path: origin.path ?? objectId(object.kind, namespace, name),
        namespace,
        field: formatPath(field),
      });
    }
    return workloads.flatMap((workload) => workload.problems);
  }
}

interface Identity {
  readonly namespace: string;
  readonly name: string;
  readonly source?: Source;
}

/** Where each kind that is not a workload goes, by `group/Kind`. */
const FILERS = new Map<string, (into: Inventory, root: Field, identity: Identity) => void>([
  ['/Node', (into, root, { name, source }) => into.nodes.set(name, readNode(root, source))],
  [
    '/Namespace',
    (into, root, { name }) =>
      into.namespaces.set(name, root.get('metadata').get('labels').labels()),
  ],
  [
    '/LimitRange',
    (into, root, { namespace }) =>
      readLimitRange(root).forEach((limits) => append(into.limits, namespace, limits)),
  ],
  [
    '/PersistentVolumeClaim',
    (into, root, { namespace, name }) => into.claims.set(`${namespace}/${name}`, readClaim(root)),
  ],
  ['/PersistentVolume', (into, root, { name }) => into.volumes.set(name, readVolume(root))],
  [
    'storage.k8s.io/StorageClass',
    (into, root, { name }) =>
      into.bindingModes.set(name, root.get('volumeBindingMode').string() ?? 'Immediate'),
  ],
  [
    'node.k8s.io/RuntimeClass',
    (into, root, { name }) => into.runtimeClasses.set(name, readRuntimeClass(root)),
  ],
  ['policy/PodDisruptionBudget', (into, root) => into.budgets.push(readBudget(root))],
  [
    'autoscaling/HorizontalPodAutoscaler',
    (into, root, { namespace }) => {
      const target = root.get('spec').get('scaleTargetRef');
      into.minReplicas.set(
        objectId(target.get('kind').string() ?? '', namespace, readName(target)),
        root.get('spec').get('minReplicas').integer() ?? 1,
      );
    },
  ],
]);

function identityOf(root: Field, source?: Source): Identity {
  const metadata = root.get('metadata');
  return { namespace: readNamespace(metadata), name: readName(metadata), source };
}
