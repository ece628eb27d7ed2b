import { Host, nodeNamesOf } from '../../model/host';
import { Pod } from '../../model/pod';
import { Objections } from '../reason';

export function checkNodeName({ nodeName }: Pod, host: Host, into: Objections): void {
  if (nodeName === undefined) return;
  const names = nodeNamesOf(host);
  if (!names) into.doubts.push({ kind: 'node-name', nodeName });
  else if (!names.includes(nodeName)) into.reasons.push({ kind: 'node-name', nodeName });
}
