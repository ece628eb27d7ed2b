import { append, compareText, groupBy, minBy, unique } from './collections';
import { Host, isOpenLabel, Node } from './host';
import { Pool } from './pool';
import { formatTaint, Taint } from './taint';
import { KARPENTER_POOL_LABEL, isTransientTaint, looksLikeStartupTaint } from './well-known';

/** The labels by which platforms name a node's pool. Of several on one node, the first counts. */
export const POOL_LABELS: readonly string[] = [
  KARPENTER_POOL_LABEL,
  'karpenter.sh/provisioner-name',
  'eks.amazonaws.com/nodegroup',
  'alpha.eksctl.io/nodegroup-name',
  'cloud.google.com/gke-nodepool',
  'kubernetes.azure.com/agentpool',
  'agentpool',
  'alibabacloud.com/nodepool-id',
  'doks.digitalocean.com/node-pool',
  'kops.k8s.io/instancegroup',
];

const ROLE_PREFIX = 'node-role.kubernetes.io/';
const SAYS_NOTHING = /^(true|false|yes|no|present|only|\d*)$/i;
const NAMES_A_POOL = /(pool|group|role|dedicated)[^/]*$/i;

type Label = readonly [key: string, value: string];

/** The taints that say what a host is for, and not what state it is in. */
export function lastingTaints(host: Host, startupTaints: readonly Taint[] = []): Taint[] {
  const isStartup = (taint: Taint): boolean =>
    looksLikeStartupTaint(taint) ||
    startupTaints.some(({ key, effect }) => key === taint.key && effect === taint.effect);
  return host.taints.filter((taint) => !isTransientTaint(taint) && !isStartup(taint));
}

/**
 * Groups nodes by the declared pool that selects them, else by their platform's pool label, else by
 * their lasting taints and roles.
 */
export function groupNodes(nodes: Iterable<Node>, declaredPools: readonly Pool[]): Pool[] {
  const all = [...nodes].sort((a, b) => compareText(a.name, b.name));
  const declaredOf = groupBy(all, (node) => declarationOf(node, declaredPools));
  const pools = declaredPools
    .filter((pool) => declaredOf.has(pool))
    .map((pool): Pool => ({ ...pool, hosts: declaredOf.get(pool)! }));

  const taken = new Set(declaredPools.map(({ name }) => name));
  const groups = new Map<string, Node[]>();
  for (const node of declaredOf.get(undefined) ?? []) {
    append(
      groups,
      poolLabel(node)?.join('=') ?? `${roles(node)} ${lastingTaints(node).map(formatTaint).sort()}`,
      node,
    );
  }
  const everyGroup = [...pools.map(({ hosts }) => hosts), ...groups.values()];
  const carriers = labelCounter(all);
  const undeclared = [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, hosts]) => undeclaredPool(hosts, carriers, everyGroup, taken));
  return [...pools, ...undeclared.sort((a, b) => compareText(a.name, b.name))];
}

/**
 * Adds where nodes may yet appear: a declared pool that has none, and a Karpenter pool, whose next
 * node need not be like its others.
 */
export function withFutureNodes(
  nodePools: readonly Pool[],
  declaredPools: readonly Pool[],
): Pool[] {
  const declared = declaredPools.map((pool) => {
    const nodes = nodePools.find((group) => group.declared === pool.declared)?.hosts ?? [];
    const grows = nodes.length === 0 || pool.hosts[0].labels.has(KARPENTER_POOL_LABEL);
    return { ...pool, hosts: grows ? [...nodes, ...pool.hosts] : nodes };
  });
  return [...declared, ...nodePools.filter((group) => !group.declared)];
}

