import { groupBy } from '../model/collections';
import { Pool } from '../model/pool';
import { formatResource } from '../model/resources';
import { formatSelector, selectorOf } from '../model/selector';
import { formatTaint, Taint, taintSlot } from '../model/taint';
import { count, list, MOST_NAMED, someOf } from '../model/text';
import { Toleration, tolerationOf, tolerationYaml } from '../model/toleration';
import { objectId, Workload } from '../model/workload';

export function listTaints(taints: readonly Taint[]): string {
  return someOf(taints.map(formatTaint));
}

/** `add the toleration {key: ...}`. */
export function addTolerations(taints: readonly Taint[]): string {
  const bySlot = groupBy(taints, taintSlot);
  const tolerations = [...bySlot.values()].flatMap(tolerationsOf).map(tolerationYaml);
  return `add the toleration${tolerations.length === 1 ? '' : 's'} ${list(tolerations)}`;
}

/** A key with many values, such as one for each node, is tolerated whatever its value. */
function tolerationsOf(ofOneKey: readonly Taint[]): Toleration[] {
  if (ofOneKey.length <= MOST_NAMED) return ofOneKey.map(tolerationOf);
  const [{ key, effect }] = ofOneKey;
  return [{ key, operator: 'Exists', effect }];
}

/** Advice for manifests, after the call that does the same where both are declared in code. */
export function withCall(workload: Workload, pool: Pool, call: string, byHand: string): string {
  return areInCode(workload, pool) ? `call ${call} on ${pool.path}, or ${byHand}` : byHand;
}

/** Whether one of a pool's methods could be given the workload. */
export function areInCode(workload: Workload, pool: Pool): boolean {
  return pool.declared !== undefined && isInCode(workload);
}

export function selectPool(pool: Pool): string {
  return pool.selector
    ? `select ${formatSelector(selectorOf(Object.entries(pool.selector)))}`
    : `select a label of the nodes of ${pool.name}`;
}

/** Whether a construct made it, so that advice may name props. */
export function isInCode({ path, kind, namespace, name }: Workload): boolean {
  return !path.startsWith(objectId(kind, namespace, name));
}

/** `its limit of 100 cpu`, or with no resource `its limit of 6 nodes`. */
export function limitOf(pool: Pool, resource?: string): string {
  if (resource) {
    return `its limit of ${formatResource(resource, pool.limits!.total.get(resource)!)}`;
  }
  const nodes = count(pool.declared?.maxNodes ?? pool.maxNodes!, 'node');
  return pool.isStatic ? `its fixed size of ${nodes}` : `its limit of ${nodes}`;
}
