import { ApiObject } from 'cdk8s';
import { objectsIn, oncePerPass } from './hooks';
import { unique } from '../../model/collections';
import { DeclaredPool, Reservation } from '../../model/pool';
import { daemonSetName, describes } from '../../model/read/operators/sites';
import { OPERATORS } from '../../model/read/operators/table';
import { typeOf } from '../../model/read/pod-templates';
import { CheckSettings } from '../../model/settings';
import { enablesExtendedResourceToleration } from '../../provisioners/platforms/facts';
import {
  acknowledgementsOver,
  directivesOver,
  ofKind,
  Target,
  targetsOf,
} from '../placing/targets';
import { ClusterRecord, PoolRecord, poolsOf } from '../records';

/** A pool's props, with what the rest of the tree says about it. */
export function declaredPool(pool: PoolRecord): DeclaredPool {
  return {
    ...pool.declared,
    reservation: reservationOf(pool),
    acknowledgements: [...pool.declared.acknowledgements, ...acknowledgementsOver(pool.construct)],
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
  const agents = pool.declared.external
    ? (pool.declared.reservation?.agents ?? [])
    : agentsOn(pool);
  return { ...pool.reservation, agents };
}

/** The cluster-wide DaemonSets that reach a pool, each as `namespace/name`. */
function agentsOn(pool: PoolRecord): string[] {
  const { cluster } = pool;
  const agents = oncePerPass(cluster.construct, cluster, () => agentsOf(cluster));
  const names = agents
    .filter(({ cover }) => !cover!.excludePools.includes(pool))
    .map(
      ({ item, template }) =>
        `${item.metadata?.namespace ?? 'default'}/${daemonSetName(item, template)}`,
    );
  return unique(names).sort();
}

/** Rendering any other object would be slow, and the reservation's own policy would never end. */
function mayHoldAgent(object: ApiObject): boolean {
  const { apiVersion, kind } = object;
  if (kind === 'DaemonSet' || kind?.endsWith('List')) return true;
  const directives = directivesOver(object).map(({ directive }) => directive);
  if (ofKind(directives, 'cover').length === 0) return false;
  const isDescribed = ofKind(directives, 'fields').some(({ fields }) =>
    describes(fields, { apiVersion, kind }),
  );
  return isDescribed || OPERATORS.has(typeOf({ apiVersion, kind }));
}

function agentsOf(cluster: ClusterRecord): Target[] {
  return objectsIn(cluster.construct.node.root)
    .filter(mayHoldAgent)
    .flatMap((object) => targetsOf(object, object.toJson()))
    .filter(({ cover }) => cover?.cluster === cluster);
}
