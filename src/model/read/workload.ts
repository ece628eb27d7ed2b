import { ANNOTATION, annotationList, parseAcknowledgement } from '../annotations';
import { readClaimClasses } from './disks';
import { Field } from './field';
import { formatPath, Json, valueAt } from '../json';
import { readName, readNamespace, readOwner } from './metadata';
import { checkSpelling } from './misspelt-fields';
import { readOperatorPod } from './operators/operator-pod';
import { findSites, isOperatorSite, PodSite, rowOf } from './operators/sites';
import { PodTemplate } from './pod-templates';
import { Pod } from '../pod';
import { Problem } from '../problem';
import { readPod } from './pod';
import { readProgress } from './progress';
import { readUpdateStrategy } from './update-strategy';
import {
  isServiceKind,
  objectId,
  Ordinals,
  Origin,
  PodsWanted,
  Rollout,
  Workload,
} from '../workload';
import { builtInKind, checkShape } from './workload-shape';

const NOTHING_ACCEPTED = { acknowledgements: [], allowedPools: [] };
const DEFAULT_ALLOWANCE = '25%';

/** One workload for each pod template of an object. */
export function readWorkloads(object: Json, origin: Origin = {}): Workload[] {
  const builtIn = builtInKind(object);
  if (builtIn) return [readWorkload(object, builtIn.template, false, origin)];

  const sites = findSites(object).filter(runsPods);
  const isHelper = (site: PodSite): boolean => rowOf(site)?.isHelper === true;
  const mainCount = sites.filter((site) => !isHelper(site)).length;
  // A helper beside the one main pod does not change how findings name that.
  const needsName = (site: PodSite): boolean =>
    mainCount > 1 || (isHelper(site) && sites.length > 1);
  return sites.map((site) => readWorkload(object, site, needsName(site), origin));
}

function runsPods(site: PodSite): boolean {
  return !isOperatorSite(site) || !site.row.isDefaults?.(site.component);
}

/** What an object's annotations say that its owner has accepted. */
export function readAccepted(object: Json): Pick<Workload, 'acknowledgements' | 'allowedPools'> {
  if (!object.metadata?.annotations) return NOTHING_ACCEPTED;
  return {
    acknowledgements: annotationList(object, ANNOTATION.acknowledged).map(parseAcknowledgement),
    allowedPools: annotationList(object, ANNOTATION.allowedPools),
  };
}

function readWorkload(
  object: Json,
  site: PodSite,
  oneOfSeveral: boolean,
  origin: Origin,
): Workload {
  const problems: Problem[] = [];
  const root = Field.root(object, problems);
  const kind = String(object.kind);
  const pods = isOperatorSite(site)
    ? readOperatorPod(root, site, !isStored(object))
    : readTemplate(root, site);

  const { namespace } = pods.pod;
  const metadata = root.get('metadata');
  const name = readName(metadata);
  const accepted = readAccepted(object);
  const objectPath = origin.path ?? objectId(kind, readNamespace(metadata), name);
  const templateName = oneOfSeveral ? formatPath(site.path) : undefined;
  return {
    kind,
    namespace,
    name,
    template: templateName,
    path: templateName ? `${objectPath} (${templateName})` : objectPath,
    source: origin.source,
    deferred: origin.deferred,
    labels: metadata.get('labels').labels(),
    owner: readOwner(metadata),
    acknowledgements: origin.acknowledgements ?? accepted.acknowledgements,
    allowedPools: accepted.allowedPools,
    admitted: false,
    problems,
    ...pods,
  };
}

