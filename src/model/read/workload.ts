import { ANNOTATION, parseAcknowledgement, splitAnnotation } from '../annotations';
import { Field } from './field';
import { formatPath, Json, valueAt } from '../json';
import { checkSpelling } from './misspelt-fields';
import { findPodTemplates, PodTemplate } from './pod-templates';
import { Problem } from '../problem';
import { readPod } from './pod';
import { readProgress } from './progress';
import { objectId, Origin, Owner, Rollout, Workload } from '../workload';
import { builtInKind, checkShape } from './workload-shape';

/** What is read from a pod template and its update strategy. */
type Content = Pick<Workload, 'template' | 'pod' | 'rollout' | 'paused' | 'problems'>;

const NOTHING_ACCEPTED = { acknowledgements: [], allowedPools: [] };

/** One workload for each pod template of an object. */
export function readWorkloads(object: Json, origin: Origin = {}): Workload[] {
  const builtIn = builtInKind(object);
  const templates = builtIn
    ? [builtIn.template]
    : findPodTemplates(object, annotationList(object, ANNOTATION.podTemplates));
  return templates.map((template) => readWorkload(object, template, templates.length > 1, origin));
}

export function readName(metadata: Field): string {
  return metadata.get('name').string() ?? metadata.get('generateName').string() ?? '';
}

export function readNamespace(metadata: Field): string {
  return metadata.get('namespace').string() || 'default';
}

export function readOwner(metadata: Field): Owner | undefined {
  const controller = metadata
    .get('ownerReferences')
    .list((item) => item)
    .find((item) => item.get('controller').boolean());
  return (
    controller && {
      kind: controller.get('kind').string() ?? '',
      name: controller.get('name').string() ?? '',
    }
  );
}

export function annotationList(object: Json, key: string): string[] {
  const text = object.metadata?.annotations?.[key];
  return splitAnnotation(typeof text === 'string' ? text : undefined);
}

/** What an object's annotations say that its owner has accepted. */
export function readAccepted(object: Json): Pick<Workload, 'acknowledgements' | 'allowedPools'> {
  if (!object.metadata?.annotations) return NOTHING_ACCEPTED;
  return {
    acknowledgements: annotationList(object, ANNOTATION.acknowledged).map(parseAcknowledgement),
    allowedPools: annotationList(object, ANNOTATION.allowedPools),
  };
}

/** @param parent holds the template, its count and its update strategy */
function withIdentity(
  content: Content,
  root: Field,
  parent: Field,
  origin: Origin,
  isBuiltIn: boolean,
): Workload {
  const { template, pod, rollout, paused, problems } = content;
  const object = root.value as Json;
  const metadata = root.get('metadata');
  const kind = String(object.kind);
  const namespace = readNamespace(metadata);
  const name = readName(metadata);
  const { acknowledgements, allowedPools } = readAccepted(object);
  const replicas = kind === 'Job' && hasEnded(root) ? 0 : readReplicas(parent, isBuiltIn);
  const path = origin.path ?? objectId(kind, namespace, name);
  // Spelled out, since merging two objects by a spread costs more than all of the reading.
  return {
    kind,
    namespace,
    name,
    template,
    path: template ? `${path} (${template})` : path,
    source: origin.source,
    labels: metadata.get('labels').labels(),
    owner: readOwner(metadata),
    replicas,
    progress: isBuiltIn && isStored(object) ? readProgress(object, replicas) : undefined,
    acknowledgements: origin.acknowledgements ?? acknowledgements,
    allowedPools,
    pod,
    admitted: false,
    rollout,
    paused,
    problems,
  };
}

function readWorkload(
  object: Json,
  { path, specPath }: PodTemplate,
  oneOfSeveral: boolean,
  origin: Origin,
): Workload {
  const problems: Problem[] = [];
  const root = Field.root(object, problems);
  const builtIn = builtInKind(object);
  if (builtIn) checkShape(root, builtIn);
  // A custom resource that mixes a pod's fields with its own may name those as it likes.
  const isPlainSpec = builtIn !== undefined || (path.length > 0 && path.length < specPath.length);
  if (isPlainSpec && !isStored(object)) checkSpelling(root.at(specPath));
  const parent = root.at(path.slice(0, -1));
  const pod = readPod(
    root.at(specPath),
    readNamespace(root.get('metadata')),
    root.at(path).get('metadata').get('labels').labels(),
  );
  const claimTemplates =
    object.kind === 'StatefulSet'
      ? parent.get('volumeClaimTemplates').list((claim) => readName(claim.get('metadata')))
      : [];
  return withIdentity(
    {
      template: oneOfSeveral ? formatPath(path) : undefined,
      pod:
        claimTemplates.length > 0
          ? { ...pod, claimTemplates: [...pod.claimTemplates, ...claimTemplates] }
          : pod,
      rollout: object.kind === 'Deployment' ? readRollout(parent.get('strategy')) : undefined,
      paused: object.kind === 'Deployment' ? parent.get('paused').boolean() : undefined,
      problems,
    },
    root,
    parent,
    origin,
    builtIn !== undefined,
  );
}

/** Whether it was read from a cluster, whose API server has accepted it. */
function isStored(object: Json): boolean {
  return Boolean(object.metadata?.uid);
}

// A custom resource may give `replicas` any meaning.
function readReplicas(parent: Field, strict: boolean): number {
  const replicas =
    (strict || Number.isInteger(valueAt(parent.value, ['replicas']))
      ? parent.get('replicas').integer()
      : undefined) ?? 1;
  if (strict && replicas < 0) {
    parent
      .get('replicas')
      .report({ message: `is negative (${replicas})`, fix: 'ask for zero or more' });
  }
  return replicas;
}

function hasEnded(job: Field): boolean {
  return job
    .get('status')
    .get('conditions')
    .list((item) => item)
    .some(
      (item) =>
        ['Complete', 'Failed'].includes(item.get('type').string() ?? '') &&
        item.get('status').value === 'True',
    );
}

function readRollout(strategy: Field): Rollout | undefined {
  if (strategy.get('type').string() === 'Recreate') return undefined;
  const allowance = (key: string): number | string => {
    const { value } = strategy.get('rollingUpdate').get(key);
    return typeof value === 'number' || typeof value === 'string' ? value : '25%';
  };
  return { maxSurge: allowance('maxSurge'), maxUnavailable: allowance('maxUnavailable') };
}
