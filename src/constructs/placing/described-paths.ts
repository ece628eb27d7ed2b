/**
 * `addPodFields` makes a mapping that is missing. So a wrong path would get the pod's fields where
 * nothing reads them, and the check would call the pod placed.
 */
import { FieldPath, formatPath, isJson, Json, valueAt } from '../../model/json';
import { Fault } from '../../model/problem';
import { locate, OperatorSite } from '../../model/read/operators/sites';
import { chartValuesPath, toolBesideHelm } from '../../model/read/operators/unreached';
import { children, startsWith } from '../../model/read/path-pattern';
import { isTypo } from '../../model/spelling';
import { quote } from '../../model/text';

export function describedPathFault(site: OperatorSite): Fault | undefined {
  const { row, component, specPath } = site;
  const { object } = component;
  const isCount = (value: unknown): boolean => typeof value === 'number';
  const misspelt = (
    pattern: string | undefined,
    isLike: (value: unknown) => boolean,
  ): Fault | undefined =>
    pattern === undefined ? undefined : spellingFault(object, locate(site, pattern), isLike);
  return (
    spellingFault(object, specPath, isJson) ??
    valuesFault(object, specPath) ??
    misspelt(row.resources, isJson) ??
    misspelt(row.replicas, isCount)
  );
}

/** @param isLike whether a value is of the sort that the path leads to */
function spellingFault(
  object: Json,
  path: FieldPath,
  isLike: (value: unknown) => boolean,
): Fault | undefined {
  const depth = path.findIndex(
    (_, index) => valueAt(object, path.slice(0, index + 1)) === undefined,
  );
  if (depth < 0) return undefined;
  const missing = path.slice(0, depth + 1);
  const isLast = depth === path.length - 1;
  const meant = children(valueAt(object, path.slice(0, depth))).find(
    ([key, value]) =>
      isTypo(withoutDigits(key), withoutDigits(path[depth])) &&
      withoutDigits(key) !== withoutDigits(path[depth]) &&
      (isLast ? isLike(value) : typeof value === 'object'),
  );
  if (!meant) return undefined;
  return {
    message: `addPodFields(): there is no ${formatPath(missing)} (did you mean ${quote(meant[0])}?)`,
    fix: `correct the path, or if it is right, set ${formatPath(missing)} in the object`,
  };
}

/** `worker2` is no slip for `worker1`. */
function withoutDigits(key: string | number): string {
  return String(key).replace(/\d/g, '');
}

function valuesFault(object: Json, path: FieldPath): Fault | undefined {
  const values = chartValuesPath(object);
  if (!values) return undefined;
  // An Application may have several sources, each with values of its own.
  const ofSource = values.map((step, index) => (typeof step === 'number' ? path[index] : step));
  const tool = toolBesideHelm(object, ofSource);
  if (tool) {
    return {
      message: `addPodFields(): it has ${formatPath(tool)}, so it takes no Helm values`,
      fix: 'remove the call, and place the workloads where they are defined',
    };
  }
  if (startsWith(path, ofSource)) return undefined;
  return {
    message: `addPodFields(): ${formatPath(path)} is outside the values that its chart gets`,
    fix: `begin the path with ${values.join('.')}`,
  };
}
