import { compact, Field } from './field';
import { readHostPorts } from './ports';
import { Container, HostPort } from '../pod';
import {
  isHugePages,
  requirementFaults,
  Requirements,
  Resources,
  withDefaults,
} from '../resources';
import { quote } from '../text';

/** A pod's containers, init containers first, and the host ports that it holds while it runs. */
export function readContainers(
  spec: Field,
  hostNetwork: boolean,
): { containers: readonly Container[]; hostPorts: readonly HostPort[] } {
  const containers: Container[] = [];
  const hostPorts: HostPort[] = [];
  for (const field of spec.get('initContainers').items()) {
    const role = field.get('restartPolicy').string() === 'Always' ? 'sidecar' : 'init';
    const ports = readHostPorts(field.get('ports'), hostNetwork);
    if (role === 'sidecar') hostPorts.push(...ports);
    containers.push(readContainer(field, role));
  }
  const mainPorts = new Set<string>();
  for (const field of spec.get('containers').items()) {
    hostPorts.push(...readHostPorts(field.get('ports'), hostNetwork, mainPorts));
    containers.push(readContainer(field, 'main'));
  }
  return { containers: compact(containers), hostPorts: compact(hostPorts) };
}

function readContainer(field: Field, role: Container['role']): Container {
  const resources = field.get('resources');
  const { requests, limits } = readRequirements(resources);
  for (const fault of requirementFaults({ requests, limits })) resources.report(fault);
  const nullLimits = nullsIn(resources.get('limits'), limits);
  const nullRequests = nullsIn(resources.get('requests'), requests);
  return {
    name: field.get('name').string() ?? '',
    image: field.get('image').string() ?? '',
    role,
    requests,
    limits,
    nullResources: compact([...nullLimits, ...nullRequests]),
  };
}

function nullsIn(field: Field, read: Resources): string[] {
  return field.keys().filter((name) => !read.has(name) && !field.get(name).isSet);
}

function readRequirements(field: Field): Requirements {
  return { requests: field.get('requests').resources(), limits: field.get('limits').resources() };
}

// Admission checks the amounts, since the containers' fill the gaps first.
export function readPodResources(field: Field): Requirements | undefined {
  if (!field.isSet) return undefined;
  const requirements = readRequirements(field);
  for (const name of withDefaults(requirements.requests, requirements.limits).keys()) {
    if (name !== 'cpu' && name !== 'memory' && !isHugePages(name)) {
      field.report({
        message: `pod-level resources take only cpu, memory and hugepages, not ${quote(name)}`,
        fix: 'move it to a container',
      });
    }
  }
  return requirements;
}
