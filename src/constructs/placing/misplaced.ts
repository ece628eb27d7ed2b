import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { namedPath, ofKind, Target, targetsOf } from './targets';
import { groupBy } from '../../model/collections';
import { Json } from '../../model/json';
import { Fault, UserError } from '../../model/problem';
import { guessPodSpec, listItems, pathPattern } from '../../model/read/pod-templates';
import { quote } from '../../model/text';
import { Directive, DIRECTIVES, governingCluster, pathOf } from '../records';
import { constructsIn, Manifests } from '../synth/hooks';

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
  if (directive.kind === 'acknowledge') return undefined;
  const call = CALLS[directive.kind];
  if (directive.kind === 'cover') {
    return {
      message: `${call} found no DaemonSet here`,
      fix: 'pass the DaemonSet, or a scope that holds it',
    };
  }

  const inside = [...manifests].filter(([object]) => object.node.scopes.includes(scope));
  const path = namedPath(directive);
  if (path === undefined && inside.some(([object, json]) => targetsOf(object, json).length > 0)) {
    return skippedFault(call, directive);
  }
  const where = path === undefined ? 'here' : `at ${quote(path)}`;
  const objects = inside.map(([, json]) => json);
  return {
    message: `${call} found no pod template ${where}`,
    fix: noTemplateFix(directive, objects),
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

function noTemplateFix(directive: Directive, objects: readonly Json[]): string {
  const items = objects.flatMap((json) => listItems(json));
  const guess = items.map(guessPodSpec).find(Boolean);
  if (guess) {
    const pattern = quote(pathPattern(guess));
    if (directive.kind === 'place') return `set podTemplatePath to ${pattern}`;
    return `call Placement.of(scope).addPodTemplatePath with ${pattern}`;
  }
  if (namedPath(directive) === undefined) return 'pass a workload, or a scope that holds one';
  return 'a pod spec is known by its list of containers, which may be empty';
}
