/** Custom resources that may run pods which no row or path leads to. */
import { patchesFor, TRAINER_JOB } from './kinds/jobs';
import { POD_MAPPINGS } from './kinds/others';
import { isOperatorSite, locate, PodSite } from './sites';
import { OPERATORS } from './table';
import { FieldPath, formatPath, isJson, Json, valueAt } from '../../json';
import { quote } from '../../text';
import { children, expand, pathPattern, splitPath, startsWith } from '../path-pattern';
import { apiGroup, isCustomResource, isPodSpec, typeOf } from '../pod-templates';

/** A sign of a pod that was not read. */
export type Unreached = { readonly field: FieldPath } & (
  | { readonly kind: 'pod-spec' }
  | { readonly kind: 'field' }
  /** `field` is one of its CRD's schema. `moved` has the paths of those in an unusual place. */
  | { readonly kind: 'schema'; readonly moved: Readonly<Record<string, string>> }
  /** The same, where the schema lacks tolerations or a node affinity. */
  | { readonly kind: 'partial-schema' }
  /** `field` is where its kind takes tolerations, or where it sizes a container. */
  | { readonly kind: 'known-kind' | 'resources' }
  /** The pod is defined outside the object. `field` is where a chart's values would go. */
  | { readonly kind: 'values' }
  | { readonly kind: 'elsewhere'; readonly where: string; readonly fix: string }
);

export const DEEPEST_SEARCH = 12;
export const PLACEMENT_KEYS = ['tolerations', 'nodeSelector', 'affinity', 'nodeAffinity'];
/** A Tekton Task and an OpenTelemetry Instrumentation size the containers of others' pods. */
const SIZES_OTHER_PODS = ['tekton.dev', 'opentelemetry.io'];

/** Policies hold patterns of pods, and revisions hold copies of them. Neither runs one. */
export function runsNoPods(object: Json): boolean {
  const isGpuOperator = apiGroup(object) === 'nvidia.com';
  const kinds = /Polic(y|ies)$|^CustomResourceDefinition$|^ControllerRevision$/;
  return !isGpuOperator && kinds.test(String(object.kind));
}

export function findUnreached(object: Json, sites: readonly PodSite[]): Unreached | undefined {
  if (apiGroup(object) === '' || runsNoPods(object)) return undefined;
  const elsewhere = definedElsewhere(object, sites);
  if (elsewhere || OPERATORS.has(typeOf(object))) return elsewhere;

  if (sites.length === 0) {
    const field = search(object.spec, ['spec'], isPodSpec);
    if (field) return { kind: 'pod-spec', field };
  }
  if (!isCustomResource(object)) return undefined;
  const isUnreached = (value: unknown, path: FieldPath): boolean =>
    isPlacementField(value, path) && !isReachedBy(sites, path);
  const field = search({ ...object, metadata: undefined, status: undefined }, [], isUnreached);
  if (field) return { kind: 'field', field };

  const known = usualTolerations(object).find((path) => isUnreached([], path));
  if (known) return { kind: 'known-kind', field: known };
  const mayRunPods = sites.length === 0 && !SIZES_OTHER_PODS.includes(apiGroup(object));
  const sized = mayRunPods ? search(object.spec, ['spec'], isContainerSize) : undefined;
  return sized && { kind: 'resources', field: sized };
}

function usualTolerations(object: Json): FieldPath[] {
  return (POD_MAPPINGS.get(typeOf(object)) ?? []).flatMap((pattern) => {
    const steps = splitPath(pattern);
    const paths = steps.includes('*') ? expand(object, steps) : [steps];
    return paths.map((path) => [...path, 'tolerations']);
  });
}

function isContainerSize(value: unknown, path: FieldPath): boolean {
  if (path.at(-1) !== 'resources' || !isJson(value)) return false;
  return [value.requests, value.limits].some((amounts) => amounts?.cpu ?? amounts?.memory);
}

function isPlacementField(value: unknown, path: FieldPath): boolean {
  const key = String(path.at(-1));
  if (!PLACEMENT_KEYS.includes(key)) return false;
  return key === 'tolerations' ? Array.isArray(value) : isJson(value) || Array.isArray(value);
}

export function isReachedBy(sites: readonly PodSite[], field: FieldPath): boolean {
  const reached = sites.flatMap(fieldsReachedBy);
  return reached.some((other) => startsWith(field, other) || startsWith(other, field));
}

function fieldsReachedBy(site: PodSite): FieldPath[] {
  if (!isOperatorSite(site)) return [site.specPath];
  const { tolerations, nodeAffinity, nodeSelector } = site.row;
  const moved = [tolerations, nodeAffinity, nodeSelector].filter((path) => path !== undefined);
  const usual = ['tolerations', 'nodeSelector', 'affinity'].map((key) => [...site.specPath, key]);
  return [...usual, ...moved.map((pattern) => locate(site, pattern))];
}

