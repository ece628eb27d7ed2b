import { Pod, PodTerm, Spread } from './pod';
import { REVISION_LABELS } from './well-known';

const [HASH] = REVISION_LABELS;

/**
 * A template's pod as its controller makes it for one revision. Only then can `matchLabelKeys` tell
 * its replicas from the pods of another workload, or of another revision, with the same labels.
 */
export function inRevision(pod: Pod, revision: string): Pod {
  const terms = [...pod.affinity, ...pod.antiAffinity, ...pod.spread];
  if (!terms.some((term) => term.revision)) return pod;
  const narrow = <T extends PodTerm | Spread>(term: T): T => {
    if (!term.revision || !term.selector) return term;
    const operator = term.revision === 'same' ? 'In' : 'NotIn';
    return { ...term, selector: [...term.selector, { key: HASH, operator, values: [revision] }] };
  };
  return {
    ...pod,
    labels: new Map(pod.labels).set(HASH, revision),
    affinity: pod.affinity.map(narrow),
    antiAffinity: pod.antiAffinity.map(narrow),
    spread: pod.spread.map(narrow),
  };
}
