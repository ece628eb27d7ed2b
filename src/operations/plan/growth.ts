import { Host } from '../../model/host';
import { View } from '../../model/view';
import { LABEL } from '../../model/well-known';
import { AdmittedPod } from '../../scheduling/admission/admit';
import { checkHost } from '../../scheduling/fit';
import { Load, NO_LOAD, withPod } from '../../scheduling/load';
import { isReachable } from '../../scheduling/reason';

/** No pod or volume can name a node that does not exist yet. */
const UNBORN = '(new)';

interface Growing {
  readonly name: string;
  readonly host: Host;
  nodesLeft: number;
  /** What its newest node holds. */
  last?: { readonly load: Load; readonly candidates: ReadonlySet<AdmittedPod> };
}

/** The nodes that declared and Karpenter pools may still add. */
export class Growth {
  private readonly pools: readonly Growing[];

  constructor({ declaredPools, nodePools }: View) {
    this.pools = declaredPools
      .map(({ name, hosts: [host], maxNodes = Infinity, declared }) => ({
        name,
        host: {
          ...host,
          labels: new Map(host.labels).set(LABEL.hostname, UNBORN),
          open: { ...host.open!, nodeNames: [UNBORN] },
        },
        nodesLeft: declared?.nodeNames
          ? 0
          : maxNodes - (nodePools.find((pool) => pool.declared === declared)?.hosts.length ?? 0),
      }))
      .filter(({ nodesLeft }) => nodesLeft > 0);
  }

  /** Whether any pool could add a node for this pod, were it the only one. */
  public suits(candidate: AdmittedPod): boolean {
    return this.pools.some(({ host }) => takes(candidate, host, NO_LOAD));
  }

  /**
   * Books room for one pod on a new node, and names the pool. Undefined when every pool that suits
   * it has reached its limit.
   */
  public book(candidate: AdmittedPod): string | undefined {
    for (const pool of this.pools) {
      const { last, host } = pool;
      const shares =
        last &&
        takes(candidate, host, last.load) &&
        !(candidate.pod.antiAffinity.length > 0 && last.candidates.has(candidate));
      if (!shares && (pool.nodesLeft === 0 || !takes(candidate, host, NO_LOAD))) continue;
      if (!shares) pool.nodesLeft--;
      pool.last = {
        load: withPod(shares ? last.load : NO_LOAD, candidate),
        candidates: new Set(shares ? last.candidates : []).add(candidate),
      };
      return pool.name;
    }
    return undefined;
  }
}

function takes(candidate: AdmittedPod, host: Host, load: Load): boolean {
  return isReachable({ verdict: 'unknown', ...checkHost(candidate, host, load) });
}
