import { ANNOTATION } from '../../annotations';
import { isJson, Json } from '../../json';
import { Fault } from '../../problem';
import { didYouMean } from '../../spelling';
import { list, quote } from '../../text';
import { splitPath } from '../path-pattern';

/**
 * Where a custom resource keeps the fields of one kind of pod. Each path starts at the root of the
 * object and joins keys with dots. A `*` in `path` stands for every key or index, and in the other
 * paths for that same one.
 */
export interface PodFieldPaths {
  /**
   * The mapping that holds the placement fields, such as `spec.workers.*` or `spec.values`. It is
   * created where it is missing.
   */
  readonly path: string;

  /**
   * The kind of the objects that this describes.
   * @default - that of the scope, which must then be one object
   */
  readonly kind?: string;

  /**
   * Their API group, such as `example.com`.
   * @default - any
   */
  readonly apiGroup?: string;

  /**
   * A mapping without which there is no such pod. It is never created, since that would deploy it.
   * @default - `path` up to its last `*`
   */
  readonly component?: string;

  /**
   * The list of tolerations.
   * @default - `tolerations` under `path`
   */
  readonly tolerations?: string;

  /**
   * The node affinity.
   * @default - `affinity.nodeAffinity` under `path`
   */
  readonly nodeAffinity?: string;

  /**
   * The node selector, which is read and never written.
   * @default - `nodeSelector` under `path`
   */
  readonly nodeSelector?: string;

  /**
   * The `requests` and `limits` of the main container.
   * @default - those of the `containers` under `path`, or else the size is not judged
   */
  readonly resources?: string;

  /**
   * The number of pods.
   * @default - one pod
   */
  readonly replicas?: string;

  /**
   * Whether it runs one pod on each node, as a DaemonSet does.
   * @default false
   */
  readonly agent?: boolean;

  /**
   * Whether its pods run to an end, and so can wait for other jobs.
   * @default false
   */
  readonly job?: boolean;
}

const TYPES: Readonly<Record<keyof PodFieldPaths, 'path' | 'name' | 'flag'>> = {
  path: 'path',
  kind: 'name',
  apiGroup: 'name',
  component: 'path',
  tolerations: 'path',
  nodeAffinity: 'path',
  nodeSelector: 'path',
  resources: 'path',
  replicas: 'path',
  agent: 'flag',
  job: 'flag',
};
const KEYS = Object.keys(TYPES);
const NOT_KEYS = ['__proto__', 'constructor', 'prototype'];
const EXAMPLE = '{ "path": "spec.workers.*" }';

/** Why a value, from a call or from the annotation, is not a `PodFieldPaths`. */
export function podFieldsFault(given: unknown): Fault | undefined {
  if (!isJson(given) || given.path === undefined) {
    return { message: `${quote(given)} has no path`, fix: `write it like ${EXAMPLE}` };
  }
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const faults = entries.map(([key, value]) => valueFault(key, value));
  return faults.find(Boolean) ?? starFault(given as PodFieldPaths);
}

function valueFault(key: string, value: unknown): Fault | undefined {
  if (!KEYS.includes(key)) {
    const message = `there is no field ${quote(key)}${didYouMean(key, KEYS)}`;
    return { message, fix: `use ${list(KEYS, 'or')}` };
  }
  const message = `${key} is ${quote(value)}`;
  switch (TYPES[key as keyof PodFieldPaths]) {
    case 'flag':
      return typeof value === 'boolean' ? undefined : { message, fix: 'give true or false' };
    case 'name':
      if (typeof value === 'string' && /^[\w.-]+$/.test(value)) return undefined;
      return { message, fix: 'give a name, such as Cache or example.com, with no version' };
    case 'path':
      if (isPath(value)) return undefined;
      return {
        message: `${message}, which is not a path`,
        fix: 'join the keys with dots, and write * for any: spec.workers.*',
      };
  }
}

function isPath(value: unknown): boolean {
  if (typeof value !== 'string' || /\s|\[]/.test(value)) return false;
  const steps = splitPath(value);
  return steps.length > 0 && !steps.some((step) => NOT_KEYS.includes(step));
}

function starFault(fields: PodFieldPaths): Fault | undefined {
  const stars = (path: string): number => splitPath(path).filter((step) => step === '*').length;
  const allowed = stars(fields.path);
  for (const [key, value] of Object.entries(fields)) {
    if (typeof value !== 'string') continue;
    const isWrong = key === 'component' ? stars(value) !== allowed : stars(value) > allowed;
    if (!isWrong) continue;
    return {
      message: `${key} is ${quote(value)}, whose * do not match those of ${quote(fields.path)}`,
      fix: 'give each * of path in the same order, and make one call for each kind of pod',
    };
  }
  return undefined;
}

export interface AnnotatedFields {
  readonly rows: readonly PodFieldPaths[];
  /** Why the annotation cannot be read. */
  readonly fault?: Fault;
}

export function annotatedFields(object: Json): AnnotatedFields {
  const text = object.metadata?.annotations?.[ANNOTATION.podFields];
  if (text === undefined || text === null) return { rows: [] };
  const rows = parseList(text);
  if (!rows) {
    const fix = `write it like '[${EXAMPLE}]'`;
    return { rows: [], fault: { message: 'is not a JSON list in a string', fix } };
  }
  const fault = rows.map(podFieldsFault).find(Boolean);
  return fault ? { rows: [], fault } : { rows };
}

function parseList(text: unknown): PodFieldPaths[] | undefined {
  try {
    const value = typeof text === 'string' ? JSON.parse(text) : undefined;
    return Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
