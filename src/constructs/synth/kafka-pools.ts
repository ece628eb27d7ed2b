/** A Strimzi node pool follows its Kafka's placement only while it has no pod template. */
import { ApiObject } from 'cdk8s';
import { Manifests } from './hooks';
import { isPlaced, Scoped, warning } from './unplaced';
import { Json } from '../../model/json';
import { findSites } from '../../model/read/operators/sites';
import { listItems } from '../../model/read/pod-templates';
import { KAFKA_TEMPLATE_DROPPED, UNPLACED_CUSTOM_RESOURCE } from '../../rules/ids';
import {
  kinshipOf,
  lenderOf,
  lentTemplate,
  namespaceOf,
  UNPLACED,
} from '../placing/kafka-template';
import { directivesOver, targetsOf } from '../placing/targets';
import { ClusterRecord, governingCluster } from '../records';

/** Those that have a template of their own and no placement, although their Kafka has one. */
export function kafkaPoolsLeftBehind(cluster: ClusterRecord, manifests: Manifests): Scoped[] {
  const placed = placedKafkas(manifests);
  if (placed.size === 0) return [];
  const declinesPlacement = (item: Json): boolean =>
    findSites(item)
      .map(kinshipOf)
      .some((kin) => kin?.role === 'declines' && placed.has(`${namespaceOf(item)}/${kin.lender}`));
  return [...manifests]
    .filter(([object]) => governingCluster(object) === cluster && isUndecided(object))
    .filter(([, json]) => listItems(json).some(declinesPlacement))
    .map(([object]) =>
      warning(object, UNPLACED_CUSTOM_RESOURCE, {
        message: 'has a template.pod of its own, so the placement of its Kafka does not reach it',
        fix: 'place it too, or leave it out with Placement.of(object).exclude()',
      }),
    );
}

/** As `namespace/name`. */
function placedKafkas(manifests: Manifests): Set<string> {
  const targets = [...manifests]
    .filter(([, json]) => UNPLACED.has(json))
    .flatMap(([object, json]) => targetsOf(object, json));
  const lenders = targets.filter(
    ({ template, placement }) => placement && kinshipOf(template)?.role === 'lends',
  );
  return new Set(lenders.map(({ item }) => `${namespaceOf(item)}/${item.metadata?.name}`));
}

function isUndecided(object: ApiObject): boolean {
  const isExcluded = directivesOver(object).some(({ directive }) => directive.kind === 'exclude');
  return !isExcluded && !isPlaced(object);
}

/** Those that got a pod template, with no Kafka in the app to copy it from. */
export function droppedKafkaTemplates(cluster: ClusterRecord, manifests: Manifests): Scoped[] {
  const found: Scoped[] = [];
  for (const [object, json] of manifests) {
    const unplaced = UNPLACED.get(json);
    if (!unplaced || governingCluster(object) !== cluster) continue;
    const borrowers = targetsOf(object, unplaced).filter(
      (target) => lenderOf(target) !== undefined,
    );
    if (borrowers.length === 0) continue;
    const stillBorrowing = targetsOf(object, json).filter(
      (target) => lenderOf(target) !== undefined,
    );
    if (stillBorrowing.length === borrowers.length) continue;
    if (borrowers.every((target) => lentTemplate(object, unplaced, target))) continue;
    found.push(
      warning(object, KAFKA_TEMPLATE_DROPPED, {
        message: 'got a template.pod, so it inherits none from its Kafka, which is not in this app',
        fix: "copy the Kafka's spec.kafka.template.pod to its spec.template.pod, or write {} there",
      }),
    );
  }
  return found;
}
