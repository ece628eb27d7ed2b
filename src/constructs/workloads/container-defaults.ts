import * as kplus from 'cdk8s-plus-28';
import { fingerprint } from '../../model/json';
import { Slot } from '../records';

// This folder holds cdk8s-plus workloads that place themselves. Each replaces those defaults of
// cdk8s-plus that do not suit its job, and leaves alone whatever the author set.

/** The parts of a container that cdk8s-plus fills in when its author does not. */
export type Defaulted = Pick<kplus.ContainerProps, 'resources' | 'securityContext' | 'startup'>;

const PROPS = new Slot<Defaulted>('container-props');

/** Remembers what the author set, which the finished container no longer tells. */
export function remember(container: kplus.Container, props: kplus.ContainerProps): kplus.Container {
  PROPS.set(container, props);
  return container;
}

/** A pod's containers and init containers, each as it renders and with what its author set. */
export function containersOf(
  pod: kplus.AbstractPod,
  spec: kplus.k8s.PodSpec,
  edit: (rendered: kplus.k8s.Container, authored: Authored) => kplus.k8s.Container,
): Pick<kplus.k8s.PodSpec, 'containers' | 'initContainers'> {
  return {
    containers: spec.containers.map((rendered, i) =>
      edit(rendered, authoredParts(pod.containers[i], rendered)),
    ),
    initContainers: spec.initContainers?.map((rendered, i) =>
      edit(rendered, authoredParts(pod.initContainers[i], rendered)),
    ),
  };
}

export function requestsOnly(cpu: string, memory: string): kplus.k8s.ResourceRequirements {
  return {
    requests: {
      cpu: kplus.k8s.Quantity.fromString(cpu),
      memory: kplus.k8s.Quantity.fromString(memory),
    },
  };
}

/** What a container's author set. */
export interface Authored {
  readonly resources: boolean;
  readonly startup: boolean;
  readonly ensureNonRoot: boolean;
  readonly readOnlyRootFilesystem: boolean;
}

function authoredParts(container: kplus.Container, rendered: kplus.k8s.Container): Authored {
  const props = PROPS.get(container);
  if (props) {
    return {
      resources: props.resources !== undefined,
      startup: props.startup !== undefined,
      ensureNonRoot: props.securityContext?.ensureNonRoot !== undefined,
      readOnlyRootFilesystem: props.securityContext?.readOnlyRootFilesystem !== undefined,
    };
  }
  // An attached container was made elsewhere. A part of it counts as set when it differs from a
  // bare container's.
  const bare = new kplus.Container({
    image: container.image,
    portNumber: container.portNumber,
  })._toKube();
  const differs = (key: keyof kplus.k8s.Container): boolean =>
    fingerprint(rendered[key] ?? null) !== fingerprint(bare[key] ?? null);
  const security = differs('securityContext');
  return {
    resources: differs('resources'),
    startup: differs('startupProbe'),
    ensureNonRoot: security,
    readOnlyRootFilesystem: security,
  };
}
