import { objectsIn, oncePerPass } from './hooks';
import { unique } from '../../model/collections';
import { DeclaredPool, Reservation } from '../../model/pool';
import { CheckSettings } from '../../model/settings';
import { enablesExtendedResourceToleration } from '../../provisioners/platforms/facts';
import { acknowledgementsOver, targetsOf } from '../placing/targets';
import { ClusterRecord, PoolRecord } from '../records';

/** A cluster's pools, with what the rest of the tree says about them. */
export function declaredPools(cluster: ClusterRecord): DeclaredPool[] {
  return cluster.pools.map((pool) => ({
    ...pool.declared,
    reservation: reservationOf(pool),
    acknowledgements: acknowledgementsOver(pool.construct),
  }));
}

export function settingsOf({ settings, provisioner, pools }: ClusterRecord): CheckSettings {
  const platforms = [
    ...(provisioner ? [provisioner.platform] : []),
    ...pools.map((pool) => pool.platform),
  ];
  return {
    ...settings,
    extendedResourceToleration:
      settings.extendedResourceToleration ?? platforms.some(enablesExtendedResourceToleration),
  };
}

export function reservationOf(pool: PoolRecord): Reservation | undefined {
  // The policy of a pool that another app emits knows only that app's agents.
  return (
    pool.reservation && {
      ...pool.reservation,
      agents: pool.declared.external ? [] : agentsOn(pool),
    }
  );
}

function agentsOn(pool: PoolRecord): string[] {
  const { cluster } = pool;
  const agents = oncePerPass(cluster.construct, cluster, () =>
    objectsIn(cluster.construct.node.root)
      .filter(({ kind }) => kind === 'DaemonSet' || kind?.endsWith('List'))
      .flatMap((object) => targetsOf(object, object.toJson()))
      .filter(({ cover }) => cover?.cluster === cluster),
  );
  return unique(
    agents
      .filter(({ cover }) => !cover!.excludePools.includes(pool))
      .map(({ item }) => `${item.metadata?.namespace ?? 'default'}/${item.metadata?.name}`),
  ).sort();
}
