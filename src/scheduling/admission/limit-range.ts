import { Container, Pod } from '../../model/pod';
import { Limits } from '../../model/policies';
import { Fault } from '../../model/problem';
import { formatQuantity, ONE } from '../../model/quantity';
import { requirementFaults, Requirements, withDefaults } from '../../model/resources';
import { containerRequests, containerTotal } from '../requests';

/** Gives containers the default requests and limits of their namespace. */
export function withLimitDefaults(pod: Pod, ranges: readonly Limits[]): Pod {
  const apply = (container: Container, range: Limits): Container => ({
    ...container,
    requests: withDefaults(container.requests, range.defaultRequests),
    limits: withDefaults(container.limits, range.defaultLimits),
  });
  const forContainers = ranges.filter((range) => range.type === 'Container');
  // A container's own limit becomes its request before any default does.
  const containers = pod.containers.map((container) =>
    forContainers.reduce(apply, { ...container, requests: containerRequests(container) }),
  );
  return { ...pod, containers };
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
      const total = (key: keyof Requirements): Requirements['limits'] =>
        withDefaults(
          pod.podResources?.[key] ?? new Map(),
          containerTotal(pod.containers, (container) => container[key]),
        );
      yield* boundFaults(
        'the pod',
        { requests: total('requests'), limits: total('limits') },
        range,
      );
    }
  }
}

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
    if (request === undefined || request < least || (limits.get(name) ?? least) < least) {
      yield fault(name, `at least ${formatQuantity(name, least)} ${name}`);
    }
  }
  for (const [name, most] of max) {
    const limit = limits.get(name);
    if (limit === undefined || limit > most || (requests.get(name) ?? 0n) > most) {
      yield fault(name, `at most ${formatQuantity(name, most)} ${name}`);
    }
  }
  for (const [name, ratio] of maxRatio) {
    const [request, limit] = [requests.get(name), limits.get(name)];
    if (!request || !limit || limit * ONE > request * ratio) {
      yield fault(name, `a ${name} limit of at most ${Number(ratio) / 1000} times the request`);
    }
  }
}
