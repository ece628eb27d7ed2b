import { ApiObject } from 'cdk8s';
import { formatVersionOf } from './cluster-files';
import { settingsOf } from './declarations';
import { EmittedPool, emittedPools } from './emitted-pools';
import { Manifests } from './hooks';
import { clusterOfObject, unemittedNodeClasses } from './node-classes';
import { withMachines } from '../../machines';
import { Inventory } from '../../model/inventory';
import { Json } from '../../model/json';
import { resolveOwnership } from '../../model/ownership';
import { Pool, poolOf } from '../../model/pool';
import { hasUncountedGpus } from '../../model/pool-gpus';
import { listItems } from '../../model/read/pod-templates';
import { readAccepted } from '../../model/read/workload';
import { Workload } from '../../model/workload';
import { unlessEmpty } from '../../provisioners/format';
import { UnjudgedWorkload } from '../../rules/finding';
import { CheckSubject } from '../../rules/run-check';
import { deferredEntries } from '../../rules/unjudged';
import { acknowledgementsOver } from '../placing/targets';
import { ClusterRecord, pathOf } from '../records';
import { withoutTokens } from '../tokens/manifest';

/** Where a workload was read from. */
export interface Origin {
  readonly object: ApiObject;
  /** The rendered object, or an item of it if it is a `List`. */
  readonly manifest: Json;
}

/** The kinds that the check reads, besides workloads and pools, which name their own tokens. */
const BEARS_ON_PODS =
  /(NodeClass|Autoscaler|ScaledObject|LimitRange|ResourceQuota|RuntimeClass|PriorityClass)$/;

const ORIGINS = new WeakMap<Workload, Origin>();

export function originOf(workload: Workload): Origin | undefined {
  return ORIGINS.get(workload);
}

/** The objects that a cluster governs, read as the command line would read them. */
export function subjectOf(cluster: ClusterRecord, manifests: Manifests): CheckSubject {
  const inventory = new Inventory();
  const unjudged: UnjudgedWorkload[] = [];
  for (const [object, json] of manifests) {
    if (clusterOfObject(object) === cluster) addObject(inventory, object, json, unjudged);
  }
  for (const nodeClass of unemittedNodeClasses(cluster)) {
    inventory.add(withoutTokens(nodeClass).json);
  }
  inventory.machineTypes.push(...(cluster.machineTypes ?? []));
  const { workloads } = resolveOwnership(inventory);
  // One that inherits its pod is a copy of the one that was read.
  for (const heir of workloads.filter(({ kinship }) => kinship)) {
    const read = inventory.workloads.find(({ path }) => path === heir.path)!;
    ORIGINS.set(heir, originOf(read)!);
  }
  const formatVersion = formatVersionOf(cluster);
  return {
    inventory,
    workloads,
    pools: emittedPools(cluster, manifests).map((each) =>
      withMachines(asRead(each, formatVersion), inventory),
    ),
    settings: settingsOf(cluster),
    unjudged,
  };
}

/** As the command line takes a NodePool that was written by hand, or a pool of `pools.json`. */
function asRead({ pool, record }: EmittedPool, formatVersion: number): Pool {
  return poolOf(pool, !record || (formatVersion > 1 && hasUncountedGpus(pool)));
}

function addObject(
  inventory: Inventory,
  object: ApiObject,
  json: Json,
  unjudged: UnjudgedWorkload[],
): void {
  for (const manifest of listItems(json)) {
    const item = manifest === json ? '' : ` (${manifest.kind} ${manifest.metadata?.name})`;
    const annotated = readAccepted(manifest).acknowledgements;
    const countBefore = inventory.workloads.length;
    const path = pathOf(object) + item;
    const { json: known, deferred } = withoutTokens(manifest);
    if (BEARS_ON_PODS.test(manifest.kind)) unjudged.push(...deferredEntries(path, deferred));
    inventory.add(known, {
      path,
      deferred: unlessEmpty(deferred),
      acknowledgements: [...acknowledgementsOver(object), ...annotated],
    });
    for (const workload of inventory.workloads.slice(countBefore)) {
      ORIGINS.set(workload, { object, manifest });
    }
  }
}
