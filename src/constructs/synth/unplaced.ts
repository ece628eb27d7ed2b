import { ApiObject } from 'cdk8s';
import { Manifests } from './hooks';
import { Acknowledgement } from '../../model/annotations';
import { formatPath } from '../../model/json';
import { CustomResources } from '../../model/read/operators/custom-resources';
import { podFieldsFor, Unreached } from '../../model/read/operators/unreached';
import { pathPattern } from '../../model/read/path-pattern';
import { listItems } from '../../model/read/pod-templates';
import { Severity } from '../../model/settings';
import { quote } from '../../model/text';
import { Finding } from '../../rules/finding';
import { UNPLACED_CUSTOM_RESOURCE } from '../../rules/ids';
import { acknowledgementsOver, directivesOver } from '../placing/targets';
import { ClusterRecord, governingCluster, pathOf } from '../records';

export type Scoped = [Finding, Acknowledgement[]];

/** The custom resources of an app that may run a pod which no placement can reach. */
export function unreachedResources(manifests: Manifests): [ApiObject, Unreached][] {
  const resources = new CustomResources<ApiObject>();
  for (const [object, json] of manifests) {
    for (const item of listItems(json)) resources.add(item, () => object);
  }
  return resources.unreached;
}

/** Those of them that are in a placed scope. */
export function unplacedResources(cluster: ClusterRecord, manifests: Manifests): Scoped[] {
  return unreachedResources(manifests)
    .filter(([object]) => isPlaced(object) && governingCluster(object) === cluster)
    .map(([object, sign]) =>
      warning(object, UNPLACED_CUSTOM_RESOURCE, {
        message: `is in a placed scope, but ${describeUnplaced(sign)}`,
        fix: `${callToReach(sign)}, or leave it out with Placement.of(object).exclude()`,
      }),
    );
}

export function isPlaced(object: ApiObject): boolean {
  return directivesOver(object).some(({ directive }) => directive.kind === 'place');
}

function describeUnplaced(sign: Unreached): string {
  const field = formatPath(sign.field);
  switch (sign.kind) {
    case 'pod-spec':
      return `the pod that it seems to hold at ${field} was not placed`;
    case 'field':
      return `its ${field} was not reached, so the pods that it may run were not placed`;
    case 'known-kind':
      return `the pods that its kind runs were not placed, as nothing leads to its ${field}`;
    case 'resources':
      return `the pods that its ${field} seems to be for were not placed`;
    case 'schema':
      return `its CRD's ${field} was not reached, so the pods that it may run were not placed`;
    case 'partial-schema':
      return `its CRD has ${field}, but not both tolerations and a node affinity, which a placement needs`;
    case 'values':
      return 'its pods exist only once it is rendered, and were not placed';
    case 'elsewhere':
      return `its pods are defined by ${sign.where}, and were not placed`;
  }
}

export function callToReach(sign: Unreached): string {
  if (sign.kind === 'elsewhere') return sign.fix;
  if (sign.kind === 'pod-spec') {
    return `call Placement.of(scope).addPodTemplatePath(${quote(pathPattern(sign.field))})`;
  }
  const call = `call Placement.of(object).addPodFields(${podFieldsFor(sign)})`;
  if (sign.kind === 'partial-schema') {
    return `write what it takes, such as a nodeSelector, yourself, exclude() it, and for the check ${call}`;
  }
  if (sign.kind === 'resources') {
    return `${call} with the path at which its operator takes tolerations`;
  }
  return sign.kind === 'values'
    ? `${call} with the path at which its chart takes tolerations`
    : call;
}

export function warning(
  object: ApiObject,
  rule: string,
  text: Pick<Finding, 'message' | 'fix'>,
): Scoped {
  const finding = { rule, severity: Severity.WARNING, path: pathOf(object), ...text };
  return [finding, acknowledgementsOver(object)];
}
