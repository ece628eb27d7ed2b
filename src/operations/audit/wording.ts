import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { count, someOf } from '../../model/text';

/** `2 of 5 nodes (a and b)`, `all 2 nodes (a and b)` or `the node a`. */
export function whichNodes(nodes: readonly Host[], { hosts }: Pool): string {
  const names = someOf(nodes.map(({ name }) => name));
  if (hosts.length === 1) return `the node ${names}`;
  const share = nodes.length === hosts.length ? 'all' : `${nodes.length} of`;
  return `${share} ${count(hosts.length, 'node')} (${names})`;
}
