/** The zones of a pool in which a workload can run. */
import { Cell } from './where';
import { compareNames, unique } from '../model/collections';
import { Host, twinKeys } from '../model/host';
import { LABEL } from '../model/well-known';
import { AdmittedWorkload, eligibility } from '../scheduling/eligibility';
import { offeredValues } from '../scheduling/filters/node-affinity';
import { Distinctions } from '../simulation/distinctions';
import { withLabel } from '../simulation/split-shape';

export function zonesOfNodes(nodes: readonly Host[]): string[] {
  return sorted(nodes.flatMap(({ labels }) => labels.get(LABEL.zone) ?? []));
}

/**
 * Of the nodes that the pool has yet to add. Undefined when it can run on no such node, and empty
 * when neither the pool nor the pod narrows the zones.
 */
export function zonesOfNewNodes(admitted: AdmittedWorkload, { fit }: Cell): string[] | undefined {
  const possible = fit.classes.filter(({ isNew, verdict }) => isNew && verdict !== 'no');
  if (possible.length === 0) return undefined;
  const { labels } = Distinctions.of([admitted]);
  const named = twinKeys(LABEL.zone).flatMap((key) => [...(labels.get(key) ?? [])]);
  const zonesOf = (shape: Host): string[] => {
    if (shape.labels.has(LABEL.zone)) return zonesOfNodes([shape]);
    const offered = shape.open && offeredValues(LABEL.zone, shape.open);
    if (named.length === 0) return offered ?? [];
    return (offered ?? named).filter(
      (zone) => eligibility(admitted, withLabel(shape, LABEL.zone, zone)).verdict !== 'no',
    );
  };
  return sorted(possible.flatMap(({ on }) => zonesOf(on.sample)));
}

function sorted(zones: readonly string[]): string[] {
  return unique(zones).sort(compareNames);
}
