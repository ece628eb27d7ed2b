import { Host } from '../../model/host';
import { Pod } from '../../model/pod';
import { Objections } from '../reason';

/** A node with no list may be too old to declare anything, and then the scheduler may not ask. */
export function checkFeatures({ requiredFeatures }: Pod, host: Host, into: Objections): void {
  for (const name of requiredFeatures) {
    if (!host.declaredFeatures) into.doubts.push({ kind: 'feature', name });
    else if (!host.declaredFeatures.includes(name)) into.reasons.push({ kind: 'feature', name });
  }
}
