import { HostPort } from '../model/pod';

const ANY_ADDRESS = '0.0.0.0';

interface Holder {
  readonly hostPorts: readonly HostPort[];
}

export function isPortTaken(wanted: HostPort, { hostPorts }: Holder): boolean {
  return hostPorts.some((taken) => portsCollide(wanted, taken));
}

export function portsCollide(a: HostPort, b: HostPort): boolean {
  if (a.port !== b.port || a.protocol !== b.protocol) return false;
  return a.ip === b.ip || a.ip === ANY_ADDRESS || b.ip === ANY_ADDRESS;
}
