import { ApiObject, ApiObjectMetadata, Lazy } from 'cdk8s';
import { Construct } from 'constructs';
import { requireChart } from './generated-object';
import { formatTaint } from '../../model/taint';
import { CATALOG_FORMAT_VERSION, CATALOG_KEY, CATALOG_LABEL } from '../../model/taint-catalog';
import { Cluster } from '../cluster';
import { poolToleration } from '../placing/tolerations';
import { ClusterRecord, clusterRecord } from '../records';

/** Properties for `TaintCatalog`. */
export interface TaintCatalogProps {
  /** The cluster whose pools it lists, those declared later too. */
  readonly cluster: Cluster;

  /**
   * The ConfigMap's metadata.
   * @default - the name `taint-catalog`, in the chart's namespace
   */
  readonly metadata?: ApiObjectMetadata;
}

/**
 * A ConfigMap that says whose each taint is, what it is for, and how a pod gets past it. `audit`
 * and `explain` read it.
 */
export class TaintCatalog extends Construct {
  constructor(scope: Construct, id: string, props: TaintCatalogProps) {
    super(scope, id);
    const cluster = clusterRecord(this.node.path, props?.cluster);
    requireChart(this);
    new ApiObject(this, 'Resource', {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: 'taint-catalog',
        ...props.metadata,
        labels: { ...props.metadata?.labels, [CATALOG_LABEL]: 'true' },
      },
      data: Lazy.any({ produce: () => ({ [CATALOG_KEY]: catalogOf(cluster) }) }),
    });
  }
}

function catalogOf(cluster: ClusterRecord): string {
  const taints = cluster.pools.flatMap((pool) =>
    pool.declared.taints.map((taint) => ({
      taint: formatTaint(taint),
      pool: pool.declared.name,
      purpose: pool.declared.description,
      owner: pool.declared.owner,
      toleration: poolToleration(pool, taint),
      nodeSelector: pool.declared.selector,
    })),
  );
  const catalog = { formatVersion: CATALOG_FORMAT_VERSION, cluster: cluster.name, taints };
  return `${JSON.stringify(catalog, undefined, 2)}\n`;
}