function definedElsewhere(object: Json, sites: readonly PodSite[]): Unreached | undefined {
  const spec = isJson(object.spec) ? object.spec : {};
  const type = typeOf(object);
  if (type === 'trainer.kubeflow.org/TrainJob') {
    if (patchesFor(spec, TRAINER_JOB).length > 0 || sites.length > 0) return undefined;
    const jobs = `{ template: { spec: { replicatedJobs: [{ name: "${TRAINER_JOB}" }] } } }`;
    const patch = `{ manager: "example.com/placement", trainingRuntimeSpec: ${jobs} }`;
    const fix = `name the runtime's job by adding to spec.runtimePatches: ${patch}`;
    return { kind: 'elsewhere', field: ['spec', 'runtimeRef'], where: 'its runtime', fix };
  }
  if (sites.length > 0) return undefined;
  const values = chartValuesPath(object);
  const tool = values && toolBesideHelm(object, values);
  if (tool) {
    const fix =
      "give its workloads a pool's tolerations and affinity there, and check what it builds";
    return { kind: 'elsewhere', field: tool, where: `what ${formatPath(tool)} builds`, fix };
  }
  if (values) return { kind: 'values', field: values };
  switch (type) {
    case 'helm.cattle.io/HelmChart':
      return {
        kind: 'elsewhere',
        field: ['spec', 'chart'],
        where: 'its chart',
        fix: "give the chart a pool's tolerations and affinity in spec.valuesContent",
      };
    case 'argoproj.io/Rollout':
      return (
        spec.workloadRef && {
          kind: 'elsewhere',
          field: ['spec', 'workloadRef'],
          where: `the workload ${quote(spec.workloadRef.name)}`,
          fix: 'place and check that workload, with the replicas of this one',
        }
      );
    case 'ray.io/RayJob':
      return (
        spec.clusterSelector && {
          kind: 'elsewhere',
          field: ['spec', 'clusterSelector'],
          where: 'KubeRay, from the cluster that it selects',
          fix: 'give it a spec.submitterPodTemplate',
        }
      );
    default:
      return undefined;
  }
}

/** Where an object that has a Helm chart rendered in the cluster keeps the chart's values. */
export function chartValuesPath(object: Json): FieldPath | undefined {
  switch (typeOf(object)) {
    case 'helm.toolkit.fluxcd.io/HelmRelease':
      return ['spec', 'values'];
    case 'argoproj.io/Application':
      return ['spec', ...valuesOfApplication(object.spec)];
    case 'argoproj.io/ApplicationSet':
      return ['spec', 'template', 'spec', ...valuesOfApplication(object.spec?.template?.spec)];
    default:
      return undefined;
  }
}

/** The field by which an Application's source is no chart. Argo CD refuses `helm` beside it. */
export function toolBesideHelm(object: Json, values: FieldPath): FieldPath | undefined {
  if (!values.includes('helm')) return undefined;
  const source = values.slice(0, values.indexOf('helm'));
  const fields = ['kustomize', 'directory', 'plugin'].map((tool) => [...source, tool]);
  return fields.find((field) => isJson(valueAt(object, field)));
}

/** Argo CD ignores `source` beside `sources`. */
function valuesOfApplication(spec: Json | undefined): FieldPath {
  const source = Array.isArray(spec?.sources) ? ['sources', chartIndex(spec.sources)] : ['source'];
  return [...source, 'helm', 'valuesObject'];
}

function chartIndex(sources: readonly Json[]): number {
  return Math.max(
    sources.findIndex((source) => source?.chart ?? source?.helm),
    0,
  );
}

/** What `addPodFields`, or its annotation, must be given to reach a field. */
export function podFieldPaths(sign: Unreached): Record<string, string> {
  const { kind, field } = sign;
  if (kind === 'values') return { path: field.join('.') };
  if (kind === 'resources') return { path: 'spec', resources: field.join('.') };
  const path = pathPattern(field.slice(0, -1)) || 'spec';
  if (kind === 'schema') return { path, ...sign.moved };
  const isBare = field.at(-1) === 'nodeAffinity';
  return isBare ? { path, nodeAffinity: pathPattern(field) } : { path };
}

/** The same, as TypeScript. */
export function podFieldsFor(sign: Unreached): string {
  const fields = Object.entries(podFieldPaths(sign)).map(([key, path]) => `${key}: ${quote(path)}`);
  return `{ ${fields.join(', ')} }`;
}

function search(
  value: unknown,
  path: FieldPath,
  isWanted: (value: unknown, path: FieldPath) => boolean,
): FieldPath | undefined {
  if (path.length > DEEPEST_SEARCH) return undefined;
  if (isWanted(value, path)) return path;
  for (const [step, child] of children(value)) {
    const found = search(child, [...path, step], isWanted);
    if (found) return found;
  }
  return undefined;
}
