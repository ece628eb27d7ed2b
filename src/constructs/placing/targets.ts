import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Acknowledgement } from '../../model/annotations';
import { Json } from '../../model/json';
import {
  daemonSetName,
  describes,
  findSites,
  leadsTo,
  PodSite,
  rowOf,
} from '../../model/read/operators/sites';
import { matchesPath } from '../../model/read/path-pattern';
import { listItems } from '../../model/read/pod-templates';
import { CoverDirective, Directive, DIRECTIVES, PlaceDirective, PoolRecord } from '../records';

/** A pod template, and the directives that apply to it. */
export interface Target {
  /** The object that holds it: the rendered object, or an item of a `List`. */
  readonly item: Json;
  readonly template: PodSite;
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

/** What these say of an object stays true where it is excluded. */
const DESCRIPTIONS: readonly Directive['kind'][] = ['acknowledge', 'path', 'fields'];

/** The directives of a construct and of the scopes around it, outermost first. */
export function directivesOver(construct: IConstruct): Scoped[] {
  let found: Scoped[] = [];
  for (const scope of construct.node.scopes) {
    const own = DIRECTIVES.get(scope);
    if (!own) continue;
    if (own.some(({ kind }) => kind === 'exclude')) {
      found = found.filter(({ directive }) => DESCRIPTIONS.includes(directive.kind));
    }
    for (const directive of own) found.push({ directive, scope });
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

/** Empty when no directive is over the object. */
export function targetsOf(object: ApiObject, json: Json): Target[] {
  const over = directivesOver(object);
  if (over.length === 0) return [];
  const paths = namedPaths(unscoped(over));
  const nearestFirst = ofKind(unscoped(over), 'fields').reverse();
  const fields = nearestFirst.map((directive) => directive.fields);
  return listItems(json).flatMap((item) =>
    findSites(item, { paths, fields })
      .filter((site) => !rowOf(site)?.isDerived)
      .map((site) => targetOf(object, item, site, over)),
  );
}

function targetOf(
  object: ApiObject,
  item: Json,
  template: PodSite,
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

function appliesTo(directive: Directive, item: Json, site: PodSite): boolean {
  if (directive.kind === 'cover') return daemonSetName(item, site) !== undefined;
  // The DaemonSet controller takes the timer off these tolerations.
  if (directive.kind === 'failover') return daemonSetName(item, site) === undefined;
  if (directive.kind === 'fields') {
    return describes(directive.fields, item) && matchesPath(directive.fields.path, site.specPath);
  }
  const path = namedPath(directive);
  // A helper needs no GPU, and would only hold a GPU node, unless the call names it alone.
  if (directive.kind === 'place' && directive.gpus && rowOf(site)?.isHelper) {
    const others = findSites(item).filter((other) => !rowOf(other)?.isHelper);
    if (path === undefined || others.some((other) => leadsTo(path, item, other))) return false;
  }
  return path === undefined || leadsTo(path, item, site);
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
