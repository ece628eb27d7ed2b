// This folder lets the check run on an app of the AWS CDK. Each token gives way to what asks least
// of the nodes, so an error holds for any value of it, and the field is named as not judged.

import { openLabels, openRequirements } from './pool';
import { unique } from '../../model/collections';
import { isNodePool } from '../../model/emitted-pool';
import { FieldPath, formatPath, isJson, Json, valueAt } from '../../model/json';
import { PREFERRED, REQUIRED } from '../../model/read/affinity';
import { isExtendedResource } from '../../model/resources';
import { holdsToken, isToken, withStandIns } from '../../model/tokens';
import { LABEL } from '../../model/well-known';
import { deepCopy } from '../placing/json-edits';

export interface Loosened {
  readonly json: Json;
  /** The fields that bear on placement and held tokens. */
  readonly deferred: readonly string[];
}

/** Returns what to read in the place of a field that holds a token, or undefined for nothing. */
type Loosen = (value: any) => unknown;

const EVERY_NODE = { key: LABEL.os, operator: 'Exists' };

/** Numbers that do not bear on placement. */
const IDLE_NUMBER = /^(?!toleration).*(Seconds|Threshold|Limit)$|^(port|runAs\w+|fsGroup)$/;

const withoutField: Loosen = () => undefined;

const withoutUnknownItems: Loosen = (value) => {
  if (Array.isArray(value)) return value.filter((item) => !holdsToken(item));
  if (!isJson(value)) return undefined;
  return Object.fromEntries(Object.entries(value).filter(([, item]) => !holdsToken(item)));
};

/** By the field's name, which built-in kinds and custom resources share. */
const LOOSEN: ReadonlyMap<string, Loosen> = new Map([
  ['tolerations', (value) => [value].flat().map(widenToleration)],
  ['nodeSelectorTerms', (value) => [value].flat().map(widenTerm)],
  ['resources', leastResources],
  ['namespace', (value) => (typeof value === 'string' ? withStandIns(value) : value)],
  ['nodeSelector', withoutUnknownItems],
  ['topologySpreadConstraints', withoutUnknownItems],
  ['ports', withoutUnknownItems],
  ['taints', withoutUnknownItems],
  ['startupTaints', withoutUnknownItems],
  ['limits', withoutUnknownItems],
  ['hard', withoutUnknownItems],
  [REQUIRED, withoutUnknownItems],
  [PREFERRED, withoutUnknownItems],
  ['nodeName', withoutField],
  ['maxSurge', withoutField],
  ['maxUnavailable', withoutField],
  ['volumeSize', withoutField],
]);

/** An object as the check can read it. One without tokens is returned as it is. */
export function withoutTokens(object: Json): Loosened {
  if (!holdsToken(object)) return { json: object, deferred: [] };
  const json = deepCopy(object);
  const deferred = isNodePool(json) ? openNodePool(json) : [];
  loosenFields(json, [], deferred);
  if (json.kind === 'DaemonSet' && deferred.some(isAboutReach)) takeNoRoom(json);
  return { json, deferred: unique(deferred) };
}

/** Whether a field says which nodes a pod may enter. */
export function isAboutReach(field: string): boolean {
  return /tolerations|nodeSelector|nodeName/.test(field);
}

function loosenFields(parent: Json, path: FieldPath, deferred: string[]): void {
  for (const [key, value] of Object.entries(parent)) {
    if (!holdsToken(value)) continue;
    const here = [...path, Array.isArray(parent) ? Number(key) : key];
    // A required node affinity is a mapping, and is loosened term by term.
    const loosen = key === REQUIRED && isJson(value) ? undefined : LOOSEN.get(key);
    if (loosen) {
      parent[key] = loosen(value);
      deferred.push(formatPath(here));
    } else if (typeof value === 'number') {
      delete parent[key];
      if (!IDLE_NUMBER.test(key)) deferred.push(formatPath(here));
    } else if (typeof value === 'string') {
      parent[key] = withStandIns(value);
    } else {
      loosenFields(value, here, deferred);
    }
  }
}

function widenToleration(toleration: unknown): unknown {
  if (!holdsToken(toleration)) return toleration;
  const { key, operator, value, effect } = isJson(toleration) ? toleration : ({} as Json);
  const knownEffect = isToken(effect) ? undefined : effect;
  if (key === undefined || isToken(key)) return { operator: 'Exists', effect: knownEffect };
  if (isToken(value) || isToken(operator)) return { key, operator: 'Exists', effect: knownEffect };
  return { key, operator, value, effect: knownEffect };
}

function widenTerm(term: unknown): unknown {
  if (!holdsToken(term)) return term;
  const known = (key: string): unknown[] =>
    [valueAt(term, [key]) ?? []].flat().filter((item) => !holdsToken(item));
  // A term that is left empty would match no node.
  return {
    matchExpressions: [...known('matchExpressions'), EVERY_NODE],
    matchFields: known('matchFields'),
  };
}

/** A device counts as one, since asking for it at all may bring a toleration. */
function leastResources(resources: unknown): unknown {
  if (!isJson(resources)) return undefined;
  const requests = { ...(isJson(resources.requests) && resources.requests) };
  const limits = { ...(isJson(resources.limits) && resources.limits) };
  for (const name of Object.keys({ ...requests, ...limits })) {
    if (!isToken(requests[name]) && !isToken(limits[name])) continue;
    const known = isToken(requests[name]) ? undefined : requests[name];
    const least = known ?? (isExtendedResource(name) ? 1 : 0);
    requests[name] = least;
    limits[name] = least;
  }
  return { requests, limits };
}

/** An agent that may not run on a node must not be counted against it. */
function takeNoRoom(daemonSet: Json): void {
  const spec = valueAt(daemonSet, ['spec', 'template', 'spec']);
  const holders = [spec, spec?.containers, spec?.initContainers].flat().filter(isJson);
  for (const holder of holders) {
    delete holder.resources;
    delete holder.ports;
  }
}

/** Opens the labels that a NodePool's tokens decide, and returns their keys. */
function openNodePool(nodePool: Json): string[] {
  const template = valueAt(nodePool, ['spec', 'template']);
  const written = template?.spec?.requirements ?? [];
  if (!isJson(template?.spec) || !Array.isArray(written)) return [];
  const ofLabels = openLabels(template.metadata?.labels ?? {});
  const own = openRequirements(written);
  template.metadata = { ...template.metadata, labels: ofLabels.labels };
  template.spec.requirements = [...own.requirements, ...ofLabels.requirements];
  return [...own.keys, ...ofLabels.keys];
}
