import { objectsIn, oncePerPass } from './hooks';
import { unique } from '../../model/collections';
import { DeclaredPool, Reservation } from '../../model/pool';
import { CheckSettings } from '../../model/settings';
import { enablesExtendedResourceToleration } from '../../provisioners/platforms/facts';
import { acknowledgementsOver, Target, targetsOf } from '../placing/targets';
import { ClusterRecord, PoolRecord, poolsOf } from '../records';

/** A pool's props, with what the rest of the tree says about it. */
export function declaredPool(pool: PoolRecord): DeclaredPool {
  return {
    ...pool.declared,
    reservation: reservationOf(pool),
    acknowledgements: acknowledgementsOver(pool.construct),
  };
}

export function settingsOf(cluster: ClusterRecord): CheckSettings {
  const { settings, provisioner } = cluster;
  const platforms = poolsOf(cluster).map((pool) => pool.platform);
  if (provisioner) platforms.push(provisioner.platform);
  const extendedResourceToleration =
    settings.extendedResourceToleration ?? platforms.some(enablesExtendedResourceToleration);
  return { ...settings, extendedResourceToleration };
}

export function reservationOf(pool: PoolRecord): Reservation | undefined {
  if (!pool.reservation) return undefined;
  // The policy of a pool that another app emits knows only that app's agents.
  const agents = pool.declared.external ? [] : agentsOn(pool);
  return { ...pool.reservation, agents };
}

/** The cluster-wide DaemonSets that reach a pool, each as `namespace/name`. */
function agentsOn(pool: PoolRecord): string[] {
  const { cluster } = pool;
  const agents = oncePerPass(cluster.construct, cluster, () => agentsOf(cluster));
  const names = agents
    .filter(({ cover }) => !cover!.excludePools.includes(pool))
    .map(({ item }) => `${item.metadata?.namespace ?? 'default'}/${item.metadata?.name}`);
  return unique(names).sort();
}

function agentsOf(cluster: ClusterRecord): Target[] {
  return objectsIn(cluster.construct.node.root)
    .filter(({ kind }) => kind === 'DaemonSet' || kind?.endsWith('List'))
    .flatMap((object) => targetsOf(object, object.toJson()))
    .filter(({ cover }) => cover?.cluster === cluster);
}
