import { ApiObject } from 'cdk8s';
import { Target } from './targets';
import { Json, valueAt } from '../../model/json';
import { BROKER_TEMPLATE, KAFKA } from '../../model/read/operators/kinds/strimzi';
import { isOperatorSite, PodSite } from '../../model/read/operators/sites';
import { listItems, typeOf } from '../../model/read/pod-templates';
import { Kinship } from '../../model/workload';
import { governingCluster } from '../records';
import { objectsIn } from '../synth/hooks';

/** Each placed document, as it was before. */
export const UNPLACED = new WeakMap<Json, Json>();

export function kinshipOf(site: PodSite): Kinship | undefined {
  return isOperatorSite(site) ? site.row.kinship?.(site.component) : undefined;
}

export function namespaceOf(item: Json): string {
  return item.metadata?.namespace ?? 'default';
}

/** The name of the Kafka from which a node pool takes its pod template. */
export function lenderOf({ template }: Target): string | undefined {
  const kinship = kinshipOf(template);
  return kinship?.role === 'borrows' ? kinship.lender : undefined;
}

/**
 * A node pool that gets a pod template inherits nothing more from its Kafka's, so the new one
 * starts as a copy of that. Undefined if the Kafka is not in the app.
 * @param document what `object` rendered, before any placement
 */
export function lentTemplate(object: ApiObject, document: Json, target: Target): Json | undefined {
  const lender = lenderOf(target);
  if (lender === undefined) return undefined;
  const isLender = (item: Json): boolean =>
    typeOf(item) === KAFKA &&
    item.metadata?.name === lender &&
    namespaceOf(item) === namespaceOf(target.item);

  const others = objectsIn(object.node.root)
    .filter(({ kind }) => kind === 'Kafka')
    .filter((other) => governingCluster(other) === governingCluster(object))
    .map((other) => other.toJson())
    // The pool's own placement replaces the Kafka's.
    .map((json) => (target.placement && UNPLACED.get(json)) || json);
  const kafka = [...listItems(document), ...others].find(isLender);
  return kafka && (valueAt(kafka, BROKER_TEMPLATE) ?? {});
}
