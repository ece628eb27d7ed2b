import { GpuPod } from './gpu-pod';
import { Json } from '../../model/json';
import { poolOf } from '../../model/pool';
import { ONE } from '../../model/quantity';
import { listItems } from '../../model/read/pod-templates';
import { readWorkloads } from '../../model/read/workload';
import { Resources } from '../../model/resources';
import { isDaemonSet } from '../../model/workload';
import { checkTargeting } from '../../scheduling/daemon-set';
import { isSelection } from '../../scheduling/reason';
import { podRequests } from '../../scheduling/requests';
import { directivesOver } from '../placing/targets';
import { governingCluster, PoolRecord, Slot } from '../records';
import { objectsIn, oncePerPass } from '../synth/hooks';

interface Tenant {
  readonly requests: Resources;
  readonly replicas: number;
}

/** On the app, while we render a pool's tenants. Their own strategies play no part in that. */
const MEASURING = new Slot<boolean>('measuring');

/**
 * Whether one more such pod is sure to fit on its pool, however the scheduler has spread all that
 * is placed there.
 */
export function hasSpareGpus({ pool, request }: GpuPod): boolean {
  const app = pool.construct.node.root;
  const { maxNodes, hosts } = poolOf(pool.declared);
  if (maxNodes === undefined || MEASURING.get(app)) return true;

  const sizes = oncePerPass(app, pool, () => tenantsOf(pool, maxNodes)).map(
    ({ requests, replicas }) => ({
      gpus: Number((requests.get(request.resource) ?? 0n) / ONE),
      replicas,
    }),
  );
  const taken = sizes.reduce((sum, { gpus, replicas }) => sum + gpus * replicas, 0);
  const step = sizes.reduce(
    (divisor, { gpus }) => greatestCommonDivisor(divisor, gpus),
    request.count,
  );
  const perNode = Number((hosts[0].allocatable.get(request.resource) ?? 0n) / ONE);
  // The fewest GPUs that can be in use on a node and leave no room for this pod.
  const blocking = Math.ceil((perNode - request.count + 1) / step) * step;
  return taken < maxNodes * blocking;
}

function tenantsOf(pool: PoolRecord, maxNodes: number): Tenant[] {
  const app = pool.construct.node.root;
  const [host] = poolOf(pool.declared).hosts;
  const objects = objectsIn(app).filter((object) => governingCluster(object) === pool.cluster);
  MEASURING.set(app, true);
  try {
    const autoscalers: Json[] = objects
      .filter(({ kind }) => kind === 'HorizontalPodAutoscaler')
      .map((object) => object.toJson());
    return objects
      .filter((object) =>
        directivesOver(object).some(
          ({ directive }) =>
            (directive.kind === 'place' && directive.pools.includes(pool)) ||
            (directive.kind === 'allow' && directive.pool === pool),
        ),
      )
      .flatMap((object) => listItems(object.toJson()).flatMap((item) => readWorkloads(item)))
      .filter(({ pod }) => !checkTargeting(pod, host).reasons.some(isSelection))
      .map((workload) => {
        const scaler = autoscalers.find(
          ({ metadata, spec }) =>
            spec?.scaleTargetRef?.name === workload.name &&
            spec.scaleTargetRef.kind === workload.kind &&
            (metadata?.namespace ?? 'default') === workload.namespace,
        );
        return {
          requests: podRequests(workload.pod),
          replicas: isDaemonSet(workload)
            ? maxNodes
            : (scaler?.spec.maxReplicas ?? workload.replicas),
        };
      });
  } finally {
    MEASURING.set(app, false);
  }
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
