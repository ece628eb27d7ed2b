import { uniqueBy } from '../collections';
import { FieldPath, isJson, Json, valueAt } from '../json';

const TEMPLATE = 'spec.template';
const RAY = ['headGroupSpec.template', 'workerGroupSpecs.*.template'];

/**
 * Where each kind keeps its pod templates, by `group/Kind`. A `*` stands for every key or index.
 */
const TEMPLATE_PATHS: ReadonlyMap<string, readonly string[]> = new Map([
  ['/Pod', ['']],
  ['/ReplicationController', [TEMPLATE]],
  ['apps/Deployment', [TEMPLATE]],
  ['apps/StatefulSet', [TEMPLATE]],
  ['apps/DaemonSet', [TEMPLATE]],
  ['apps/ReplicaSet', [TEMPLATE]],
  ['batch/Job', [TEMPLATE]],
  ['batch/CronJob', ['spec.jobTemplate.spec.template']],
  ['kubeflow.org/PyTorchJob', ['spec.pytorchReplicaSpecs.*.template']],
  ['kubeflow.org/TFJob', ['spec.tfReplicaSpecs.*.template']],
  ['kubeflow.org/MPIJob', ['spec.mpiReplicaSpecs.*.template']],
  ['kubeflow.org/XGBoostJob', ['spec.xgbReplicaSpecs.*.template']],
  ['kubeflow.org/PaddleJob', ['spec.paddleReplicaSpecs.*.template']],
  ['kubeflow.org/JAXJob', ['spec.jaxReplicaSpecs.*.template']],
  ['jobset.x-k8s.io/JobSet', ['spec.replicatedJobs.*.template.spec.template']],
  [
    'leaderworkerset.x-k8s.io/LeaderWorkerSet',
    ['spec.leaderWorkerTemplate.leaderTemplate', 'spec.leaderWorkerTemplate.workerTemplate'],
  ],
  ['ray.io/RayCluster', RAY.map((path) => `spec.${path}`)],
  ['ray.io/RayJob', RAY.map((path) => `spec.rayClusterSpec.${path}`)],
  ['ray.io/RayService', RAY.map((path) => `spec.rayClusterConfig.${path}`)],
  ['keda.sh/ScaledJob', ['spec.jobTargetRef.template']],
  ['batch.volcano.sh/Job', ['spec.tasks.*.template']],
]);

const DEEPEST_SEARCH = 12;

/** Policies hold patterns of pods, and revisions hold copies of them. Neither runs one. */
const RUNS_NO_PODS = /Polic(y|ies)$|^CustomResourceDefinition$|^ControllerRevision$/;

/** A pod template inside an object. */
export interface PodTemplate {
  /** Leads to the mapping that holds the template's `metadata` and `spec`. */
  readonly path: FieldPath;
  /** Leads to the pod spec. The same as `path` when a custom resource holds a bare spec. */
  readonly specPath: FieldPath;
}

export function apiGroup(object: Json): string {
  const version = String(object.apiVersion ?? '');
  return version.slice(0, Math.max(version.indexOf('/'), 0));
}

/** The objects that a document stands for: itself, or the items of a `List`. */
export function listItems(object: Json): Json[] {
  const isList = String(object.kind).endsWith('List') && Array.isArray(object.items);
  return isList ? object.items.filter(isJson).flatMap(listItems) : [object];
}

/**
 * The pod templates of a known kind, of a custom resource with one at `spec.template` (such as an
 * Argo Rollout), and at the dotted `extraPaths`, each of which may lead to a template or straight
 * to a pod spec.
 */
export function findPodTemplates(object: Json, extraPaths: readonly string[] = []): PodTemplate[] {
  const usual = usualTemplates(object);
  const extra = extraPaths.flatMap((pattern) => templatesAt(object, pattern));
  return uniqueBy([...usual, ...extra], (template) => String(template.specPath));
}

function usualTemplates(object: Json): PodTemplate[] {
  const group = apiGroup(object);
  const patterns = TEMPLATE_PATHS.get(`${group}/${object.kind}`);
  if (patterns) {
    const paths = patterns.flatMap((pattern) => expand(object, splitPath(pattern)));
    return paths.map(wholeTemplate).filter(({ specPath }) => isJson(valueAt(object, specPath)));
  }
  if (group === '') return [];
  return templatesAt(object, TEMPLATE).filter(({ path, specPath }) => path !== specPath);
}

function wholeTemplate(path: FieldPath): PodTemplate {
  return { path, specPath: [...path, 'spec'] };
}

/** The pod templates, or bare pod specs, that a dotted path leads to. */
export function templatesAt(object: Json, pattern: string): PodTemplate[] {
  const templates: PodTemplate[] = [];
  for (const path of expand(object, splitPath(pattern))) {
    if (isPodSpec(valueAt(object, [...path, 'spec']))) {
      templates.push(wholeTemplate(path));
    } else if (isPodSpec(valueAt(object, path))) {
      const holder = path.at(-1) === 'spec' ? path.slice(0, -1) : path;
      templates.push({ path: holder, specPath: path });
    }
  }
  return templates;
}

/**
 * Where a custom resource seems to hold a pod spec, for telling the user that it was not judged.
 */
export function guessPodSpec(object: Json): FieldPath | undefined {
  if (apiGroup(object) === '' || RUNS_NO_PODS.test(String(object.kind))) return undefined;
  return searchForPodSpec(object.spec, ['spec']);
}

function searchForPodSpec(value: unknown, path: FieldPath): FieldPath | undefined {
  if (path.length > DEEPEST_SEARCH) return undefined;
  if (isPodSpec(value)) return path;
  for (const [step, child] of children(value)) {
    const found = searchForPodSpec(child, [...path, step]);
    if (found) return found;
  }
  return undefined;
}

/** The dotted path that finds this pod spec and its siblings in a list. */
export function pathPattern(path: FieldPath): string {
  return path.map((step) => (typeof step === 'number' ? '*' : step)).join('.');
}

function isPodSpec(value: unknown): boolean {
  return isJson(value) && Array.isArray(value.containers);
}

function splitPath(pattern: string): string[] {
  return pattern.split(/[.[\]]/).filter(Boolean);
}

function children(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isJson(value) ? Object.entries(value) : [];
}

/**
 * The paths that a pattern's steps stand for. The last key of one may be missing from the value.
 */
function expand(value: unknown, steps: readonly string[]): FieldPath[] {
  if (steps.length === 0) return [[]];
  const [step, ...rest] = steps;
  const paths: FieldPath[] = [];
  for (const [key, child] of childrenNamed(value, step)) {
    for (const tail of expand(child, rest)) paths.push([key, ...tail]);
  }
  return paths;
}

function childrenNamed(value: unknown, step: string): [string | number, unknown][] {
  if (step === '*') return children(value);
  if (isJson(value)) return [[step, valueAt(value, [step])]];
  return children(value).filter(([index]) => String(index) === step);
}
