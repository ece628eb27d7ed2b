import { getOrCreate } from '../model/collections';
import { Inventory } from '../model/inventory';
import { PodTerm } from '../model/pod';
import { Labels } from '../model/selector';
import { Namespaces } from '../scheduling/neighbours';

/** Every namespace has this label, so it is known of one that was not seen. */
const NAME_LABEL = 'kubernetes.io/metadata.name';

const FIRST_WIDENING_MINOR = 34;

export function namespacesOf(inventory: Inventory): Namespaces {
  const known = new Map<string, Labels>();
  const read = (name: string): Labels =>
    new Map(inventory.namespaces.get(name)).set(NAME_LABEL, name);
  return {
    labelsOf: (name) => getOrCreate(known, name, () => read(name)),
    widensSelectors: !isOlderThan(FIRST_WIDENING_MINOR, inventory),
  };
}

/** Whether a term cannot be judged without the Namespace objects. */
export function needsNamespaceLabels({ namespaceSelector = [] }: PodTerm): boolean {
  return namespaceSelector.some(({ key }) => key !== NAME_LABEL);
}

// The kubelets are all that a dump tells of the scheduler's version.
function isOlderThan(minor: number, { nodes }: Inventory): boolean {
  const minors = [...nodes.values()].flatMap(
    ({ kubeletVersion = '' }) => /^v?1\.(\d+)/.exec(kubeletVersion)?.[1] ?? [],
  );
  return minors.length > 0 && minors.every((other) => Number(other) < minor);
}
