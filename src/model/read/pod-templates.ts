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
  return String(object.kind).endsWith('List') && Array.isArray(object.items)
    ? object.items.filter(isJson).flatMap(listItems)
    : [object];
}

/**
 * The pod templates of a known kind, of a custom resource with one at `spec.template` (such as an
 * Argo Rollout), and at the dotted `extraPaths`, each of which may lead to a template or straight
 * to a pod spec.
 */
export function findPodTemplates(object: Json, extraPaths: readonly string[] = []): PodTemplate[] {
  const group = apiGroup(object);
  const known = TEMPLATE_PATHS.get(`${group}/${object.kind}`);
  const found = known
    ? known
        .flatMap((pattern) => expand(object, splitPath(pattern)))
        .filter((path) => isJson(valueAt(object, [...path, 'spec'])))
        .map((path) => ({ path, specPath: [...path, 'spec'] }))
    : templatesAt(object, TEMPLATE).filter(
        ({ path, specPath }) => group !== '' && path !== specPath,
      );
  if (extraPaths.length === 0) return found;
  return uniqueBy([...found, ...extraPaths.flatMap((path) => templatesAt(object, path))], (t) =>
    String(t.specPath),
  );
}

/** The pod templates, or bare pod specs, that a dotted path leads to. */
export function templatesAt(object: Json, pattern: string): PodTemplate[] {
  return expand(object, splitPath(pattern)).flatMap((path) => {
    if (isPodSpec(valueAt(object, [...path, 'spec']))) {
      return [{ path, specPath: [...path, 'spec'] }];
    }
    if (!isPodSpec(valueAt(object, path))) return [];
    return [{ path: path[path.length - 1] === 'spec' ? path.slice(0, -1) : path, specPath: path }];
  });
}

/**
 * Where a custom resource seems to hold a pod spec, for telling the user that it was not judged.
 */
export function guessPodSpec(object: Json): FieldPath | undefined {
  // Policies hold patterns of pods, and revisions hold copies of them. Neither runs one.
  if (
    apiGroup(object) === '' ||
    /Polic(y|ies)$|^CustomResourceDefinition$|^ControllerRevision$/.test(String(object.kind))
  ) {
    return undefined;
  }
  const search = (value: unknown, path: FieldPath): FieldPath | undefined => {
    if (typeof value !== 'object' || value === null || path.length > DEEPEST_SEARCH) {
      return undefined;
    }
    if (isPodSpec(value)) return path;
    for (const [step, child] of children(value)) {
      const found = search(child, [...path, step]);
      if (found) return found;
    }
    return undefined;
  };
  return search(object.spec, ['spec']);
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
  return Array.isArray(value) ? [...value.entries()] : isJson(value) ? Object.entries(value) : [];
}

function expand(value: unknown, steps: readonly string[]): FieldPath[] {
  const path: string[] = [];
  let inner = value;
  for (const step of steps) {
    if (step === '*' || !isJson(inner)) {
      const rest = steps.slice(path.length + 1);
      return children(inner)
        .filter(([key]) => step === '*' || String(key) === step)
        .flatMap(([key, child]) => expand(child, rest).map((tail) => [...path, key, ...tail]));
    }
    path.push(step);
    inner = valueAt(inner, [step]);
  }
  return [path];
}
