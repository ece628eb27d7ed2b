import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { directivesOver, namedPath, ofKind, Target, targetsOf } from './targets';
import { ANNOTATION } from '../../model/annotations';
import { groupBy, unique } from '../../model/collections';
import { formatPath } from '../../model/json';
import { Fault, UserError } from '../../model/problem';
import { annotatedFields } from '../../model/read/operators/pod-fields';
import { findSites } from '../../model/read/operators/sites';
import { Unreached } from '../../model/read/operators/unreached';
import { pathPattern } from '../../model/read/path-pattern';
import { listItems } from '../../model/read/pod-templates';
import { quote, someOf } from '../../model/text';
import { Directive, DIRECTIVES, governingCluster, pathOf } from '../records';
import { constructsIn, Manifests } from '../synth/hooks';
import { callToReach, unreachedResources } from '../synth/unplaced';

const CALLS = {
  place: 'place()',
  allow: 'allow()',
  tolerate: 'tolerate()',
  failover: 'failoverAfter()',
  cover: 'cover()',
  path: 'addPodTemplatePath()',
};

/**
 * Refuses the calls that only the whole tree shows to be wrong, such as one that reached no pod
 * template.
 */
export function refuseMisplaced(app: IConstruct, manifests: Manifests): void {
  const scopes = constructsIn(app).filter((construct) => DIRECTIVES.get(construct));
  if (scopes.length === 0) return;

  const errors = new Set<string>();
  const targets: Target[] = [];
  for (const [object, json] of manifests) {
    for (const { fault } of listItems(json).map(annotatedFields)) {
      const place = `${pathOf(object)}: ${ANNOTATION.podFields}`;
      if (fault) errors.add(UserError.at(place, fault).message);
    }
    for (const target of targetsOf(object, json)) {
      targets.push(target);
      const fault = foreignPoolFault(object, target);
      if (fault) errors.add(UserError.at(pathOf(object), fault).message);
    }
  }

  const reached = new Set(targets.flatMap(({ directives }) => directives));
  const placedBy = groupBy<Target, Directive | undefined>(targets, ({ placement }) => placement);
  for (const scope of scopes) {
    for (const directive of DIRECTIVES.get(scope)!) {
      const fault = reached.has(directive)
        ? gpuFault(directive, placedBy.get(directive)?.length ?? 0)
        : unreachedFault(directive, scope, manifests);
      if (fault) errors.add(UserError.at(pathOf(scope), fault).message);
    }
  }
  if (errors.size > 0) throw new UserError([...errors].join('\n'));
}

function foreignPoolFault(object: ApiObject, target: Target): Fault | undefined {
  const allowed = ofKind(target.directives, 'allow').map(({ pool }) => pool);
  const used = [...target.pools, ...allowed].map((pool) => pool.cluster);
  if (target.cover) used.push(target.cover.cluster);
  const governing = governingCluster(object);
  const foreign = used.find((cluster) => cluster !== governing);
  if (!foreign) return undefined;

  const uses = `uses the pools of the cluster ${foreign.name}`;
  const fix = `add its chart to the scopes of ${pathOf(foreign.construct)}`;
  if (!governing) return { message: `${uses}, but is outside its scopes`, fix };
  return {
    message: `${uses}, but belongs to ${governing.name}`,
    fix: `${fix}, or use a pool of ${governing.name}`,
  };
}

function gpuFault(directive: Directive, templates: number): Fault | undefined {
  if (directive.kind !== 'place' || !directive.gpus || templates === 1) return undefined;
  return {
    message: `place() with gpus needs exactly one pod template, but applies to ${templates}`,
    fix: 'place each workload by itself; in a custom resource, pick one template with podTemplatePath',
  };
}

function unreachedFault(
  directive: Directive,
  scope: IConstruct,
  manifests: Manifests,
): Fault | undefined {
  if (directive.kind === 'acknowledge' || directive.kind === 'exclude') return undefined;
  if (directive.kind === 'fields') {
    const { kind = 'custom resource', path, component = path } = directive.fields;
    return {
      message: `addPodFields() found no ${kind} here that has ${quote(component)}`,
      fix: 'check kind and apiGroup, and that the object has the component and an item for each *',
    };
  }
  const call = CALLS[directive.kind];
  if (directive.kind === 'cover') {
    return {
      message: `${call} found no DaemonSet here`,
      fix: 'pass the DaemonSet, or a scope that holds it',
    };
  }

  const inside = [...manifests].filter(([object]) => object.node.scopes.includes(scope));
  const path = namedPath(directive);
  const isUnder = (object: ApiObject): boolean =>
    directivesOver(object).some((scoped) => scoped.directive === directive);
  const withPods = inside.filter(([object, json]) => targetsOf(object, json).length > 0);
  const signs = unreachedResources(manifests).filter(([object]) => isUnder(object));
  // A wider scope that holds only such objects gets a warning for each.
  const isWarned = signs.some(([object]) => object !== scope && governingCluster(object));
  if (directive.kind === 'place' && path === undefined && isWarned) return undefined;

  if (path === undefined && withPods.length > 0) {
    if (withPods.some(([object]) => isUnder(object))) return skippedFault(call, directive);
    return { message: `${call} found only excluded workloads here`, fix: 'remove the call' };
  }
  const where = path === undefined ? 'here' : `at ${quote(path)}`;
  const sites = withPods.flatMap(([, json]) => listItems(json)).flatMap((item) => findSites(item));
  const paths = sites.map((site) => formatPath(site.path.length > 0 ? site.path : site.specPath));
  return {
    message: `${call} found no pod template ${where}`,
    fix: noTemplateFix(directive, signs[0]?.[1], unique(paths)),
  };
}

/** For a call whose scope holds pod templates, but only of the kind that it passes over. */
function skippedFault(call: string, { kind }: Directive): Fault {
  if (kind === 'failover') {
    return {
      message: `${call} found only DaemonSets here, whose pods stay on a failed node`,
      fix: 'remove the call',
    };
  }
  return {
    message: `${call} found only cluster-wide agents here, which it skips`,
    fix: 'place the DaemonSet itself, or use excludePools',
  };
}

/** @param known the paths of the pods that the scope does hold */
function noTemplateFix(
  directive: Directive,
  sign: Unreached | undefined,
  known: readonly string[],
): string {
  if (sign?.kind === 'pod-spec') {
    const pattern = quote(pathPattern(sign.field));
    if (directive.kind === 'place') return `set podTemplatePath to ${pattern}`;
    return `call Placement.of(scope).addPodTemplatePath with ${pattern}`;
  }
  if (sign) return callToReach(sign);
  const byFields = 'for a custom resource with no list of containers, call addPodFields';
  if (namedPath(directive) === undefined) {
    return `pass a workload, or a scope that holds one; ${byFields}`;
  }
  return known.length > 0 ? `the pods here are at ${someOf(known)}; ${byFields}` : byFields;
}
