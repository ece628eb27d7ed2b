import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Acknowledgement, ANNOTATION } from '../../model/annotations';
import { Json } from '../../model/json';
import {
  findPodTemplates,
  listItems,
  PodTemplate,
  templatesAt,
} from '../../model/read/pod-templates';
import { annotationList } from '../../model/read/workload';
import { isDaemonSet } from '../../model/workload';
import { CoverDirective, Directive, DIRECTIVES, PlaceDirective, PoolRecord } from '../records';

/** A pod template, and the directives that bear on it. */
export interface Target {
  /** The object that holds it: the rendered object, or an item of a `List`. */
  readonly item: Json;
  readonly template: PodTemplate;
  /** Outermost first. */
  readonly directives: readonly Directive[];
  /** The one that wins. */
  readonly placement?: PlaceDirective;
  /** The pools that it may run on by that: the placement's, or those of an `anyOf` beside it. */
  readonly pools: readonly PoolRecord[];
  /** Whether it must run on one of them. */
  readonly required: boolean;
  readonly cover?: CoverDirective;
}

interface Scoped {
  readonly directive: Directive;
  readonly scope: IConstruct;
}

/** The directives of a construct and of the scopes around it, outermost first. */
export function directivesOver(construct: IConstruct): Scoped[] {
  const found: Scoped[] = [];
  for (let scope: IConstruct | undefined = construct; scope; scope = scope.node.scope) {
    const own = DIRECTIVES.get(scope);
    for (let i = own ? own.length - 1 : -1; i >= 0; i--) {
      found.unshift({ directive: own![i], scope });
    }
  }
  return found;
}

export function ofKind<K extends Directive['kind']>(
  directives: readonly Directive[],
  kind: K,
): Extract<Directive, { kind: K }>[] {
  return directives.filter(
    (directive): directive is Extract<Directive, { kind: K }> => directive.kind === kind,
  );
}

/** Nearest first. */
export function acknowledgementsOver(construct: IConstruct): Acknowledgement[] {
  return directivesOver(construct)
    .flatMap(({ directive }) =>
      directive.kind === 'acknowledge' ? [directive.acknowledgement] : [],
    )
    .reverse();
}

/** Empty when no directive is over the object. */
export function targetsOf(object: ApiObject, json: Json): Target[] {
  const over = directivesOver(object);
  if (over.length === 0) return [];
  const paths = over.flatMap(({ directive }) =>
    'path' in directive && directive.path !== undefined ? [directive.path] : [],
  );
  return listItems(json).flatMap((item) =>
    findPodTemplates(item, [...paths, ...annotationList(item, ANNOTATION.podTemplates)]).map(
      (template) => {
        const cover = isDaemonSet({ kind: item.kind })
          ? over.filter(({ directive }) => directive.kind === 'cover').pop()
          : undefined;
        const directives = over.filter(
          (scoped) =>
            bearsOn(scoped.directive, item, template) &&
            !(cover && skipsAgent(scoped, cover.scope, object)),
        );
        const { placement, pools, required } = nearestPlacement(directives);
        return {
          item,
          template,
          directives: directives.map(({ directive }) => directive),
          placement,
          pools,
          required,
          cover: cover?.directive as CoverDirective | undefined,
        };
      },
    ),
  );
}

function bearsOn(directive: Directive, item: Json, template: PodTemplate): boolean {
  if (directive.kind === 'cover') return isDaemonSet({ kind: item.kind });
  // The DaemonSet controller takes the timer off these tolerations.
  if (directive.kind === 'failover') return !isDaemonSet({ kind: item.kind });
  if (!('path' in directive) || directive.path === undefined) return true;
  return templatesAt(item, directive.path).some(
    ({ specPath }) => String(specPath) === String(template.specPath),
  );
}

/**
 * Placing a chart leaves its cluster-wide agents alone. Only a placement made on the agent itself,
 * or inside its cover, holds it.
 */
function skipsAgent({ directive, scope }: Scoped, covered: IConstruct, object: ApiObject): boolean {
  if (
    directive.kind !== 'place' ||
    scope === object ||
    (scope === object.node.scope && object.node.id === 'Resource')
  ) {
    return false;
  }
  return covered.node.scopes.includes(scope);
}

// On one scope, a placement that names a path is nearer than one that does not.
function nearestPlacement(
  directives: readonly Scoped[],
): Pick<Target, 'placement' | 'pools' | 'required'> {
  const placements = directives.filter(({ directive }) => directive.kind === 'place');
  const nearest = ofKind(
    placements
      .filter(({ scope }) => scope === placements[placements.length - 1].scope)
      .map((p) => p.directive),
    'place',
  );
  const exactness = ({ path }: PlaceDirective): number =>
    path === undefined ? -1000 : -path.split('*').length;
  const anyOf = nearest.find(({ widens }) => widens);
  const placement =
    nearest
      .filter((other) => other !== anyOf)
      .sort((a, b) => exactness(a) - exactness(b))
      .pop() ?? anyOf;
  const choice = placement?.path === undefined ? (anyOf ?? placement) : placement;
  return {
    placement,
    pools: choice?.pools ?? [],
    required: choice !== undefined && choice.weight === undefined,
  };
}
