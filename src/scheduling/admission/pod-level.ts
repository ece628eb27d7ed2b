import { Pod } from '../../model/pod';
import { Fault } from '../../model/problem';
import { formatQuantity } from '../../model/quantity';
import { isHugePages, requirementFaults, Resources, withDefaults } from '../../model/resources';
import { containerRequests, containerTotal } from '../requests';

/**
 * Fills in `spec.resources` as the API server does when it decodes a pod, which is before a
 * LimitRange applies, and again when it stores it.
 */
export function withPodLevelDefaults(pod: Pod): Pod {
  const { podResources, containers } = pod;
  if (!podResources || podResources.requests.size + podResources.limits.size === 0) return pod;
  const containerLimits = containerTotal(containers, (container) => container.limits);
  const limits = withDefaults(
    podResources.limits,
    only(containerLimits, (name) => isHugePages(name) && !podResources.requests.has(name)),
  );
  if (limits.size === 0) return pod;
  // Huge pages cannot be overcommitted, so their limit is the request whatever the containers ask.
  const asked = only(
    containerTotal(containers, containerRequests),
    (name) => name === 'cpu' || name === 'memory',
  );
  return {
    ...pod,
    podResources: {
      requests: withDefaults(withDefaults(podResources.requests, asked), limits),
      limits,
    },
  };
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
  for (const [name, needed] of containerTotal(containers, containerRequests)) {
    const given = podResources.requests.get(name);
    if (given !== undefined && given < needed) {
      yield {
        message: `the pod-level ${name} (${formatQuantity(name, given)}) is below what its containers ask for (${formatQuantity(name, needed)})`,
        fix: `raise ${name} in spec.resources`,
      };
    }
  }
  for (const [name, limit] of podResources.limits) {
    const above = containers.find(
      (container) => container.role === 'main' && (container.limits.get(name) ?? 0n) > limit,
    );
    if (above) {
      yield {
        message: `container ${above.name} has a ${name} limit above the pod's`,
        fix: `raise the ${name} limit in spec.resources`,
      };
    }
  }
}

function only(resources: Resources, keep: (name: string) => boolean): Resources {
  return new Map([...resources].filter(([name]) => keep(name)));
}
