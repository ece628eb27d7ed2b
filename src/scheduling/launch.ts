/**
 * Karpenter launches a node only for the labels and resources that it knows beforehand. Those that
 * an agent adds to a running node never come for a pod that is the reason for the launch.
 */
import { Objections } from './reason';
import { memoized } from '../model/collections';
import { Host } from '../model/host';
import { LaunchFacts } from '../model/launch-facts';
import { Quantity } from '../model/quantity';
import { isBasicResource, isExtendedResource } from '../model/resources';
import { Requirement, satisfies, Selector } from '../model/selector';
import { LABEL } from '../model/well-known';

/** A pool's node as a DaemonSet meets it: already there, and not chosen to suit its pod. */
export function onceLaunched(host: Host): Host {
  return host.open?.launch || host.open?.halt ? launched(host) : host;
}

const launched = memoized((host: Host): Host => {
  const open = host.open!;
  const launch: LaunchFacts | undefined = open.launch && {
    ...open.launch,
    freeKeys: new Set(),
    usualValues: new Map([...open.launch.usualValues].filter(([key]) => key === LABEL.os)),
    otherLabels: 'open',
    otherResources: 'open',
  };
  return { ...host, open: { ...open, launch, halt: undefined } };
});

/**
 * Judges requirements on one key that the pool does not rule out. False if that leaves them open.
 * @param isAllowed whether a value would do, for the pool and for the pod
 */
export function checkLaunchLabel(
  key: string,
  wanted: Selector,
  isAllowed: (value: string) => boolean,
  launch: LaunchFacts,
  into: Objections,
): boolean {
  if (launch.keys.has(key)) {
    const usual = launch.usualValues.get(key) ?? [];
    return launch.freeKeys.has(key) || usual.some(isAllowed);
  }
  const requirement = wanted.find((each) => !satisfies(each, undefined));
  if (!requirement) return true;
  if (launch.otherLabels === 'refused') {
    into.reasons.push({ kind: 'label', requirement, actual: [], unknownToKarpenter: true });
  } else if (launch.otherLabels === 'doubted') {
    into.doubts.push({ kind: 'label', key, unknownToKarpenter: true });
  }
  return launch.otherLabels !== 'open';
}

/** Whether a requirement asks for a label that is neither well known nor on the pool. */
export function needsUnknownLabel(requirement: Requirement, launch?: LaunchFacts): boolean {
  if (!launch || launch.otherLabels === 'open' || launch.keys.has(requirement.key)) return false;
  return !satisfies(requirement, undefined);
}

/** The most of a resource for which Karpenter launches a node, where a node may come to have more. */
export function mostAtLaunch(resource: string, { allocatable, open }: Host): Quantity | undefined {
  if (!open?.launch || open.launch.otherResources === 'open') return undefined;
  if (resource === 'pods' || isBasicResource(resource)) return undefined;
  if (!open.launch.resources.has(resource)) return 0n;
  // A pool may declare shares of a device, such as time slices. Karpenter counts whole ones.
  if (!isExtendedResource(resource) || !allocatable.has(resource)) return undefined;
  return open.machines?.decisive([resource], 'upper')[0]?.offers(resource, 'upper');
}
