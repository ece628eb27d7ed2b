/** Nodes that a pool might add, though it has none like them and nothing says that it will. */
import { unique } from './collections';
import { Host, isOpenLabel } from './host';
import { Guess, Pool } from './pool';
import { NO_RESOURCES } from './resources';
import { listedValues, Selector } from './selector';
import { lastingTaints, sharedLabels, unnamed } from './shapes';
import { KARPENTER_POOL_LABEL, LABEL } from './well-known';

/** Without their NodePool, all that we know of Karpenter's next node is its pool's own labels. */
export function karpenterGuess(nodes: readonly Host[]): Guess {
  const isPools = (key: string): boolean =>
    key === KARPENTER_POOL_LABEL || (!isOpenLabel(key) && key !== LABEL.arch);
  const host = unnamed({
    name: '',
    labels: new Map([...sharedLabels(nodes)].filter(([key]) => isPools(key))),
    taints: lastingTaints(nodes[0]),
    unschedulable: false,
    allocatable: NO_RESOURCES,
    open: { requirements: [{ key: LABEL.arch, operator: 'Exists' }], anyResource: true },
  });
  return { about: 'node-pool', host };
}

/**
 * What the nodes of a declared pool do not rule out.
 * @param shapes those like its nodes
 */
export function guessesBeyond(shapes: readonly Host[], declaration: Pool): Guess[] {
  return [...otherZones(shapes, declaration), ...otherMachines(shapes, declaration)];
}

function otherZones(shapes: readonly Host[], { shapes: [declared] }: Pool): Guess[] {
  const listsZones =
    declared.labels.has(LABEL.zone) || listedOn(declared, LABEL.zone) !== undefined;
  if (listsZones) return [];
  return shapes.flatMap((shape) => {
    const keys = [...shape.labels.keys()].filter((key) => key.endsWith('/zone'));
    const requirements: Selector = keys.flatMap((key) => [
      { key, operator: 'Exists' },
      { key, operator: 'NotIn', values: valuesOf(key, shapes) },
    ]);
    const labels = new Map([...shape.labels].filter(([key]) => !keys.includes(key)));
    const host = unnamed({ ...shape, labels, open: { requirements, anyResource: false } });
    return keys.length > 0 ? { about: 'zone', host } : [];
  });
}

function otherMachines(shapes: readonly Host[], { shapes: [declared] }: Pool): Guess[] {
  const seen = valuesOf(LABEL.instanceType, shapes);
  const unseen = listedOn(declared, LABEL.instanceType)?.filter((type) => !seen.includes(type));
  return seen.length > 0 && unseen?.length ? [{ about: 'machine', host: unnamed(declared) }] : [];
}

function listedOn({ open }: Host, key: string): string[] | undefined {
  return open && listedValues(open.requirements, key);
}

function valuesOf(key: string, hosts: readonly Host[]): string[] {
  return unique(hosts.flatMap(({ labels }) => labels.get(key) ?? []));
}
