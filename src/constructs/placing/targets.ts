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

/** A pod template, and the directives that apply to it. */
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

/** A directive, with the scope that the call was made on. */
interface Scoped {
  readonly directive: Directive;
  readonly scope: IConstruct;
}

/** The directives of a construct and of the scopes around it, outermost first. */
export function directivesOver(construct: IConstruct): Scoped[] {
  const found: Scoped[] = [];
  for (const scope of construct.node.scopes) {
    for (const directive of DIRECTIVES.get(scope) ?? []) found.push({ directive, scope });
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
  const directives = unscoped(directivesOver(construct));
  const outermostFirst = ofKind(directives, 'acknowledge').map((each) => each.acknowledgement);
  return outermostFirst.reverse();
}

/** The path of pod templates to which a call was confined, if any. */
export function namedPath(directive: Directive): string | undefined {
  return 'path' in directive ? directive.path : undefined;
}

export function namedPaths(directives: readonly Directive[]): string[] {
  return directives.map(namedPath).filter((path) => path !== undefined);
}

/** For two templates of one object. */
export function isSameTemplate(a: PodTemplate, b: PodTemplate): boolean {
  return String(a.specPath) === String(b.specPath);
}

/** Empty when no directive is over the object. */
export function targetsOf(object: ApiObject, json: Json): Target[] {
  const over = directivesOver(object);
  if (over.length === 0) return [];
  const paths = namedPaths(unscoped(over));
  return listItems(json).flatMap((item) => {
    const annotated = annotationList(item, ANNOTATION.podTemplates);
    const templates = findPodTemplates(item, [...paths, ...annotated]);
    return templates.map((template) => targetOf(object, item, template, over));
  });
}

function targetOf(
  object: ApiObject,
  item: Json,
  template: PodTemplate,
  over: readonly Scoped[],
): Target {
  let applying = over.filter(({ directive }) => appliesTo(directive, item, template));
  const cover = applying.filter(({ directive }) => directive.kind === 'cover').at(-1);
  if (cover) applying = applying.filter((scoped) => !skipsAgent(scoped, cover.scope, object));
  return {
    item,
    template,
    directives: unscoped(applying),
    cover: cover?.directive as CoverDirective | undefined,
    ...nearestPlacement(applying),
  };
}

function unscoped(scoped: readonly Scoped[]): Directive[] {
  return scoped.map(({ directive }) => directive);
}

function appliesTo(directive: Directive, item: Json, template: PodTemplate): boolean {
  if (directive.kind === 'cover') return isDaemonSet({ kind: item.kind });
  // The DaemonSet controller takes the timer off these tolerations.
  if (directive.kind === 'failover') return !isDaemonSet({ kind: item.kind });
  const path = namedPath(directive);
  if (path === undefined) return true;
  return templatesAt(item, path).some((named) => isSameTemplate(named, template));
}

/**
 * Placing a chart leaves its cluster-wide agents alone. Only a placement made on the agent itself,
 * or inside its cover, holds it.
 */
function skipsAgent({ directive, scope }: Scoped, covered: IConstruct, object: ApiObject): boolean {
  if (directive.kind !== 'place') return false;
  // A cdk8s-plus workload keeps its object in a child named `Resource`.
  const isItsWorkload = scope === object.node.scope && object.node.id === 'Resource';
  if (scope === object || isItsWorkload) return false;
  return covered.node.scopes.includes(scope);
}

/**
 * The nearest scope with a placement decides. There, the most exact `place` gives the options, and
 * an `anyOf` beside it gives the pools, unless that `place` names a path.
 */
function nearestPlacement(
  directives: readonly Scoped[],
): Pick<Target, 'placement' | 'pools' | 'required'> {
  const placements = directives.filter(({ directive }) => directive.kind === 'place');
  const nearestScope = placements.at(-1)?.scope;
  const onNearestScope = placements.filter(({ scope }) => scope === nearestScope);
  const nearest = ofKind(unscoped(onNearestScope), 'place');

  const anyOf = nearest.find(({ widens }) => widens);
  const places = nearest.filter((other) => other !== anyOf);
  places.sort((a, b) => vagueness(b) - vagueness(a));
  const placement = places.at(-1) ?? anyOf;
  if (!placement) return { pools: [], required: false };

  const chooser = anyOf && placement.path === undefined ? anyOf : placement;
  return { placement, pools: chooser.pools, required: chooser.weight === undefined };
}

/** A path is vaguer with each `*`, and no path is vaguest. */
function vagueness({ path }: PlaceDirective): number {
  return path === undefined ? Number.MAX_SAFE_INTEGER : path.split('*').length;
}
