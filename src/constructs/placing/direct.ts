import { IConstruct } from 'constructs';
import { ofKind } from './targets';
import { UserError } from '../../model/problem';
import { list, quote } from '../../model/text';
import { describe, isConstruct } from '../arguments';
import { Directive, DIRECTIVES, pathOf, PlaceDirective } from '../records';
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
  const place = pathOf(scope);
  const names = ({ pools }: PlaceDirective): string =>
    list(
      pools.map((pool) => pool.declared.name),
      'or',
    );
  const rival =
    directive.kind === 'place' &&
    ofKind(earlier, 'place').find(
      (other) => other.path === directive.path && !goTogether(other, directive),
    );
  if (rival) {
    throw UserError.at(place, {
      message: `is already placed on ${names(rival)}, so it cannot be placed on ${names(directive)} too`,
      fix: 'to let it run on either, call place() at most once, and Placement.of(scope).anyOf(a, b) with both pools',
    });
  }
  if (
    directive.kind === 'failover' &&
    ofKind(earlier, 'failover').some(({ seconds }) => seconds !== directive.seconds)
  ) {
    throw UserError.at(place, {
      message: 'has two failover timers',
      fix: 'call failoverAfter() once',
    });
  }
  if (directive.kind === 'cover' && ofKind(earlier, 'cover').length > 0) {
    throw UserError.at(place, {
      message: 'is already cluster-wide',
      fix: 'give all the options in one call',
    });
  }
  earlier.push(directive);
  installHooks(scope);
}

function goTogether(a: PlaceDirective, b: PlaceDirective): boolean {
  const [wide, narrow] = a.widens ? [a, b] : [b, a];
  return wide.widens === true && !narrow.widens && wide.pools.includes(narrow.pools[0]);
}
