import { podSpecOf } from './pod-spec';
import { Count, countOr, mappingsIn } from './row';
import { daemonSetName, layersOf, locate, OperatorSite } from './sites';
import { FieldPath, isJson, Json, valueAt } from '../../json';
import { Pod } from '../../pod';
import { Problem } from '../../problem';
import { Labels } from '../../selector';
import { list } from '../../text';
import { PodsWanted } from '../../workload';
import { Field } from '../field';
import { readNamespace } from '../metadata';
import { checkSpelling } from '../misspelt-fields';
import { children } from '../path-pattern';
import { readPod } from '../pod';
import { holderOf } from '../pod-templates';

/** The fields of a pod spec that each need the flag of their name in Knative. */
const KNATIVE_GATED = ['tolerations', 'affinity', 'nodeSelector'];

/**
 * @param root the object, on which its problems are reported
 * @param checksSpelling false for an object that an API server has accepted
 */
export function readOperatorPod(
  root: Field,
  site: OperatorSite,
  checksSpelling: boolean,
): PodsWanted {
  const { row, component } = site;
  for (const layer of layersOf(site).map((path) => root.at(path))) {
    // Asking for its keys reports a layer that is not a mapping.
    const isSet = layer.keys().length > 0;
    if (isSet && checksSpelling && isTemplate(site)) checkSpelling(layer);
  }

  const written = podSpecOf(site);
  const openKeys = Object.keys(written).filter((key) => hasPlaceholder(written[key], site));
  const spec = withoutPlaceholders(written, openKeys, site);
  const problems: Problem[] = [];
  const namespace = targetNamespace(component.object) ?? readNamespace(root.get('metadata'));
  const pod = readPod(Field.root(spec, problems), namespace, labelsOf(root, site));
  for (const problem of problems) {
    root.at(pathInObject(problem.field, spec, site)).report(problem);
  }

  const filledIn = `its ${list(openKeys)} depend on parameters, and were not judged`;
  const unseen = [row.unseen?.(component), openKeys.length > 0 ? filledIn : undefined];
  const unknown = [row.unknown?.(component), unknownSize(spec, site), unknownLabels(pod, site)];
  const { replicas, maxReplicas, isOnDemand } = countOf(site);
  const agentName = daemonSetName(component.object, site);
  return {
    pod,
    replicas: agentName === undefined ? replicas : 1,
    maxReplicas,
    surge: row.surge?.(component),
    isLongRunning: !row.job && !isOnDemand && agentName === undefined,
    isAgent: agentName !== undefined,
    daemonSetName: agentName,
    unknowns: [...unseen, ...unknown].filter((reason) => reason !== undefined),
    hasUnseenFields: unseen.some(Boolean),
    kinship: row.kinship?.(component),
    knativeFlags: row.isKnative?.(component) ? knativeFlags(spec) : undefined,
  };
}

/** Flux and Argo CD may deploy a chart to another namespace than that of their own object. */
function targetNamespace({ kind, spec }: Json): string | undefined {
  if (kind === 'ApplicationSet') {
    const namespace = targetNamespace({ kind: 'Application', spec: spec?.template?.spec });
    return namespace?.includes('{{') ? undefined : namespace;
  }
  const namespace = kind === 'Application' ? spec?.destination?.namespace : spec?.targetNamespace;
  const deploys = kind === 'Application' || kind === 'HelmRelease';
  return deploys && typeof namespace === 'string' && namespace !== '' ? namespace : undefined;
}

function isTemplate({ row, specPath }: OperatorSite): boolean {
  return row.isPodSpec === true && specPath.at(-1) === 'spec';
}

function countOf(site: OperatorSite): Count {
  const { row, component } = site;
  if (row.count) return row.count(component);
  const value = row.replicas && valueAt(component.object, locate(site, row.replicas));
  return { replicas: countOr(value, 1) };
}

function labelsOf(root: Field, site: OperatorSite): Labels {
  const metadata = root.at(holderOf(site.specPath)).get('metadata');
  const isInTemplate = site.specPath.length > 1 && site.specPath.at(-1) === 'spec';
  const own = isInTemplate ? metadata.get('labels').labels() : [];
  const added = Object.entries(site.row.labels?.(site.component) ?? {});
  return new Map([...own, ...added.filter(([, value]) => typeof value === 'string')]);
}

/** A container's command may hold one freely, as only its resources bear on placement. */
function hasPlaceholder(value: unknown, { row }: OperatorSite): boolean {
  if (!row.placeholder) return false;
  const read = Array.isArray(value)
    ? value.map((item) => (item?.name ? item.resources : item))
    : value;
  return row.placeholder.test(JSON.stringify(read) ?? '');
}

function withoutPlaceholders(spec: Json, keys: readonly string[], site: OperatorSite): Json {
  const known = keys.map((key) => {
    const items = mappingsIn(spec[key]).filter((item) => !hasPlaceholder([item], site));
    return [key, Array.isArray(spec[key]) ? items : undefined];
  });
  return { ...spec, ...Object.fromEntries(known) };
}

function unknownSize(spec: Json, { row }: OperatorSite): string | undefined {
  if (row.defaultResources !== 'unknown') return undefined;
  const [main] = mappingsIn(spec.containers);
  const amounts = { ...main?.resources?.requests, ...main?.resources?.limits };
  if (Object.keys(amounts).length > 0) return undefined;
  return 'its resources are left to its operator or chart, so its size was not judged';
}

/** A rule that selects by a label which we do not know the pod to have may still select it. */
function unknownLabels(pod: Pod, { row }: OperatorSite): string | undefined {
  if (row.addsNoLabels) return undefined;
  const selectors = [...pod.antiAffinity, ...pod.spread].flatMap(({ selector }) => selector ?? []);
  const unknown = selectors.find(({ key }) => !pod.labels.has(key));
  return unknown && `its rules select pods by ${unknown.key}, a label that its operator may add`;
}

function knativeFlags(spec: Json): string[] {
  const used = KNATIVE_GATED.filter((key) => children(spec[key]).length > 0);
  return used.map((key) => `kubernetes.podspec-${key.toLowerCase()}`);
}

/**
 * Where a field of the assembled spec was written. The spec shares its parts with the object, so
 * the deepest part on the way to the field that the object holds tells where.
 */
function pathInObject(field: FieldPath, spec: Json, site: OperatorSite): FieldPath {
  const { object } = site.component;
  for (let depth = field.length; depth > 0; depth--) {
    const part = valueAt(spec, field.slice(0, depth));
    if (!isJson(part) && !Array.isArray(part)) continue;
    if (part === valueAt(object, [...site.specPath, ...field.slice(0, depth)])) break;
    const found = pathTo(part, object);
    if (found) return [...found, ...field.slice(depth)];
  }
  const isListed = isJson(valueAt(object, [...site.specPath, ...field.slice(0, 2)]));
  return field[0] === 'containers' && !isListed ? site.path : [...site.specPath, ...field];
}

function pathTo(wanted: unknown, value: unknown): FieldPath | undefined {
  if (value === wanted) return [];
  for (const [step, child] of children(value)) {
    const rest = pathTo(wanted, child);
    if (rest) return [step, ...rest];
  }
  return undefined;
}