// A node that has lost its pool's label still belongs to the pool that its platform names.
function declarationOf(node: Node, pools: readonly Pool[]): Pool | undefined {
  const selected = pools.filter(
    ({ selector }) =>
      selector && Object.entries(selector).every(([key, value]) => node.labels.get(key) === value),
  );
  const platformName = poolLabel(node)?.[1];
  const named = (pool: Pool): boolean => pool.name === platformName;
  return (
    pools.find((pool) => pool.declared?.nodeNames?.includes(node.name)) ??
    selected.find(named) ??
    minBy(selected, (pool) => -Object.keys(pool.selector!).length) ??
    pools.find(named)
  );
}

/** Tells how many of the nodes have a label. */
function labelCounter(nodes: readonly Node[]): (label: Label) => number {
  const byKey = new Map<string, Map<string | undefined, Node[]>>();
  return ([key, value]) => {
    if (!byKey.has(key)) {
      byKey.set(
        key,
        groupBy(nodes, ({ labels }) => labels.get(key)),
      );
    }
    return byKey.get(key)!.get(value)?.length ?? 0;
  };
}

function undeclaredPool(
  hosts: readonly Node[],
  carriers: (label: Label) => number,
  groups: readonly (readonly Host[])[],
  taken: Set<string>,
): Pool {
  const [first] = hosts;
  const label = poolLabel(first);
  const taints = lastingTaints(first);
  const base =
    label?.[1] ??
    (unique([...roles(first), ...taints.map(taintWord).sort()]).join('-') ||
      tellingValue(hosts, groups) ||
      'default');
  let name = base;
  for (let n = 2; taken.has(name); n++) name = `${base}-${n}`;
  taken.add(name);

  const candidates = label
    ? [label]
    : [...first.labels].filter(
        ([key]) => key.startsWith(ROLE_PREFIX) || taints.some((t) => t.key === key),
      );
  const own = candidates.find(
    ([key, value]) =>
      hosts.every(({ labels }) => labels.get(key) === value) &&
      carriers([key, value]) === hosts.length,
  );
  return {
    name,
    path: `NodePool/${name}`,
    source: first.source,
    hosts,
    selector: own && Object.fromEntries([own]),
    maxNodes: label?.[0].startsWith('karpenter.sh/') ? undefined : hosts.length,
  };
}

/**
 * The value of a label that people chose, that is even within each group, and that sets this group
 * apart from the others.
 */
function tellingValue(
  hosts: readonly Host[],
  groups: readonly (readonly Host[])[],
): string | undefined {
  const others = groups.filter((group) => group !== hosts).flat();
  const telling = [...hosts[0].labels]
    .sort(([a], [b]) => compareText(a, b))
    .filter(
      ([key, value]) =>
        !isOpenLabel(key) &&
        !key.startsWith('kubernetes.io/') &&
        !SAYS_NOTHING.test(value) &&
        value !== hosts[0].name &&
        groups.every((group) =>
          group.every(({ labels }) => labels.get(key) === group[0].labels.get(key)),
        ) &&
        others.every(({ labels }) => labels.get(key) !== value) &&
        others.some(({ labels }) => labels.has(key) || NAMES_A_POOL.test(key)),
    );
  const namesOthers = (key: string): boolean =>
    others.some(({ labels, taints }) =>
      taints.some((taint) => taintWord(taint) === labels.get(key)),
    );
  return minBy(telling, ([key]) => (namesOthers(key) ? 0 : NAMES_A_POOL.test(key) ? 1 : 2))?.[1];
}

function poolLabel({ labels }: Host): Label | undefined {
  const key = POOL_LABELS.find((candidate) => labels.get(candidate));
  return key === undefined ? undefined : [key, labels.get(key)!];
}

function roles({ labels }: Host): string[] {
  return [...labels.keys()]
    .filter((key) => key.startsWith(ROLE_PREFIX))
    .map((key) => key.slice(ROLE_PREFIX.length))
    .sort();
}

// `dedicated=billing` is known as billing, and `nvidia.com/gpu=present` as gpu.
function taintWord({ key, value }: Taint): string {
  return value && !SAYS_NOTHING.test(value) ? value : key.slice(key.indexOf('/') + 1);
}
