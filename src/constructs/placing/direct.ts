import { IConstruct } from 'constructs';
import { lateFault } from './late';
import { ofKind } from './targets';
import { Fault, refuse, UserError } from '../../model/problem';
import { list, quote } from '../../model/text';
import { describe, isConstruct } from '../arguments';
import { Directive, DIRECTIVES, pathOf, PLACED_BY_PROPS, PlaceDirective } from '../records';
import { installHooks } from '../synth/lifecycle';

/** The path of a scope that a caller passed. */
export function scopePath(call: string, scope: IConstruct): string {
  if (isConstruct(scope)) return pathOf(scope);
  throw UserError.at(call, {
    message: `the scope is ${describe(scope)}, but must be a construct`,
    fix: 'pass one workload, a chart, an Include or a Helm',
  });
}

export function templatePathFrom(place: string, path: string): string {
  if (typeof path === 'string' && /^[^,\s]+$/.test(path)) return path;
  throw UserError.at(place, {
    message: `${quote(path)} is not a path`,
    fix: 'join the keys with dots, and write * for any: spec.workers.*.template',
  });
}

/** Records a call on a scope. It takes effect when the scope's objects are rendered. */
export function direct(scope: IConstruct, directive: Directive): void {
  const earlier = DIRECTIVES.get(scope) ?? DIRECTIVES.set(scope, []);
  refuse(pathOf(scope), lateFault(scope) ?? conflictFault(scope, directive, earlier));
  earlier.push(directive);
  installHooks(scope);
}

/** Why a call cannot stand beside the earlier ones on its scope. */
function conflictFault(
  scope: IConstruct,
  directive: Directive,
  earlier: readonly Directive[],
): Fault | undefined {
  if (directive.kind === 'place') {
    return secondPlacementFault(scope, directive, ofKind(earlier, 'place'));
  }
  if (directive.kind === 'failover') {
    const agrees = ofKind(earlier, 'failover').every(
      ({ seconds }) => seconds === directive.seconds,
    );
    if (!agrees) return { message: 'has two failover timers', fix: 'call failoverAfter() once' };
  }
  if (directive.kind === 'cover' && ofKind(earlier, 'cover').length > 0) {
    return { message: 'is already cluster-wide', fix: 'give all the options in one call' };
  }
  return undefined;
}

function secondPlacementFault(
  scope: IConstruct,
  second: PlaceDirective,
  earlier: readonly PlaceDirective[],
): Fault | undefined {
  const first = earlier.find((other) => other.path === second.path && !goTogether(other, second));
  if (!first) return undefined;
  if (PLACED_BY_PROPS.get(scope) && !second.widens) return placedByPropsFault(first);
  if (poolNames(first) === poolNames(second)) {
    return {
      message: `is already placed on ${poolNames(first)}, and a second call cannot change that`,
      fix: 'give all the options in one call',
    };
  }
  return {
    message:
      `is already placed on ${poolNames(first)}, ` +
      `so it cannot be placed on ${poolNames(second)} too`,
    fix:
      'to let it run on either, call place() at most once, ' +
      'and Placement.of(scope).anyOf(a, b) with both pools',
  };
}

function placedByPropsFault(first: PlaceDirective): Fault {
  return {
    message: `is held to ${poolNames(first)} by its pool prop, which place() cannot change`,
    fix:
      'remove the call; to allow more pools, use Placement.of(workload).anyOf(a, b); ' +
      'to only prefer a pool, make a plain Deployment or Job, and place it with gpus and weight',
  };
}

function goTogether(a: PlaceDirective, b: PlaceDirective): boolean {
  return widens(a, b) || widens(b, a);
}

/** Whether one is an `anyOf` that includes the pool of the other, a `place`. */
function widens(anyOf: PlaceDirective, place: PlaceDirective): boolean {
  return anyOf.widens === true && !place.widens && anyOf.pools.includes(place.pools[0]);
}

function poolNames({ pools }: PlaceDirective): string {
  const names = pools.map((pool) => pool.declared.name);
  return list(names, 'or');
}
