import { Host } from '../../model/host';
import { Pod } from '../../model/pod';
import { isHard } from '../../model/taint';
import { isTolerated } from '../../model/toleration';
import { Objections } from '../reason';

export function checkTaints(pod: Pod, host: Host, into: Objections): void {
  for (const taint of host.taints) {
    // A pod that names its node meets only the kubelet, which heeds only NoExecute.
    const applies = pod.nodeName === undefined ? isHard(taint) : taint.effect === 'NoExecute';
    if (applies && !isTolerated(pod.tolerations, taint)) {
      into.reasons.push({ kind: 'taint', taint });
    }
  }
}