function readTemplate(root: Field, template: PodTemplate): PodsWanted {
  const object = root.value as Json;
  const kind = String(object.kind);
  const builtIn = builtInKind(object);
  if (builtIn) checkShape(root, builtIn);
  // A custom resource that mixes a pod's fields with its own may name those as it likes.
  const hasPlainSpec = builtIn !== undefined || isNestedTemplate(template);
  if (hasPlainSpec && !isStored(object)) checkSpelling(root.at(template.specPath));

  // The count and the update strategy stand beside the template.
  const parent = root.at(template.path.slice(0, -1));
  const templatePod = readTemplatePod(root, template);
  const ordinals = kind === 'StatefulSet' ? readOrdinals(parent) : undefined;
  const pod = ordinals ? withClaimTemplates(templatePod, ordinals, parent) : templatePod;
  const rollout = kind === 'Deployment' ? readRollout(parent.get('strategy')) : undefined;
  const paused = kind === 'Deployment' ? parent.get('paused').boolean() : undefined;

  const replicas =
    kind === 'Job' && hasEnded(root) ? 0 : readReplicas(parent, builtIn !== undefined);
  return {
    replicas,
    maxReplicas: builtIn && kind.endsWith('Job') ? readParallelism(parent, replicas) : undefined,
    isLongRunning: isLongRunning(root, kind),
    isStored: isStored(object) || undefined,
    progress: builtIn && isStored(object) ? readProgress(root, replicas) : undefined,
    pod,
    rollout,
    ordinals,
    isCustom: builtIn ? undefined : true,
    updateStrategy: builtIn && readUpdateStrategy(kind, root),
    paused,
  };
}

function isLongRunning(root: Field, kind: string): boolean {
  if (kind !== 'Pod') return isServiceKind(kind);
  return (root.get('spec').get('restartPolicy').value ?? 'Always') === 'Always';
}

/** Whether it is a whole template inside the object: not a bare spec, nor the object's own. */
function isNestedTemplate({ path, specPath }: PodTemplate): boolean {
  return path.length > 0 && path.length < specPath.length;
}

function readTemplatePod(root: Field, { path, specPath }: PodTemplate): Pod {
  const spec = root.at(specPath);
  const namespace = readNamespace(root.get('metadata'));
  const labels = root.at(path).get('metadata').get('labels').labels();
  return readPod(spec, namespace, labels);
}

function readOrdinals(statefulSetSpec: Field): Ordinals | undefined {
  const claims = statefulSetSpec.get('volumeClaimTemplates');
  const names = claims.list((claim) => readName(claim.get('metadata')));
  if (names.length === 0) return undefined;
  const start = statefulSetSpec.get('ordinals').get('start').integer() ?? 0;
  return { start, claimTemplates: names };
}

function withClaimTemplates(
  pod: Pod,
  { claimTemplates: names }: Ordinals,
  statefulSetSpec: Field,
): Pod {
  const claims = statefulSetSpec.get('volumeClaimTemplates');
  const classes = readClaimClasses(claims.items().map((claim, i) => [names[i], claim.get('spec')]));
  return {
    ...pod,
    claimTemplates: [...pod.claimTemplates, ...names],
    claimClasses: classes ? new Map([...(pod.claimClasses ?? []), ...classes]) : pod.claimClasses,
  };
}

/** Whether it was read from a cluster, whose API server has accepted it. */
function isStored(object: Json): boolean {
  return Boolean(object.metadata?.uid);
}

function readReplicas(parent: Field, isBuiltIn: boolean): number {
  if (!isBuiltIn) {
    // A custom resource may give `replicas` any meaning, so no value of it is a problem.
    const value = valueAt(parent.value, ['replicas']);
    return Number.isInteger(value) ? value : 1;
  }
  const field = parent.get('replicas');
  const replicas = field.integer() ?? 1;
  if (replicas < 0) {
    field.report({ message: `is negative (${replicas})`, fix: 'ask for zero or more' });
  }
  return replicas;
}

/** A Job starts no more pods than it has completions to reach. */
function readParallelism(jobSpec: Field, replicas: number): number {
  const parallelism = jobSpec.get('parallelism').integer() ?? 1;
  const completions = jobSpec.get('completions').integer() ?? Infinity;
  return replicas === 0 ? 0 : Math.min(parallelism, completions);
}

function hasEnded(job: Field): boolean {
  const conditions = job.get('status').get('conditions').items();
  return conditions.some((condition) => {
    const type = condition.get('type').string();
    return (type === 'Complete' || type === 'Failed') && condition.get('status').value === 'True';
  });
}

function readRollout(strategy: Field): Rollout | undefined {
  if (strategy.get('type').string() === 'Recreate') return undefined;
  const allowance = (key: string): number | string => {
    const { value } = strategy.get('rollingUpdate').get(key);
    return typeof value === 'number' || typeof value === 'string' ? value : DEFAULT_ALLOWANCE;
  };
  return { maxSurge: allowance('maxSurge'), maxUnavailable: allowance('maxUnavailable') };
}
