import { ApiObject } from 'cdk8s';
import { Manifests } from './hooks';
import { Acknowledgement } from '../../model/annotations';
import { FieldPath, formatPath, Json } from '../../model/json';
import { guessPodSpec, listItems, pathPattern } from '../../model/read/pod-templates';
import { Severity } from '../../model/settings';
import { quote } from '../../model/text';
import { Finding } from '../../rules/finding';
import { UNPLACED_CUSTOM_RESOURCE } from '../../rules/ids';
import { acknowledgementsOver, directivesOver, targetsOf } from '../placing/targets';
import { ClusterRecord, governingCluster, pathOf } from '../records';

/** Custom resources in a placed scope that seem to hold a pod which the placement did not reach. */
export function unplacedResources(
  cluster: ClusterRecord,
  manifests: Manifests,
): [Finding, Acknowledgement[]][] {
  const found: [Finding, Acknowledgement[]][] = [];
  for (const [object, json] of manifests) {
    if (!mayBeCustom(object) || !isPlaced(object) || governingCluster(object) !== cluster) continue;
    for (const field of unreachedPodSpecs(object, json)) {
      found.push([unplacedFinding(object, field), acknowledgementsOver(object)]);
    }
  }
  return found;
}

/** The API group of a custom resource must have a dot, and a `List` may hold anything. */
function mayBeCustom({ apiGroup, kind }: ApiObject): boolean {
  return apiGroup.includes('.') || kind?.endsWith('List');
}

function isPlaced(object: ApiObject): boolean {
  return directivesOver(object).some(({ directive }) => directive.kind === 'place');
}

function unreachedPodSpecs(object: ApiObject, json: Json): FieldPath[] {
  const reached = new Set(targetsOf(object, json).map(({ item }) => item));
  return listItems(json)
    .filter((item) => !reached.has(item))
    .map(guessPodSpec)
    .filter((field) => field !== undefined);
}

function unplacedFinding(object: ApiObject, field: FieldPath): Finding {
  const pod = `the pod that it seems to hold at ${formatPath(field)}`;
  return {
    rule: UNPLACED_CUSTOM_RESOURCE,
    severity: Severity.WARNING,
    path: pathOf(object),
    message: `is in a placed scope, but ${pod} was not placed`,
    fix: `call Placement.of(scope).addPodTemplatePath(${quote(pathPattern(field))})`,
  };
}
