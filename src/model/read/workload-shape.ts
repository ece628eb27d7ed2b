import { Field } from './field';
import { FieldPath, formatPath, isJson, Json } from '../json';
import { apiGroup, PodTemplate } from './pod-templates';
import { isBasicResource, isHugePages } from '../resources';
import { isTypo } from '../spelling';
import { quote } from '../text';

/** A workload kind of Kubernetes itself, whose shape we know in full. */
export interface BuiltInKind {
  readonly kind: string;
  readonly apiVersion: string;
  readonly template: PodTemplate;
}

const BUILT_IN: readonly BuiltInKind[] = [
  builtIn('v1', 'Pod', []),
  builtIn('v1', 'ReplicationController'),
  builtIn('apps/v1', 'Deployment'),
  builtIn('apps/v1', 'StatefulSet'),
  builtIn('apps/v1', 'DaemonSet'),
  builtIn('apps/v1', 'ReplicaSet'),
  builtIn('batch/v1', 'Job'),
  builtIn('batch/v1', 'CronJob', ['spec', 'jobTemplate', 'spec', 'template']),
];
const BY_LOWER_CASE = new Map(BUILT_IN.map((known) => [known.kind.toLowerCase(), known]));

/** Fields of a pod spec that one wrong indentation moves out of it. */
const POD_FIELDS = new Set([
  'tolerations',
  'nodeSelector',
  'affinity',
  'topologySpreadConstraints',
  'nodeName',
  'runtimeClassName',
  'containers',
]);
const AFFINITIES = new Set(['nodeAffinity', 'podAffinity', 'podAntiAffinity']);

/**
 * The kind that an object is meant to be, even misspelt or under a wrong `apiVersion`. A custom
 * resource's group always has a dot.
 */
export function builtInKind(object: Json): BuiltInKind | undefined {
  const group = apiGroup(object);
  const kind = String(object.kind);
  if (group.includes('.')) return undefined;
  const named = BY_LOWER_CASE.get(kind.toLowerCase());
  if (named || group === '') return named;
  return BUILT_IN.find((known) => apiGroup(known) === group && isTypo(kind, known.kind));
}

/**
 * Reports what is missing or in the wrong place, which would otherwise read as a pod that asks for
 * nothing.
 */
export function checkShape(root: Field, { kind, apiVersion, template }: BuiltInKind): void {
  checkServed(root.get('apiVersion'), apiVersion);
  checkServed(root.get('kind'), kind);
  checkNamed(root.get('metadata'));

  // A pod's field may have slipped out to any level above the pod spec.
  let level = root;
  for (const step of template.specPath) {
    checkLevel(level, POD_FIELDS, template.specPath);
    level = level.get(String(step));
  }
  checkPodSpec(level, template.specPath);
}

function checkNamed(metadata: Field): void {
  if (metadata.get('name').string() || metadata.get('generateName').string()) return;
  metadata.get('name').report({ message: 'is missing', fix: 'name the object' });
}

function checkPodSpec(spec: Field, specPath: FieldPath): void {
  const containers = spec.get('containers').items();
  for (const container of containers) checkLevel(container, POD_FIELDS, specPath);
  const initContainers = spec.get('initContainers').items();
  for (const container of [...containers, ...initContainers]) checkResourceLevels(container);
  checkLevel(spec, AFFINITIES, [...specPath, 'affinity']);

  if (containers.length === 0) {
    const missing = spec.isSet ? spec.get('containers') : spec;
    missing.report({
      message: 'is missing, so there is no pod to run',
      fix: 'add it, or check its indentation',
    });
  }
  for (const container of containers) {
    for (const variable of container.get('env').items()) checkVariable(variable);
  }
}

function checkServed(field: Field, expected: string): void {
  if (field.value !== expected) {
    field.report({
      message: field.isSet ? `${quote(field.string())} is not served` : 'is missing',
      fix: `use ${expected}`,
    });
  }
}

/** Reports each of `keys` that stands in `parent`, and not under `home`. */
function checkLevel(parent: Field, keys: ReadonlySet<string>, home: FieldPath): void {
  if (!isJson(parent.value)) return;
  for (const key of parent.keys()) {
    if (keys.has(key)) reportLevel(parent.get(key), formatPath(home));
  }
}

function checkResourceLevels(container: Field): void {
  const resources = container.get('resources');
  for (const key of container.keys()) {
    if (key === 'requests' || key === 'limits') reportLevel(container.get(key), 'resources');
  }
  for (const key of resources.keys()) {
    if (isBasicResource(key) || isHugePages(key) || key.includes('/')) {
      reportLevel(resources.get(key), 'resources.requests or resources.limits');
    }
  }
}

function reportLevel(field: Field, home: string): void {
  field.report({
    message: 'is not a field at this level',
    fix: `indent it so that it is under ${home}`,
  });
}

// Unlike other mismatches, this one must not show the value.
function checkVariable(variable: Field): void {
  const field = variable.get('value');
  const type = typeof field.value;
  if (type !== 'boolean' && type !== 'number') return;
  const fault = { message: `must be a string, but is a ${type}`, fix: 'put the value in quotes' };
  field.report(fault, { malformed: true });
}

function builtIn(
  apiVersion: string,
  kind: string,
  path: FieldPath = ['spec', 'template'],
): BuiltInKind {
  return { kind, apiVersion, template: { path, specPath: [...path, 'spec'] } };
}
