import { isNamedBy, lineageOf, noSuchTarget, scopedTo, Target } from './target';
import { unique } from '../model/collections';
import { isInScope, View } from '../model/view';
import { Workload } from '../model/workload';

/** The workloads that are named, or whose pod is. Each target must name one. */
export function namedWorkloads(targets: readonly Target[], view: View): Workload[] {
  return unique(targets.flatMap((target) => workloadsNamedBy(target, scopedTo(target, view))));
}

function workloadsNamedBy(target: Target, view: View): Workload[] {
  const { ownership, scope } = view;
  const own = ownership.workloads.filter((workload) =>
    target.isBare ? workload.name === target.name : isNamedBy(target, workload),
  );
  const ofPods = [...ownership.workloadOf]
    .filter(([pod]) => lineageOf(pod, view).some((object) => isNamedBy(target, object)))
    .map(([, workload]) => workload);
  const anywhere = unique([...own, ...ofPods]);
  const found = anywhere.filter(({ namespace, labels, pod }) =>
    isInScope(scope, namespace, labels, pod.labels),
  );
  if (found.length > 0) return found;

  const namespaces = unique(anywhere.map(({ namespace }) => namespace));
  const sought = target.isBare ? { ...target, type: 'workload' } : target;
  throw noSuchTarget(sought, view, {
    namespaces,
    pods: target.isBare ? ownership.workloads : [...view.inventory.pods.values()],
    otherwise: 'give a workload such as deployment/web, or no name for all of them',
  });
}
