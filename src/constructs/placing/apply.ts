import { ApiObject } from 'cdk8s';
import { poolSelector, prefer, requireAnyOf } from './affinity';
import { agentTolerations, confineAgent } from './agent';
import { setGpuLimit } from './gpu-limit';
import { deepCopy, mappingAt, put } from './json-edits';
import { directivesOver, ofKind, Target, targetsOf } from './targets';
import { addTolerations, poolTolerations } from './tolerations';
import { ANNOTATION, formatAcknowledgement } from '../../model/annotations';
import { unique } from '../../model/collections';
import { Json, valueAt } from '../../model/json';
import { findPodTemplates } from '../../model/read/pod-templates';
import { annotationList } from '../../model/read/workload';
import { Toleration } from '../../model/toleration';
import { FAILURE_KEYS } from '../../model/well-known';
import { pathOf } from '../records';

/** An object with every directive over it applied to its pod templates. */
export function applyDirectives(object: ApiObject, rendered: Json): Json {
  if (directivesOver(object).length === 0) return rendered;
  // What a JsonPatch adds is shared between renders, so it must not be changed in place.
  const json = deepCopy(rendered);
  const place = pathOf(object);
  for (const target of targetsOf(object, json)) {
    const { placement, pools, required, cover } = target;
    const spec = valueAt(target.item, target.template.specPath);
    addTolerations(place, spec, tolerationsFor(target, spec));
    if (cover) confineAgent(place, spec, cover);
    if (placement?.weight !== undefined) {
      prefer(place, spec, poolSelector(placement.pools[0]), placement.weight);
    }
    if (required) requireAnyOf(place, spec, pools.map(poolSelector));
    if (placement?.gpus) {
      setGpuLimit(place, valueAt(target.item, target.template.path), spec, placement.gpus);
    }
    annotate(place, target);
  }
  return json;
}

function tolerationsFor({ directives, placement, pools, cover }: Target, spec: Json): Toleration[] {
  const failover = ofKind(directives, 'failover').pop();
  return [
    ...pools.flatMap((pool) => poolTolerations(pool, placement?.evictAfterSeconds)),
    ...ofKind(directives, 'allow').flatMap(({ pool }) => poolTolerations(pool)),
    ...ofKind(directives, 'tolerate').flatMap(({ tolerations }) => tolerations),
    ...(failover
      ? FAILURE_KEYS.map((key) => ({
          key,
          operator: 'Exists',
          effect: 'NoExecute',
          tolerationSeconds: failover.seconds,
        }))
      : []),
    ...(cover ? agentTolerations(spec, cover) : []),
  ];
}

/** On the object's own metadata, since a change to the template's would roll the pods. */
function annotate(place: string, { item, template, directives }: Target): void {
  const add = (key: string, values: readonly string[]): void => {
    if (values.length > 0) {
      put(
        mappingAt(place, item, 'metadata', 'annotations'),
        key,
        unique([...annotationList(item, key), ...values])
          .sort()
          .join(','),
      );
    }
  };
  add(
    ANNOTATION.acknowledged,
    ofKind(directives, 'acknowledge').map(({ acknowledgement }) =>
      formatAcknowledgement(acknowledgement),
    ),
  );
  add(
    ANNOTATION.allowedPools,
    ofKind(directives, 'allow').map(({ pool }) => pool.declared.name),
  );
  const named = directives.flatMap((directive) =>
    'path' in directive && directive.path !== undefined ? [directive.path] : [],
  );
  const isKnown =
    named.length === 0 ||
    findPodTemplates(item).some(({ specPath }) => String(specPath) === String(template.specPath));
  add(ANNOTATION.podTemplates, isKnown ? [] : named);
}
