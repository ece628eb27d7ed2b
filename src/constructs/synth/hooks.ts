import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { steadyAntiAffinity } from './anti-affinity';
import { isInsideAddCdk8sChart } from './call-stack';
import { memoized } from '../../model/collections';
import { Json } from '../../model/json';
import { Slot } from '../records';

// The only file that hooks into cdk8s. cdk8s has no aspects, and applies patches and resolvers
// before the generated serializers, which drop what they do not know. So we wrap `toJson` on each
// object, and `synth` on the app.
//
// Every copy of the library in an app shares one `Hooks`, so the types here are an interface
// between versions. They hold only constructs, JSON and text, and may gain fields but not change.

/** Every object of an app, rendered. */
export type Manifests = ReadonlyMap<ApiObject, Json>;

export interface Verified {
  /** For standard error. */
  readonly warnings?: string;
  /** Readies the files that go beside the manifests, and returns the step that writes them. */
  stageFiles(): () => void;
}

export interface Lifecycle {
  /**
   * Of the copies in one app, the one with the highest runs the synth. Raise it when an older copy
   * would get a synth wrong. One that has none keeps no owners in the pool folder.
   */
  readonly revision?: number;
  /** Returns the object's final form, leaving `json` unchanged. */
  edit(object: ApiObject, json: Json): Json;
  /** Throws to fail the synth. */
  verify(app: IConstruct, manifests: Manifests): Verified;
  /** The AWS CDK has taken this form of the object, and will not ask again. */
  handOver?(object: ApiObject, json: Json): void;
}

/** One call of `synth` or `synthYaml`. */
interface Run {
  /** The construct that cdk8s validates last. */
  readonly last: IConstruct;
  readonly writesFiles: boolean;
  /** Whether the app has been verified. */
  done?: boolean;
  /** Writes the staged files. */
  commit?: () => void;
  /** Each lets one object render afresh again. */
  readonly thaw: (() => void)[];
}

interface Hooks {
  lifecycle: Lifecycle;
  /** The constructs that have the validation which verifies a run. */
  readonly watched: WeakSet<IConstruct>;
  run?: Run;
  /** Stands for the current pass over the app. An older copy keeps its own cache in it. */
  memo?: Map<unknown, unknown>;
  lastWarnings?: string;
  /** The AWS CDK has asked for one of the app's charts. */
  servesAwsCdk?: boolean;
}

const HOOKS = new Slot<Hooks>('hooks');
const WRAPPED = new Slot<true>('wrapped');

/** This copy's own cache for each pass, as the values are of its private model. */
const cacheOf = memoized((_pass: object) => new Map<unknown, unknown>());

/**
 * Hooks into the app of `scope`, once, and into the objects that `scope` already holds. Later ones
 * are found at synth.
 */
export function hookInto(scope: IConstruct, lifecycle: Lifecycle): void {
  const app = scope.node.root;
  const hooks = HOOKS.get(app) ?? hookApp(app, lifecycle);
  if ((lifecycle.revision ?? 0) > (hooks.lifecycle.revision ?? 0)) hooks.lifecycle = lifecycle;
  objectsIn(scope);
}

function hookApp(app: IConstruct, lifecycle: Lifecycle): Hooks {
  const hooks = HOOKS.set(app, { lifecycle, watched: new WeakSet() });
  // `Testing.synth` and `chart.toJson` validate outside a run, and the app may have changed since
  // the last time.
  app.node.addValidation({
    validate: () => {
      if (hooks.run) return [];
      const verified = inOnePass(hooks, () => hooks.lifecycle.verify(app, renderAll(app)));
      warn(hooks, verified.warnings);
      hooks.servesAwsCdk ||= isInsideAddCdk8sChart();
      return [];
    },
  });
  wrapRun(app, hooks, 'synth');
  wrapRun(app, hooks, 'synthYaml');
  return hooks;
}

/** A scope and all that is under it, parents first. */
export function constructsIn(scope: IConstruct): readonly IConstruct[] {
  return oncePerPass(scope, scope, () => scope.node.findAll());
}

