import { Manifests } from './hooks';
import { formatPath } from '../../model/json';
import { guessPodSpec, listItems, pathPattern } from '../../model/read/pod-templates';
import { Severity } from '../../model/settings';
import { quote } from '../../model/text';
import { UNPLACED_CUSTOM_RESOURCE } from '../../rules/ids';
import { CheckSubject } from '../../rules/run-check';
import { acknowledgementsOver, directivesOver, targetsOf } from '../placing/targets';
import { ClusterRecord, governingCluster, pathOf } from '../records';

/** Custom resources in a placed scope that seem to hold a pod which the placement did not reach. */
export function unplacedResources(
  cluster: ClusterRecord,
  manifests: Manifests,
): CheckSubject['treeFindings'] {
  return [...manifests.keys()]
    .filter(({ apiGroup, kind }) => apiGroup.includes('.') || kind?.endsWith('List'))
    .flatMap((object) => {
      const json = manifests.get(object)!;
      if (
        governingCluster(object) !== cluster ||
        !directivesOver(object).some(({ directive }) => directive.kind === 'place')
      ) {
        return [];
      }
      const reached = new Set(targetsOf(object, json).map(({ item }) => item));
      return listItems(json)
        .filter((item) => !reached.has(item))
        .map(guessPodSpec)
        .filter((field) => field !== undefined)
        .map(
          (field) =>
            [
              {
                rule: UNPLACED_CUSTOM_RESOURCE,
                severity: Severity.WARNING,
                path: pathOf(object),
                message: `is in a placed scope, but the pod that it seems to hold at ${formatPath(field)} was not placed`,
                fix: `call Placement.of(scope).addPodTemplatePath(${quote(pathPattern(field))})`,
              },
              acknowledgementsOver(object),
            ] as const,
        );
    });
}
