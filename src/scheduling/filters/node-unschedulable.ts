import { Host } from '../../model/host';
import { Pod } from '../../model/pod';
import { isTolerated } from '../../model/toleration';
import { CORDON_TAINT } from '../../model/well-known';
import { Objections } from '../reason';

/** The kubelet ignores a cordon, so it does not stop a pod that names its node. */
export function checkCordon(pod: Pod, host: Host, into: Objections): void {
  if (!host.unschedulable || pod.nodeName !== undefined) return;
  if (!isTolerated(pod.tolerations, CORDON_TAINT)) into.reasons.push({ kind: 'cordon' });
}