/** The objects under a scope, each hooked. */
export function objectsIn(scope: IConstruct): ApiObject[] {
  const objects = constructsIn(scope).filter(ApiObject.isApiObject) as ApiObject[];
  const hooks = HOOKS.get(scope.node.root);
  if (hooks) {
    for (const object of objects) wrapRender(object, hooks);
  }
  return objects;
}

export function renderAll(app: IConstruct): Manifests {
  return inOnePass(HOOKS.get(app)!, () => {
    const objects = objectsIn(app);
    return new Map(objects.map((object) => [object, object.toJson()]));
  });
}

function inOnePass<T>(hooks: Hooks, work: () => T): T {
  const outer = hooks.memo;
  hooks.memo = outer ?? new Map();
  try {
    return work();
  } finally {
    hooks.memo = outer;
  }
}

/** Computes a value once for each pass over the app, or every time outside of one. */
export function oncePerPass<T>(scope: IConstruct, key: unknown, compute: () => T): T {
  const pass = HOOKS.get(scope.node.root)?.memo;
  if (!pass) return compute();
  const cache = cacheOf(pass);
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as T;
}

function wrapRender(object: ApiObject, hooks: Hooks): void {
  if (WRAPPED.get(object)) return;
  WRAPPED.set(object, true);
  const render = object.toJson.bind(object);
  const steady = steadyAntiAffinity();
  const edited = (): Json => hooks.lifecycle.edit(object, steady(render()));
  object.toJson = () => {
    if (!hooks.servesAwsCdk || hooks.memo) return edited();
    // In a pass, the objects that this one only reads do not count as taken.
    const json = inOnePass(hooks, edited);
    if (isInsideAddCdk8sChart()) hooks.lifecycle.handOver?.(object, json);
    return json;
  };
}

function wrapRun(app: IConstruct, hooks: Hooks, method: 'synth' | 'synthYaml'): void {
  const target = app as unknown as Record<string, (() => unknown) | undefined>;
  const original = target[method]?.bind(app);
  if (!original) return;
  target[method] = () => {
    if (hooks.run) return original();
    objectsIn(app);
    const run: Run = { last: lastIn(app), writesFiles: method === 'synth', thaw: [] };
    verifyAfter(run.last, hooks);
    hooks.run = run;
    try {
      const result = original();
      run.commit?.();
      return result;
    } finally {
      hooks.run = undefined;
      for (const thaw of run.thaw) thaw();
    }
  };
}

function lastIn(scope: IConstruct): IConstruct {
  const child = scope.node.children.pop();
  return child ? lastIn(child) : scope;
}

/**
 * Verifies as the last validation of a run's first pass: after any validator that patches an
 * object, and before cdk8s writes a file. cdk8s validates again for each chart, and then gets the
 * JSON that was verified, so each object renders once.
 */
function verifyAfter(last: IConstruct, hooks: Hooks): void {
  if (hooks.watched.has(last)) return;
  hooks.watched.add(last);
  last.node.addValidation({
    validate: () => {
      const { run } = hooks;
      if (run?.last === last && !run.done) verifyRun(run, hooks);
      return [];
    },
  });
}

function verifyRun(run: Run, hooks: Hooks): void {
  run.done = true;
  const app = run.last.node.root;
  const verified = inOnePass(hooks, () => {
    const manifests = renderAll(app);
    for (const [object, json] of manifests) run.thaw.push(freeze(object, json));
    return hooks.lifecycle.verify(app, manifests);
  });
  if (run.writesFiles) run.commit = verified.stageFiles();
  hooks.lastWarnings = undefined;
  warn(hooks, verified.warnings);
}

/** Makes an object render as `json`, and returns the step that undoes that. */
function freeze(object: ApiObject, json: Json): () => void {
  const { toJson } = object;
  object.toJson = () => json;
  return () => {
    object.toJson = toJson;
  };
}

function warn(hooks: Hooks, warnings: string | undefined): void {
  if (warnings && warnings !== hooks.lastWarnings) process.stderr.write(`${warnings}\n`);
  hooks.lastWarnings = warnings;
}
