import { ApiObject } from 'cdk8s';
import { mergeAlternatives, poolSelector, prefer, requireAnyOf } from './affinity';
import { agentTolerations, confineAgent } from './agent';
import { describedPathFault } from './described-paths';
import { setGpuLimit } from './gpu-limit';
import { deepCopy, mappingAt, put } from './json-edits';
import { lentTemplate, UNPLACED } from './kafka-template';
import { Draft, draftOf, writeDraft } from './operator-edits';
import { setOperatorGpus } from './operator-gpus';
import { directivesOver, namedPaths, ofKind, Target, targetsOf } from './targets';
import { addTolerations, poolTolerations } from './tolerations';
import { ANNOTATION, annotationList, formatAcknowledgement } from '../../model/annotations';
import { compareText, unique } from '../../model/collections';
import { fingerprint, Json, valueAt } from '../../model/json';
import { refuse } from '../../model/problem';
import { annotatedFields } from '../../model/read/operators/pod-fields';
import { isOperatorSite, needsNoAnnotation } from '../../model/read/operators/sites';
import { isSamePath } from '../../model/read/path-pattern';
import { templatesAt } from '../../model/read/pod-templates';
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
  const targets = targetsOf(object, json);
  for (const { template } of targets) {
    const isDescribed = isOperatorSite(template) && template.row.isDescribed;
    if (isDescribed) refuse(pathOf(object), describedPathFault(template));
  }
  // A pod may inherit from another, so every draft is taken before any is written.
  const drafts = targets.map((target) =>
    isOperatorSite(target.template)
      ? draftOf(target.template, lentTemplate(object, rendered, target))
      : undefined,
  );
  for (const [index, target] of targets.entries()) applyTo(pathOf(object), target, drafts[index]);
  if (drafts.some((draft) => draft?.site.row.kinship)) UNPLACED.set(json, rendered);
  return json;
}

function applyTo(place: string, target: Target, draft: Draft | undefined): void {
  const { item, template, placement, pools, required, cover } = target;
  annotate(place, target);
  const spec = draft?.spec ?? valueAt(item, template.specPath);
  addTolerations(place, spec, tolerationsFor(target, spec));
  if (cover) confineAgent(place, spec, cover);
  if (placement?.weight !== undefined) {
    prefer(place, spec, poolSelector(placement.pools[0]), placement.weight);
  }
  if (required) requireAnyOf(place, spec, mergeAlternatives(pools.map(poolSelector)));
  if (draft) writeDraft(place, draft);

  if (!placement?.gpus) return;
  if (draft) setOperatorGpus(place, draft, placement.gpus);
  else setGpuLimit(place, valueAt(item, template.path), spec, placement.gpus);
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
  const isNamed = paths
    .flatMap((path) => templatesAt(item, path))
    .some(({ specPath }) => isSamePath(specPath, template.specPath));
  if (isNamed && !needsNoAnnotation(item, template)) {
    addToAnnotation(place, item, ANNOTATION.podTemplates, paths);
  }

  for (const { fields } of ofKind(directives, 'fields')) {
    const { rows, fault } = annotatedFields(item);
    refuse(`${place}: ${ANNOTATION.podFields}`, fault);
    const row = { ...fields, kind: undefined, apiGroup: undefined };
    const all = [...rows.filter(({ path }) => path !== row.path), row];
    const text = fingerprint(all.sort((a, b) => compareText(a.path, b.path)));
    put(mappingAt(place, item, 'metadata', 'annotations'), ANNOTATION.podFields, text);
  }
}

function addToAnnotation(place: string, item: Json, key: string, values: readonly string[]): void {
  if (values.length === 0) return;
  const annotations = mappingAt(place, item, 'metadata', 'annotations');
  const all = unique([...annotationList(item, key), ...values]);
  put(annotations, key, all.sort().join(','));
}
