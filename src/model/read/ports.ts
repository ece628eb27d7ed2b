import { Field } from './field';
import { HostPort } from '../pod';
import { readChoice } from './affinity';
import { quote } from '../text';

const PROTOCOLS = ['TCP', 'UDP', 'SCTP'];
const HIGHEST_PORT = 65535;

/**
 * Reads the host ports of one container. With host networking, every container port is one.
 * @param mainPorts for a main container, the ports of those before it, which it may not repeat. Its
 * own are added.
 */
export function readHostPorts(
  ports: Field,
  hostNetwork: boolean,
  mainPorts?: Set<string>,
): HostPort[] {
  const hostPorts: HostPort[] = [];
  const taken = mainPorts ?? new Set<string>();
  for (const field of ports.items()) {
    const containerPort = readPort(field.get('containerPort'), 1);
    const port = readPort(field.get('hostPort'), 0) || (hostNetwork ? containerPort : 0);
    const protocol = readProtocol(field.get('protocol'));
    if (port === 0) continue;

    const ip = field.get('hostIP').string() ?? '';
    const address = `${protocol}/${ip}/${port}`;
    if (taken.has(address)) {
      field.report({
        message: `the host port ${port}/${protocol} is used twice in one pod`,
        fix: 'give each container its own port',
      });
    } else if (hostNetwork && mainPorts && port !== containerPort) {
      field.report({
        message:
          `with hostNetwork, the hostPort (${port}) ` +
          `must equal the containerPort (${containerPort})`,
        fix: 'remove hostPort, or make the two equal',
      });
    }
    taken.add(address);
    hostPorts.push({ port, ip: ip || '0.0.0.0', protocol });
  }
  return hostPorts;
}

function readProtocol(field: Field): string {
  return field.string() ? readChoice(field, PROTOCOLS)! : 'TCP';
}

function readPort(field: Field, lowest: number): number {
  const port = field.integer() ?? 0;
  if (port < lowest || port > HIGHEST_PORT) {
    field.report({
      message: `${quote(field.value)} is not a port`,
      fix: `use 1 to ${HIGHEST_PORT}`,
    });
  }
  return port;
}
