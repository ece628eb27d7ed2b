/** Which pool each real node belongs to. */
import { compareNames, compareText, getOrCreate, groupBy, minBy, unique } from './collections';
import { guessesBeyond, karpenterGuess } from './guesses';
import { Host, isOpenLabel, Node } from './host';
import { isKarpenterPool, Pool } from './pool';
import { lastingTaints, shapesLike } from './shapes';
import { formatTaint, Taint } from './taint';
import { KARPENTER_POOL_LABEL } from './well-known';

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
type Group = readonly Host[];

/**
 * Groups nodes by the declared pool that selects them, else by their platform's pool label, else by
 * their lasting taints and roles.
 */
export function groupNodes(nodes: Iterable<Node>, declaredPools: readonly Pool[]): Pool[] {
  const all = [...nodes].sort((a, b) => compareText(a.name, b.name));
  const byDeclaration = groupBy(all, (node) => declarationOf(node, declaredPools));
  const declared = declaredPools
    .filter((pool) => byDeclaration.has(pool))
    .map((pool) => withNodes(pool, byDeclaration.get(pool)!));

  const others = [...groupBy(byDeclaration.get(undefined) ?? [], groupKey)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, group]) => group);
  const everyGroup = [...declared.map(({ hosts }) => hosts), ...others];
  const countCarriers = labelCounter(all);
  const takenNames = new Set(declaredPools.map(({ name }) => name));
  const undeclared = others.map((group) => {
    const name = claimName(nameFor(group, everyGroup), takenNames);
    return undeclaredPool(name, group, countCarriers);
  });
  return [...declared, ...undeclared.sort((a, b) => compareNames(a.name, b.name))];
}

/**
 * Adds where nodes may yet appear: a declared pool that has none, and a Karpenter pool, whose next
 * node need not be like its others.
 */
export function withFutureNodes(
  nodePools: readonly Pool[],
  declaredPools: readonly Pool[],
): Pool[] {
  const byDeclaration = new Map(nodePools.map((group) => [group.declared, group]));
  const declared = declaredPools.map((pool) => {
    const group = byDeclaration.get(pool.declared);
    if (!group) return pool;
    return isKarpenterPool(pool) ? { ...group, hosts: [...group.hosts, ...pool.hosts] } : group;
  });
  return [...declared, ...nodePools.filter((group) => !group.declared)];
}

function withNodes(pool: Pool, nodes: Group): Pool {
  if (isKarpenterPool(pool)) return { ...pool, hosts: nodes };
  const shapes = shapesLike(nodes, pool);
  return { ...pool, hosts: nodes, shapes, guesses: guessesBeyond(shapes, pool) };
}

function declarationOf(node: Node, pools: readonly Pool[]): Pool | undefined {
  const listing = pools.find(({ declared }) => declared?.nodeNames?.includes(node.name));
  if (listing) return listing;
  const label = poolLabel(node);
  const isNamed = ({ name, declared }: Pool): boolean =>
    label !== undefined && label[1] === (declared?.labels[label[0]] ?? name);
  const selecting = pools.filter(({ selector }) => selector && hasLabels(node, selector));
  // A node that has lost its pool's label still belongs to the pool that its platform names.
  return narrowest(selecting.filter(isNamed)) ?? narrowest(selecting) ?? pools.find(isNamed);
}

function narrowest(pools: readonly Pool[]): Pool | undefined {
  return minBy(pools, ({ selector }) => -Object.keys(selector!).length);
}

function hasLabels({ labels }: Host, wanted: Readonly<Record<string, string>>): boolean {
  return Object.entries(wanted).every(([key, value]) => labels.get(key) === value);
}

function groupKey(node: Node): string {
  const label = poolLabel(node);
  return label ? label.join('=') : `${roles(node)} ${lastingTaints(node).map(formatTaint).sort()}`;
}

/** Tells how many of the nodes have a label. */
function labelCounter(nodes: readonly Node[]): (label: Label) => number {
  const byKey = new Map<string, Map<string | undefined, Node[]>>();
  return ([key, value]) => {
    const byValue = getOrCreate(byKey, key, () => groupBy(nodes, ({ labels }) => labels.get(key)));
    return byValue.get(value)?.length ?? 0;
  };
}

function undeclaredPool(
  name: string,
  hosts: readonly Node[],
  countCarriers: (label: Label) => number,
): Pool {
  const [first] = hosts;
  const platformLabel = poolLabel(first);
  const selectsJustThese = ([key, value]: Label): boolean =>
    countCarriers([key, value]) === hosts.length &&
    hosts.every(({ labels }) => labels.get(key) === value);
  const selector = (platformLabel ? [platformLabel] : purposeLabels(first)).find(selectsJustThese);
  const isKarpenters = platformLabel?.[0].startsWith('karpenter.sh/');
  return {
    name,
    path: `NodePool/${name}`,
    source: first.source,
    hosts,
    shapes: [],
    guesses: isKarpenters ? [karpenterGuess(hosts)] : [],
    selector: selector && Object.fromEntries([selector]),
    maxNodes: isKarpenters ? undefined : hosts.length,
  };
}

/** A node's roles, and the labels that go with its taints. */
function purposeLabels(node: Host): Label[] {
  const taintKeys = lastingTaints(node).map(({ key }) => key);
  return [...node.labels].filter(([key]) => key.startsWith(ROLE_PREFIX) || taintKeys.includes(key));
}

function nameFor(group: Group, everyGroup: readonly Group[]): string {
  const [first] = group;
  const words = unique([...roles(first), ...lastingTaints(first).map(taintWord).sort()]);
  return poolLabel(first)?.[1] || words.join('-') || distinctValue(group, everyGroup) || 'default';
}

function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}-${suffix}`;
  taken.add(name);
  return name;
}

/** The value of a label that people chose, and that sets this group apart from the others. */
function distinctValue(group: Group, everyGroup: readonly Group[]): string | undefined {
  const [first] = group;
  const others = everyGroup.filter((other) => other !== group).flat();
  const isChosen = ([key, value]: Label): boolean =>
    !isOpenLabel(key) &&
    !key.startsWith('kubernetes.io/') &&
    !SAYS_NOTHING.test(value) &&
    value !== first.name;
  const setsApart = ([key, value]: Label): boolean =>
    everyGroup.every((each) => hasOneValue(each, key)) &&
    others.every(({ labels }) => labels.get(key) !== value) &&
    others.some(({ labels }) => labels.has(key) || NAMES_A_POOL.test(key));
  const rank = ([key]: Label): number => {
    if (others.some((other) => goesWithTaint(other, key))) return 0;
    return NAMES_A_POOL.test(key) ? 1 : 2;
  };
  const labels = [...first.labels].sort(([a], [b]) => compareText(a, b));
  return minBy(labels.filter(isChosen).filter(setsApart), rank)?.[1];
}

function hasOneValue(group: Group, key: string): boolean {
  return group.every(({ labels }) => labels.get(key) === group[0].labels.get(key));
}

function goesWithTaint({ labels, taints }: Host, key: string): boolean {
  return taints.some((taint) => taintWord(taint) === labels.get(key));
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
