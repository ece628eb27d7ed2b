import { PackedNode } from './layout';
import { capacityIn } from './machine-choice';
import { compareText, minBy, sumBy, unique } from '../../model/collections';
import { gpuResources } from '../../model/host';
import { offerOf } from '../../scheduling/load';

/** Where one resource of some nodes goes, in shares of what they are bought with. */
export interface Usage {
  readonly resource: string;
  /** To the workloads' pods. */
  readonly used: number;
  readonly daemonSets: number;
  /** To the kubelet and the system. */
  readonly reserved: number;
}

const USUAL = ['cpu', 'memory'];

/** For each resource whose size is known, and that the pods ask for or that sets the price. */
export function usageOf(nodes: readonly PackedNode[]): Usage[] {
  const asked = nodes.flatMap(({ load }) => [...load.used.keys()]);
  const gpus = unique(nodes.map(({ sized }) => sized.host)).flatMap(gpuResources);
  const resources = unique([...USUAL, ...[...asked, ...gpus].sort(compareText)]);
  return resources.flatMap((resource) => {
    const total = (amountOf: (node: PackedNode) => bigint | undefined): number =>
      sumBy(nodes, (node) => Number(amountOf(node) ?? NaN));
    const capacity = total(({ sized }) => capacityIn(sized, resource));
    if (!(capacity > 0)) return [];
    const agents = total((node) => node.agents.used.get(resource) ?? 0n);
    return {
      resource,
      used: (total(({ load }) => load.used.get(resource) ?? 0n) - agents) / capacity,
      daemonSets: agents / capacity,
      reserved: 1 - total(({ sized }) => offerOf(sized, resource)) / capacity,
    };
  });
}

/** The resource of which the pods take most of what is left to them. */
export function scarcest(usage: readonly Usage[]): Usage | undefined {
  const asked = usage.filter(({ used }) => used > 0);
  return minBy(asked, ({ used, daemonSets, reserved }) => -used / (1 - daemonSets - reserved));
}
