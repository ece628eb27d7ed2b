import { isPortTaken } from '../host-ports';
import { Load } from '../load';
import { Objections } from '../reason';

export function checkPorts(footprint: Load, load: Load, into: Objections): void {
  for (const port of footprint.hostPorts) {
    if (isPortTaken(port, load)) into.reasons.push({ kind: 'host-port', port });
  }
}
