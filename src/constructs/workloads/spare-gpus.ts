import { ApiObject } from 'cdk8s';
import { GpuPod } from './gpu-pod';
import { typesMeeting } from '../../machines';
import { Json } from '../../model/json';
import { poolOf } from '../../model/pool';
import { ONE, parseQuantity } from '../../model/quantity';
import { listItems } from '../../model/read/pod-templates';
import { readWorkloads } from '../../model/read/workload';
import { Resources } from '../../model/resources';
import { selectorOf } from '../../model/selector';
import { isDaemonSet, Workload } from '../../model/workload';
import { checkTargeting } from '../../scheduling/daemon-set';
import { isSelection } from '../../scheduling/reason';
import { podRequests } from '../../scheduling/requests';
import { directivesOver } from '../placing/targets';
import { catalogOf } from '../pools/read-gpus';
import { governingCluster, GpuRequest, PoolRecord, Slot } from '../records';
import { objectsIn, oncePerPass } from '../synth/hooks';

/** The pods of one workload that may run on a pool, at their most. */
interface PodGroup {
  readonly requests: Resources;
  /** Absent for a DaemonSet, which has one on each node. */
  readonly replicas?: number;
}

/** On the app, while we render a pool's workloads. Their own strategies play no part in that. */
const MEASURING = new Slot<boolean>('measuring');

/**
 * Whether one more such pod is sure to fit on its pool, however the scheduler has spread all that
 * is placed there.
 *
 * It fails to fit only if every node is too full for it. The GPUs in use on a node are a multiple
 * of the greatest common divisor of the requests, which gives the fewest that block a node. If the
 * pods together ask for less than that on each node, one node has room.
 */
export function hasSpareGpus({ pool, request }: GpuPod): boolean {
  const app = pool.construct.node.root;
  if (pool.declared.deferred?.some((name) => /^(maxNodes|limits\.)/.test(name))) return false;
  const limit = parseQuantity(pool.declared.limits?.[request.resource]);
  const { maxNodes: mostNodes = Infinity } = poolOf(pool.declared);
  if ((mostNodes === Infinity && limit === undefined) || MEASURING.get(app)) return true;

  const perNode = gpusPerNode(pool, request);
  const withinLimit =
    limit === undefined ? Infinity : Math.floor(Number(limit / ONE) / Math.max(perNode, 1));
  const maxNodes = Math.min(mostNodes, withinLimit);

  const gpusIn = (resources: Resources): number =>
    Number((resources.get(request.resource) ?? 0n) / ONE);
  let taken = 0;
  let step = request.count;
  for (const { requests, replicas = maxNodes } of oncePerPass(app, pool, () => podGroupsOn(pool))) {
    taken += gpusIn(requests) * replicas;
    step = greatestCommonDivisor(step, gpusIn(requests));
  }
  const leastTooFull = perNode - request.count + 1;
  const blocking = Math.ceil(leastTooFull / step) * step;
  return taken < maxNodes * blocking;
}

/** Where the machines decide, those of the smallest that holds the pod, as Karpenter would buy. */
function gpusPerNode(pool: PoolRecord, { resource, count }: GpuRequest): number {
  const { allocatable, labels, requirements } = pool.declared;
  const declared = parseQuantity(allocatable[resource]);
  if (declared !== undefined || pool.formatVersion !== 2) return Number((declared ?? 0n) / ONE);
  const conditions = [...selectorOf(Object.entries(labels)), ...requirements];
  const { types } = typesMeeting(conditions, pool.platform, catalogOf(pool.cluster));
  const counts = types.map(({ gpu }) => gpu?.count ?? 0).filter((each) => each >= count);
  return counts.length > 0 ? Math.min(...counts) : count;
}

function podGroupsOn(pool: PoolRecord): PodGroup[] {
  const app = pool.construct.node.root;
  const objects = objectsIn(app).filter((object) => governingCluster(object) === pool.cluster);
  MEASURING.set(app, true);
  try {
    const autoscalers: Json[] = objects
      .filter(({ kind }) => kind === 'HorizontalPodAutoscaler')
      .map((object) => object.toJson());
    return workloadsOn(pool, objects).map((workload) => ({
      requests: podRequests(workload.pod),
      replicas: isDaemonSet(workload) ? undefined : mostReplicas(workload, autoscalers),
    }));
  } finally {
    MEASURING.set(app, false);
  }
}

/** Those that are placed or allowed on a pool, unless they select other nodes. */
function workloadsOn(pool: PoolRecord, objects: readonly ApiObject[]): Workload[] {
  const [host] = poolOf(pool.declared).hosts;
  return objects
    .filter((object) => isDirectedTo(pool, object))
    .flatMap((object) => listItems(object.toJson()))
    .flatMap((item) => readWorkloads(item))
    .filter(({ pod }) => !checkTargeting(pod, host).reasons.some(isSelection));
}

function isDirectedTo(pool: PoolRecord, object: ApiObject): boolean {
  return directivesOver(object).some(({ directive }) => {
    if (directive.kind === 'place') return directive.pools.includes(pool);
    return directive.kind === 'allow' && directive.pool === pool;
  });
}

function mostReplicas(workload: Workload, autoscalers: readonly Json[]): number {
  const autoscaler = autoscalers.find((candidate) => scales(candidate, workload));
  return autoscaler?.spec.maxReplicas ?? workload.replicas;
}

function scales(autoscaler: Json, { kind, namespace, name }: Workload): boolean {
  const target = autoscaler.spec?.scaleTargetRef;
  const isInNamespace = (autoscaler.metadata?.namespace ?? 'default') === namespace;
  return isInNamespace && target?.name === name && target.kind === kind;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
