import { memoized } from './collections';
import { Container, Pod } from './pod';

// Sibling pods share these lists, so most are written out once.
const listText = memoized((list: readonly unknown[]) => toText(list));
const sizeText = memoized((containers: readonly Container[]) =>
  toText(containers.map(({ role, requests, limits }) => [role, requests, limits])),
);

/**
 * Text that is equal for two pods that ask the same of a node. Their labels and the names of their
 * claims are left out, since a controller makes those differ from pod to pod.
 */
export function demandsOf(pod: Pod): string {
  const {
    tolerations,
    nodeSelector,
    preferences,
    hostPorts,
    affinity,
    antiAffinity,
    spread,
    resourceClaims,
    schedulingGates,
  } = pod;
  const lists = [
    tolerations,
    nodeSelector,
    preferences,
    hostPorts,
    affinity,
    antiAffinity,
    spread,
    resourceClaims,
    schedulingGates,
  ];
  const rest = [
    pod.requiredTerms,
    pod.podResources,
    pod.overhead,
    pod.schedulerName,
    pod.runtimeClassName,
    pod.priority,
    pod.neverPreempts,
    pod.os,
  ];
  return `${sizeText(pod.containers)} ${lists.map((list) => (list.length === 0 ? '' : listText(list)))} ${toText(rest)}`;
}

function toText(value: unknown): string {
  return JSON.stringify(value, (_, inner) =>
    inner instanceof Map ? [...inner].sort() : typeof inner === 'bigint' ? String(inner) : inner,
  );
}
