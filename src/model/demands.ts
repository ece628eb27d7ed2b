import { memoized } from './collections';
import { Container, Pod } from './pod';

// The pods of one controller share these lists, so most are written out once.
const listText = memoized((list: readonly unknown[]) => modelText(list));
const sizeText = memoized((containers: readonly Container[]) =>
  modelText(containers.map(({ role, requests, limits }) => [role, requests, limits])),
);

const LISTS = [
  'tolerations',
  'nodeSelector',
  'preferences',
  'hostPorts',
  'affinity',
  'antiAffinity',
  'spread',
  'resourceClaims',
  'requiredFeatures',
  'schedulingGates',
] as const;
const VALUES = [
  'requiredTerms',
  'podResources',
  'overhead',
  'schedulerName',
  'podGroup',
  'runtimeClassName',
  'priority',
  'neverPreempts',
  'os',
] as const;

/**
 * Text that is equal for two pods that ask the same of a node. Their labels and the names of their
 * claims are left out, since a controller makes those differ from pod to pod.
 */
export function demandsOf(pod: Pod): string {
  const lists = LISTS.map((field) => listText(pod[field]));
  const values = modelText(VALUES.map((field) => pod[field]));
  return `${sizeText(pod.containers)} ${lists} ${values}`;
}

/** Text that is equal for equal parts of the model, which holds maps and exact quantities. */
export function modelText(value: unknown): string {
  return JSON.stringify(value, (_, inner) => {
    if (inner instanceof Map) return [...inner].sort();
    return typeof inner === 'bigint' ? String(inner) : inner;
  });
}
