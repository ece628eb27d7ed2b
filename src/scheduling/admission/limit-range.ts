import { Container, Pod } from '../../model/pod';
import { Limits } from '../../model/policies';
import { Fault } from '../../model/problem';
import { formatQuantity, ONE } from '../../model/quantity';
import {
  NO_RESOURCES,
  requirementFaults,
  Requirements,
  Resources,
  withDefaults,
} from '../../model/resources';
import { containerRequests, containerTotal } from '../requests';

/** Gives containers the default requests and limits of their namespace. */
export function withLimitDefaults(pod: Pod, ranges: readonly Limits[]): Pod {
  const containerRanges = ranges.filter((range) => range.type === 'Container');
  const containers = pod.containers.map((each) => withContainerDefaults(each, containerRanges));
  return { ...pod, containers };
}

function withContainerDefaults(container: Container, ranges: readonly Limits[]): Container {
  // A container's own limit becomes its request before any default does.
  let requests = containerRequests(container);
  let limits = container.limits;
  for (const range of ranges) {
    requests = withDefaults(requests, range.defaultRequests);
    limits = withDefaults(limits, range.defaultLimits);
  }
  return { ...container, requests, limits };
}

/** Why a namespace's LimitRanges would refuse a pod that has their defaults. */
export function* limitFaults(pod: Pod, ranges: readonly Limits[]): Iterable<Fault> {
  for (const container of pod.containers) {
    for (const { message, fix } of requirementFaults(container)) {
      yield { message: `with the defaults of the namespace's LimitRange, ${message}`, fix };
    }
  }
  for (const range of ranges) {
    if (range.type === 'Container') {
      for (const container of pod.containers) {
        yield* boundFaults(`container ${container.name}`, container, range);
      }
    } else if (range.type === 'Pod') {
      const totals = { requests: podTotal(pod, 'requests'), limits: podTotal(pod, 'limits') };
      yield* boundFaults('the pod', totals, range);
    }
  }
}

/** A pod-level amount stands in for the total of the containers. */
function podTotal(pod: Pod, field: keyof Requirements): Resources {
  const ofContainers = containerTotal(pod.containers, (container) => container[field]);
  return withDefaults(pod.podResources?.[field] ?? NO_RESOURCES, ofContainers);
}

/** A minimum needs a request, a maximum needs a limit, and a ratio needs both. */
function* boundFaults(
  subject: string,
  { requests, limits }: Requirements,
  { min, max, maxRatio }: Limits,
): Iterable<Fault> {
  const fault = (name: string, rule: string): Fault => ({
    message: `the namespace's LimitRange wants ${rule} for ${subject}`,
    fix: `set its ${name} request and limit within that, or change the LimitRange`,
  });
  for (const [name, least] of min) {
    const request = requests.get(name);
    const limit = limits.get(name) ?? least;
    if (request === undefined || request < least || limit < least) {
      yield fault(name, `at least ${formatQuantity(name, least)} ${name}`);
    }
  }
  for (const [name, most] of max) {
    const request = requests.get(name) ?? 0n;
    const limit = limits.get(name);
    if (limit === undefined || limit > most || request > most) {
      yield fault(name, `at most ${formatQuantity(name, most)} ${name}`);
    }
  }
  for (const [name, ratio] of maxRatio) {
    const request = requests.get(name);
    const limit = limits.get(name);
    if (!request || !limit || limit * ONE > request * ratio) {
      const times = Number(ratio) / Number(ONE);
      yield fault(name, `a ${name} limit of at most ${times} times the request`);
    }
  }
}
