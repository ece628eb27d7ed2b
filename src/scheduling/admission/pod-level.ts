import { Container, Pod } from '../../model/pod';
import { Fault } from '../../model/problem';
import { formatQuantity } from '../../model/quantity';
import { isHugePages, requirementFaults, Resources, withDefaults } from '../../model/resources';
import { containerRequests, containerTotal } from '../requests';

/**
 * Fills in `spec.resources` as the API server does when it decodes a pod, which is before a
 * LimitRange applies, and again when it stores it. With container amounts finer than `1m`, the API
 * server may refuse its own default request, which we accept.
 */
export function withPodLevelDefaults(pod: Pod): Pod {
  const { podResources: given, containers } = pod;
  if (!given || given.requests.size + given.limits.size === 0) return pod;

  const containerLimits = containerTotal(containers, (container) => container.limits);
  const hugePages = only(containerLimits, (name) => isHugePages(name) && !given.requests.has(name));
  const limits = withDefaults(given.limits, hugePages);
  if (limits.size === 0) return pod;

  // Huge pages cannot be overcommitted, so their limit is the request whatever the containers ask.
  const asked = only(containerTotal(containers, containerRequests), canBeOvercommitted);
  const requests = withDefaults(withDefaults(given.requests, asked), limits);
  return { ...pod, podResources: { requests, limits } };
}

/** Why the API server would refuse `spec.resources`, once it has its defaults. */
export function* podLevelFaults({ podResources, containers, os }: Pod): Iterable<Fault> {
  if (!podResources) return;
  if (os === 'windows') {
    yield {
      message: 'a Windows pod cannot have pod-level resources',
      fix: 'move spec.resources to the containers',
    };
  }
  for (const { message, fix } of requirementFaults(podResources)) {
    yield { message: `at pod level, ${message}`, fix };
  }
  yield* lowRequestFaults(podResources.requests, containers);
  yield* lowLimitFaults(podResources.limits, containers);
}

function* lowRequestFaults(requests: Resources, containers: readonly Container[]): Iterable<Fault> {
  for (const [name, needed] of containerTotal(containers, containerRequests)) {
    const given = requests.get(name);
    if (given === undefined || given >= needed) continue;
    yield {
      message:
        `the pod-level ${name} (${formatQuantity(name, given)}) ` +
        `is below what its containers ask for (${formatQuantity(name, needed)})`,
      fix: `raise ${name} in spec.resources`,
    };
  }
}

function* lowLimitFaults(limits: Resources, containers: readonly Container[]): Iterable<Fault> {
  const mainContainers = containers.filter(({ role }) => role === 'main');
  for (const [name, limit] of limits) {
    const above = mainContainers.find((container) => (container.limits.get(name) ?? 0n) > limit);
    if (!above) continue;
    yield {
      message: `container ${above.name} has a ${name} limit above the pod's`,
      fix: `raise the ${name} limit in spec.resources`,
    };
  }
}

/** Among the resources that `spec.resources` may name. */
function canBeOvercommitted(name: string): boolean {
  return name === 'cpu' || name === 'memory';
}

function only(resources: Resources, keep: (name: string) => boolean): Resources {
  return new Map([...resources].filter(([name]) => keep(name)));
}
