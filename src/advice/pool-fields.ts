/** Advice names a pool's setting as its author wrote it: as a prop, or as a field of a manifest. */
import { Pool } from '../model/pool';

/** For each kind of manifest that declares a pool, its fields for the props that advice names. */
const FIELDS_BY_KIND: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  NodePool: { maxNodes: 'limits.nodes' },
  NodeGroup: { maxNodes: 'maxSize', maxPods: 'maxPodsPerNode', diskSize: 'volumeSize' },
};

/** Whether a construct declared a pool, in this app or in the one that wrote `pools.json`. */
export function hasProps(pool: Pool): boolean {
  return pool.declared !== undefined && manifestKindOf(pool) === undefined;
}

export function fieldFor(prop: string, pool: Pool): string {
  const kind = manifestKindOf(pool);
  return (kind && FIELDS_BY_KIND[kind][prop]) ?? prop;
}

function manifestKindOf({ path, name }: Pool): string | undefined {
  return Object.keys(FIELDS_BY_KIND).find((kind) => path === `${kind}/${name}`);
}
