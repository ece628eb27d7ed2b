/** The scheduler's rules for the apps of `random-apps`, written again with nothing of the engine. */
import { HOSTNAME, labelsOf } from '../support/random-apps';

const RESOURCES = ['cpu', 'memory', 'gpus'];

const domainOf = (node, key) => (key === HOSTNAME ? node.name : node.zone);
const isSelected = (selector, workload) =>
  Object.entries(selector).every(([key, value]) => labelsOf(workload)[key] === value);
const wants = (workload, node) =>
  (workload.pool ?? node.pool.name) === node.pool.name &&
  (workload.zone ?? node.zone) === node.zone;

/** @param pods those that are bound, each as `{ workload, node }` */
export function canBind(app, nodes, pods, workload, node) {
  const here = [
    ...app.agents.filter((agent) => wants(agent, node)),
    ...pods.filter((pod) => pod.node === node).map((pod) => pod.workload),
  ];
  const total = (resource) =>
    [...here, workload].reduce((sum, { requests }) => sum + (requests[resource] ?? 0), 0);
  return (
    wants(workload, node) &&
    (workload.tolerates || !node.pool.tainted) &&
    here.length < node.pool.size.pods &&
    RESOURCES.every((resource) => total(resource) <= node.pool.size[resource]) &&
    !(workload.port && here.some(({ port }) => port === workload.port)) &&
    !pods.some((pod) => repels({ workload, node }, pod) || repels(pod, { workload, node })) &&
    meetsSpread(nodes, pods, workload, node) &&
    meetsAffinity(pods, workload, node)
  );
}

function repels({ workload: { apart }, node }, other) {
  return (
    apart &&
    isSelected(apart.from, other.workload) &&
    domainOf(node, apart.key) === domainOf(other.node, apart.key)
  );
}

function meetsSpread(nodes, pods, workload, node) {
  if (!workload.spread) return true;
  const { key, over, minDomains = 1 } = workload.spread;
  const counted = nodes.filter((each) => wants(workload, each));
  const peers = pods.filter((pod) => counted.includes(pod.node) && isSelected(over, pod.workload));
  const peersIn = (domain) => peers.filter((pod) => domainOf(pod.node, key) === domain).length;
  const domains = [...new Set(counted.map((each) => domainOf(each, key)))];
  const fewest = domains.length < minDomains ? 0 : Math.min(...domains.map(peersIn));
  return peersIn(domainOf(node, key)) + 1 - fewest <= 1;
}

function meetsAffinity(pods, workload, node) {
  if (!workload.near) return true;
  const { key, to } = workload.near;
  const partners = pods.filter((pod) => isSelected(to, pod.workload));
  if (partners.length === 0) return isSelected(to, workload);
  return partners.some((pod) => domainOf(pod.node, key) === domainOf(node, key));
}

/** The most pods that can run at once: in any order, on any nodes, which may join at any time. */
export function mostPlaced(app) {
  const wanted = app.workloads.reduce((sum, { replicas }) => sum + replicas, 0);
  const seen = new Set();
  let most = 0;
  const visit = (nodes, pods) => {
    most = Math.max(most, pods.length);
    const podsOn = (node) =>
      pods.filter((pod) => pod.node === node).map((pod) => pod.workload.name);
    const state = nodes
      .map((node) => `${node.pool.name} ${node.zone} ${podsOn(node).sort()}`)
      .sort()
      .join('|');
    if (most === wanted || seen.has(state)) return;
    seen.add(state);

    const growing = app.pools.filter(
      (pool) => nodes.filter((node) => node.pool === pool).length < pool.maxNodes,
    );
    const next = growing.flatMap((pool) =>
      pool.zones.map((zone) => ({ name: `n${nodes.length}`, pool, zone })),
    );
    for (const workload of app.workloads) {
      if (pods.filter((pod) => pod.workload === workload).length === workload.replicas) continue;
      for (const node of [...nodes, ...next]) {
        const present = nodes.includes(node) ? nodes : [...nodes, node];
        if (canBind(app, present, pods, workload, node)) {
          visit(present, [...pods, { workload, node }]);
        }
      }
    }
  };
  visit([], []);
  return { most, wanted };
}
