import { Container, Pod } from '../model/pod';
import { ONE, roundUp } from '../model/quantity';
import {
  addResources,
  maxResources,
  NO_RESOURCES,
  Resources,
  withDefaults,
} from '../model/resources';

/** The most that the containers hold at one time, given each one's share. */
export function containerTotal(
  containers: readonly Container[],
  share: (container: Container) => Resources,
): Resources {
  let running = NO_RESOURCES;
  let peak = NO_RESOURCES;
  // Init containers come first, so for one of them `running` is just the sidecars before it.
  for (const container of containers) {
    if (container.role === 'init') {
      peak = maxResources(peak, addResources(running, share(container)));
    } else {
      running = addResources(running, share(container));
    }
  }
  return maxResources(running, peak);
}

/** A container's requests once a missing one has defaulted to its limit. */
export function containerRequests({ requests, limits }: Container): Resources {
  return withDefaults(requests, limits);
}

/**
 * What the scheduler reserves for a pod: cpu in thousandths, and all else rounded up to whole
 * units.
 */
export function podRequests(pod: Pod): Resources {
  const total = addResources(requestsBeforeOverhead(pod), pod.overhead);
  const fractional = [...total].filter(([name, amount]) => name !== 'cpu' && amount % ONE !== 0n);
  if (fractional.length === 0) return total;

  const rounded = new Map(total);
  for (const [name, amount] of fractional) rounded.set(name, roundUp(amount));
  return rounded;
}

/** The limits of a whole pod. Its overhead adds only to those that it has. */
export function podLimits({ containers, podResources, overhead }: Pod): Resources {
  const ofContainers = containerTotal(containers, ({ limits }) => limits);
  const own = withDefaults(podResources?.limits ?? NO_RESOURCES, ofContainers);
  return addResources(own, new Map([...overhead].filter(([name]) => own.get(name))));
}

/** A pod-level request comes first, then the containers' total, and last a pod-level limit. */
function requestsBeforeOverhead({ containers, podResources }: Pod): Resources {
  const ofContainers = containerTotal(containers, containerRequests);
  if (!podResources) return ofContainers;
  const requested = withDefaults(podResources.requests, ofContainers);
  return withDefaults(requested, podResources.limits);
}
