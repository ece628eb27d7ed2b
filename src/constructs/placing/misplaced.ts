import { IConstruct } from 'constructs';
import { ofKind, targetsOf } from './targets';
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
  const errors = new Set<string>();
  const reached = new Map<Directive, number>();
  const won = new Map<Directive, number>();
  const tally = (counts: Map<Directive, number>, directive: Directive): unknown =>
    counts.set(directive, (counts.get(directive) ?? 0) + 1);
  const directed = constructsIn(app).filter((construct) => DIRECTIVES.get(construct));
  if (directed.length === 0) return;

  for (const [object, json] of manifests) {
    for (const { directives, placement, pools: placedOn, cover } of targetsOf(object, json)) {
      directives.forEach((directive) => tally(reached, directive));
      if (placement) tally(won, placement);
      const governing = governingCluster(object);
      const pools = [...placedOn, ...ofKind(directives, 'allow').map(({ pool }) => pool)];
      const foreign = [...pools.map((pool) => pool.cluster), cover?.cluster].find(
        (cluster) => cluster && cluster !== governing,
      );
      if (!foreign) continue;
      errors.add(
        UserError.at(pathOf(object), {
          message: `uses the pools of the cluster ${foreign.name}, but ${governing ? `belongs to ${governing.name}` : 'is outside its scopes'}`,
          fix: `add its chart to the scopes of ${pathOf(foreign.construct)}${governing ? `, or use a pool of ${governing.name}` : ''}`,
        }).message,
      );
    }
  }

  for (const scope of directed) {
    for (const directive of DIRECTIVES.get(scope)!) {
      const fault = reached.has(directive)
        ? gpuFault(directive, won.get(directive) ?? 0)
        : unreachedFault(directive, scope, manifests);
      if (fault) errors.add(UserError.at(pathOf(scope), fault).message);
    }
  }
  if (errors.size > 0) throw new UserError([...errors].join('\n'));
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
  const path = 'path' in directive ? directive.path : undefined;
  if (path === undefined && inside.some(([object, json]) => targetsOf(object, json).length > 0)) {
    return directive.kind === 'failover'
      ? {
          message: `${call} found only DaemonSets here, whose pods stay on a failed node`,
          fix: 'remove the call',
        }
      : {
          message: `${call} found only cluster-wide agents here, which it skips`,
          fix: 'place the DaemonSet itself, or use excludePools',
        };
  }
  const guess = inside
    .flatMap(([, json]) => listItems(json))
    .map(guessPodSpec)
    .find(Boolean);
  const option =
    directive.kind === 'place'
      ? 'set podTemplatePath to'
      : 'call Placement.of(scope).addPodTemplatePath with';
  return {
    message: `${call} found no pod template ${path === undefined ? 'here' : `at ${quote(path)}`}`,
    fix: guess
      ? `${option} ${quote(pathPattern(guess))}`
      : path === undefined
        ? 'pass a workload, or a scope that holds one'
        : 'a pod spec is known by its list of containers, which may be empty',
  };
}
