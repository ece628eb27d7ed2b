import { ApiObject } from 'cdk8s';
import { mergeAlternatives, poolSelector, prefer, requireAnyOf } from './affinity';
import { agentTolerations, confineAgent } from './agent';
import { setGpuLimit } from './gpu-limit';
import { deepCopy, mappingAt, put } from './json-edits';
import { directivesOver, isSameTemplate, namedPaths, ofKind, Target, targetsOf } from './targets';
import { addTolerations, poolTolerations } from './tolerations';
import { ANNOTATION, formatAcknowledgement } from '../../model/annotations';
import { unique } from '../../model/collections';
import { Json, valueAt } from '../../model/json';
import { findPodTemplates } from '../../model/read/pod-templates';
import { annotationList } from '../../model/read/workload';
import { Toleration } from '../../model/toleration';
import { FAILURE_KEYS } from '../../model/well-known';
import { pathOf } from '../records';

// This folder turns calls such as `place()` into fields of pod specs. A call only records a
// directive on its scope, and takes effect each time an object under that scope renders. So it
// reaches objects that are added later, and the order of calls does not matter.

/** An object with every directive over it applied to its pod templates. */
export function applyDirectives(object: ApiObject, rendered: Json): Json {
  if (directivesOver(object).length === 0) return rendered;
  // What a JsonPatch adds is shared between renders, so it must not be changed in place.
  const json = deepCopy(rendered);
  for (const target of targetsOf(object, json)) applyTo(pathOf(object), target);
  return json;
}

function applyTo(place: string, target: Target): void {
  const { item, template, placement, pools, required, cover } = target;
  const spec = valueAt(item, template.specPath);
  addTolerations(place, spec, tolerationsFor(target, spec));
  if (cover) confineAgent(place, spec, cover);
  if (placement?.weight !== undefined) {
    prefer(place, spec, poolSelector(placement.pools[0]), placement.weight);
  }
  if (required) requireAnyOf(place, spec, mergeAlternatives(pools.map(poolSelector)));
  if (placement?.gpus) setGpuLimit(place, valueAt(item, template.path), spec, placement.gpus);
  annotate(place, target);
}

function tolerationsFor({ directives, placement, pools, cover }: Target, spec: Json): Toleration[] {
  const tolerations = [
    ...pools.flatMap((pool) => poolTolerations(pool, placement?.evictAfterSeconds)),
    ...ofKind(directives, 'allow').flatMap(({ pool }) => poolTolerations(pool)),
    ...ofKind(directives, 'tolerate').flatMap((directive) => directive.tolerations),
  ];
  const failover = ofKind(directives, 'failover').at(-1);
  if (failover) tolerations.push(...failoverTolerations(failover.seconds));
  if (cover) tolerations.push(...agentTolerations(spec, cover));
  return tolerations;
}

function failoverTolerations(tolerationSeconds: number): Toleration[] {
  const match = { operator: 'Exists', effect: 'NoExecute', tolerationSeconds };
  return FAILURE_KEYS.map((key) => ({ key, ...match }));
}

/**
 * Tells the command line what only the constructs know. It goes on the object's own metadata, since
 * a change to the template's would roll the pods.
 */
function annotate(place: string, { item, template, directives }: Target): void {
  const accepted = ofKind(directives, 'acknowledge').map(({ acknowledgement }) => acknowledgement);
  addToAnnotation(place, item, ANNOTATION.acknowledged, accepted.map(formatAcknowledgement));

  const allowed = ofKind(directives, 'allow').map(({ pool }) => pool.declared.name);
  addToAnnotation(place, item, ANNOTATION.allowedPools, allowed);

  const paths = namedPaths(directives);
  if (paths.length === 0) return;
  const isFoundUnaided = findPodTemplates(item).some((other) => isSameTemplate(other, template));
  if (!isFoundUnaided) addToAnnotation(place, item, ANNOTATION.podTemplates, paths);
}

function addToAnnotation(place: string, item: Json, key: string, values: readonly string[]): void {
  if (values.length === 0) return;
  const annotations = mappingAt(place, item, 'metadata', 'annotations');
  const all = unique([...annotationList(item, key), ...values]);
  put(annotations, key, all.sort().join(','));
}
