import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { fingerprint, Json } from '../../model/json';
import { REQUIRED } from '../../model/read/affinity';
import { Slot } from '../records';

// The only file that hooks into cdk8s. cdk8s has no aspects, and applies patches and resolvers
// before the generated serializers, which drop what they do not know. So we wrap `toJson` on each
// object, and `synth` on the app.

/** Every object of an app, rendered. */
export type Manifests = ReadonlyMap<ApiObject, Json>;

export interface Verified {
  /** For standard error. */
  readonly warnings?: string;
  /** Readies the files that go beside the manifests, and returns the step that writes them. */
  stageFiles(): () => void;
}

export interface Lifecycle {
  /** Returns the object's final form, leaving `json` unchanged. */
  edit(object: ApiObject, json: Json): Json;
  /** Throws to fail the synth. */
  verify(app: IConstruct, manifests: Manifests): Verified;
}

interface Run {
  readonly last: IConstruct;
  readonly writesFiles: boolean;
  done?: boolean;
  commit?: () => void;
  readonly thaw: (() => void)[];
}

interface Hooks {
  readonly lifecycle: Lifecycle;
  readonly watched: WeakSet<IConstruct>;
  run?: Run;
  /** What renders of the same pass may share. */
  memo?: Map<unknown, unknown>;
  lastWarnings?: string;
}

const HOOKS = new Slot<Hooks>('hooks');
const WRAPPED = new Slot<true>('wrapped');

/**
 * Hooks into the app of `scope`, once, and into the objects that `scope` already holds. Later ones
 * are found at synth.
 */
export function hookInto(scope: IConstruct, lifecycle: Lifecycle): void {
  const app = scope.node.root;
  if (!HOOKS.get(app)) {
    const hooks = HOOKS.set(app, { lifecycle, watched: new WeakSet() });
    // `Testing.synth` and `chart.toJson` validate outside a run, and the app may have changed since
    // the last time.
    app.node.addValidation({
      validate: () => {
        if (!hooks.run) warn(hooks, lifecycle.verify(app, renderAll(app)).warnings);
        return [];
      },
    });
    wrapRun(app, hooks, 'synth');
    wrapRun(app, hooks, 'synthYaml');
  }
  objectsIn(scope);
}

/** A scope and all that is under it, parents first. */
export function constructsIn(scope: IConstruct): readonly IConstruct[] {
  return oncePerPass(scope, scope, () => scope.node.findAll());
}

/** The objects under a scope, each hooked. */
export function objectsIn(scope: IConstruct): ApiObject[] {
  const objects = constructsIn(scope).filter(ApiObject.isApiObject) as ApiObject[];
  const hooks = HOOKS.get(scope.node.root);
  if (hooks) objects.forEach((object) => wrapRender(object, hooks.lifecycle));
  return objects;
}

export function renderAll(app: IConstruct): Manifests {
  const manifests = new Map<ApiObject, Json>();
  inOnePass(HOOKS.get(app)!, () =>
    objectsIn(app).forEach((object) => manifests.set(object, object.toJson())),
  );
  return manifests;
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
  const memo = HOOKS.get(scope.node.root)?.memo;
  if (memo?.has(key)) return memo.get(key) as T;
  const value = compute();
  memo?.set(key, value);
  return value;
}

function wrapRender(object: ApiObject, lifecycle: Lifecycle): void {
  if (WRAPPED.get(object)) return;
  WRAPPED.set(object, true);
  const render = object.toJson.bind(object);
  const steady = steadyAntiAffinity();
  object.toJson = () => lifecycle.edit(object, steady(render()));
}

/**
 * With `spread: true`, cdk8s-plus repeats its anti-affinity terms on every render. This keeps each
 * as often as it first came.
 */
function steadyAntiAffinity(): (json: Json) => Json {
  let first: string[] | undefined;
  return (json) => {
    const terms: unknown = (json?.spec?.jobTemplate ?? json)?.spec?.template?.spec?.affinity
      ?.podAntiAffinity?.[REQUIRED];
    if (!Array.isArray(terms)) return json;
    const prints = terms.map(fingerprint);
    const allowed = (first ??= prints);
    const times = (list: readonly string[], print: string): number =>
      list.filter((other) => other === print).length;
    const kept = terms.filter(
      (_, i) => times(prints.slice(0, i), prints[i]) < Math.max(times(allowed, prints[i]), 1),
    );
    terms.splice(0, terms.length, ...kept);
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
      run.thaw.forEach((thaw) => thaw());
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
      if (run?.last !== last || run.done) return [];
      run.done = true;
      const verified = inOnePass(hooks, () => {
        const manifests = renderAll(last.node.root);
        manifests.forEach((json, object) => {
          const { toJson } = object;
          object.toJson = () => json;
          run.thaw.push(() => (object.toJson = toJson));
        });
        return hooks.lifecycle.verify(last.node.root, manifests);
      });
      if (run.writesFiles) run.commit = verified.stageFiles();
      hooks.lastWarnings = undefined;
      warn(hooks, verified.warnings);
      return [];
    },
  });
}

function warn(hooks: Hooks, warnings: string | undefined): void {
  if (warnings && warnings !== hooks.lastWarnings) process.stderr.write(`${warnings}\n`);
  hooks.lastWarnings = warnings;
}
