/** A pod that is resized in place holds its old amounts until the kubelet has made the change. */
import { Field } from './field';
import { isSameJson } from './pod-spec-cache';
import { isJson, Json } from '../json';
import { Container, Pod } from '../pod';
import { maxResources, NO_RESOURCES, Requirements, withDefaults } from '../resources';

const STATUS_LISTS = ['containerStatuses', 'initContainerStatuses'];

/**
 * The pod with the requests that the scheduler counts for it: the greatest of its spec, what the
 * kubelet has allocated, and what is in force. Undefined where its spec says it all.
 * @param isInfeasible the kubelet has refused the spec, which then does not count
 */
export function readResized(root: Field, pod: Pod, isInfeasible: boolean): Pod | undefined {
  if (!isInfeasible && !pod.podResources && isAtRest(root.value as Json)) return undefined;
  const status = root.get('status');
  const statuses = STATUS_LISTS.flatMap((key) => status.get(key).items());

  const held = <T extends Requirements>(spec: T, reported: Field | undefined): T => {
    if (!reported?.get('resources').isSet) return spec;
    const inForce = reported.get('resources').get('requests').resources();
    const current = maxResources(inForce, reported.get('allocatedResources').resources());
    const asked = withDefaults(spec.requests, spec.limits);
    const requests = isInfeasible ? current : maxResources(asked, current);
    // A limit would stand in for a request that is left out.
    return { ...spec, requests, limits: NO_RESOURCES };
  };
  const heldBy = (container: Container): Container => {
    const reported = statuses.find((each) => each.get('name').value === container.name);
    return container.role === 'init' ? container : held(container, reported);
  };
  const podResources = pod.podResources && held(pod.podResources, status);
  return { ...pod, containers: pod.containers.map(heldBy), podResources };
}

/** Nearly every pod reports just what it asks for, which shows without reading a quantity. */
function isAtRest({ spec, status }: Json): boolean {
  return (
    reportsItsSpec(status?.containerStatuses, spec?.containers) &&
    reportsItsSpec(status?.initContainerStatuses, spec?.initContainers)
  );
}

function reportsItsSpec(statuses: unknown, containers: unknown): boolean {
  if (!Array.isArray(statuses) || !Array.isArray(containers)) return true;
  return statuses.every((status) => {
    if (!isJson(status?.resources)) return true;
    const asked = containers.find((each) => each?.name === status.name)?.resources?.requests;
    const { resources, allocatedResources = asked } = status;
    return isSameJson(resources.requests, asked) && isSameJson(allocatedResources, asked);
  });
}
