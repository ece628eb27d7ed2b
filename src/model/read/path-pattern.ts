/** Paths as users write them: keys joined by dots, with `*` for every key or index. */
import { FieldPath, isJson, valueAt } from '../json';

export function splitPath(pattern: string): string[] {
  return pattern.split(/[.[\]]/).filter(Boolean);
}

/** The dotted path that finds this field and its siblings in a list. */
export function pathPattern(path: FieldPath): string {
  return path.map((step) => (typeof step === 'number' ? '*' : step)).join('.');
}

export function matchesPath(pattern: string, path: FieldPath): boolean {
  const steps = splitPath(pattern);
  if (steps.length !== path.length) return false;
  return steps.every((step, index) => step === '*' || step === String(path[index]));
}

export function isSamePath(a: FieldPath, b: FieldPath): boolean {
  return a.length === b.length && startsWith(a, b);
}

export function startsWith(path: FieldPath, start: FieldPath): boolean {
  return start.every((step, index) => step === path[index]);
}

export function children(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isJson(value) ? Object.entries(value) : [];
}

/** The paths that a pattern's steps stand for. The value may lack the last key of one. */
export function expand(value: unknown, steps: readonly string[]): FieldPath[] {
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

/** The one path that a pattern stands for when each `*` takes the next of `keys`. */
export function bind(root: unknown, pattern: string, keys: FieldPath): FieldPath {
  const unused = [...keys];
  const path: (string | number)[] = [];
  for (const step of splitPath(pattern)) {
    const isIndex = /^\d+$/.test(step) && Array.isArray(valueAt(root, path));
    if (step === '*') path.push(unused.shift()!);
    else path.push(isIndex ? Number(step) : step);
  }
  return path;
}
