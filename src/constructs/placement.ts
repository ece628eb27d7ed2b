import { ApiObject, Duration } from 'cdk8s';
import { IConstruct } from 'constructs';
import { checkOptions, secondsOf, tolerationsFrom } from './arguments';
import { INodePool } from './cluster';
import { direct, scopePath, templatePathFrom } from './placing/direct';
import { byPoolName, pathOf, poolRecord, Slot } from './records';
import { Toleration } from './toleration';
import { unique } from '../model/collections';
import { Fault, refuse, UserError } from '../model/problem';
import { PodFieldPaths, podFieldsFault } from '../model/read/operators/pod-fields';
import { quote } from '../model/text';

/** A finding that you accept. */
export interface AcknowledgeOptions {
  /** The rule's id, as the finding shows it. */
  readonly rule: string;

  /** Why it is fine. The report shows it, and the manifests do not. */
  readonly reason: string;

  /**
   * Accepts only the findings about this pool.
   * @default - all of the rule's findings under the scope
   */
  readonly pool?: INodePool;
}

const SCOPE = new Slot<IConstruct>('scope');

/**
 * Placement beyond `place` and `allow`. Each call covers every pod template under the scope, even
 * those added later.
 */
export class Placement {
  /** The placement of a workload, a chart, an `Include`, a `Helm` or any other construct. */
  public static of(scope: IConstruct): Placement {
    scopePath('Placement.of', scope);
    return new Placement(scope);
  }

  private constructor(scope: IConstruct) {
    SCOPE.set(this, scope);
  }

  /** Adds tolerations, after the pod's own. */
  public tolerate(...tolerations: Toleration[]): void {
    const scope = SCOPE.get(this)!;
    direct(scope, { kind: 'tolerate', tolerations: tolerationsFrom(pathOf(scope), tolerations) });
  }

  /**
   * Requires one of these pools, and tolerates the taints of all. Beside a `place` on one of them,
   * it keeps that call's options.
   */
  public anyOf(...pools: INodePool[]): void {
    const scope = SCOPE.get(this)!;
    const place = pathOf(scope);
    if (pools.length === 0) {
      throw UserError.at(place, { message: 'anyOf() was given no pool', fix: 'pass at least one' });
    }
    const records = unique(pools.map((pool) => poolRecord(place, pool))).sort(byPoolName);
    direct(scope, { kind: 'place', pools: records, widens: true });
  }

  /**
   * How long pods stay on a node that is not ready or unreachable, in place of 300 seconds. The
   * nearest scope's wins.
   */
  public failoverAfter(duration: Duration): void {
    const scope = SCOPE.get(this)!;
    const seconds = secondsOf(pathOf(scope), 'the failover time', duration);
    direct(scope, { kind: 'failover', seconds });
  }

  /**
   * Accepts a rule's findings on the workloads and pools under the scope. They stay in the report,
   * and fail nothing.
   */
  public acknowledge(options: AcknowledgeOptions): void {
    const scope = SCOPE.get(this)!;
    const place = pathOf(scope);
    checkOptions(place, options, { rule: 'value', reason: 'value', pool: 'value' });
    const { rule, reason, pool } = options ?? {};
    refuse(
      place,
      missingFault('rule', rule, 'use the id that the finding shows'),
      missingFault('reason', reason, 'say why the finding is fine'),
    );
    const poolName = pool && poolRecord(place, pool).declared.name;
    direct(scope, { kind: 'acknowledge', acknowledgement: { rule, reason, pool: poolName } });
  }

  /**
   * Says where a custom resource keeps a pod template or pod spec, so that it is placed and
   * checked.
   * @param path keys joined by dots, with `*` for every key or index, such as
   * `spec.workers.*.template`
   */
  public addPodTemplatePath(path: string): void {
    const scope = SCOPE.get(this)!;
    direct(scope, { kind: 'path', path: templatePathFrom(pathOf(scope), path) });
  }

  /**
   * Says where a custom resource keeps the placement fields of one kind of pod, so that it is
   * placed and checked. It reaches into the values of a HelmRelease or an Application too.
   */
  public addPodFields(fields: PodFieldPaths): void {
    const scope = SCOPE.get(this)!;
    const place = `${pathOf(scope)}: addPodFields()`;
    refuse(place, podFieldsFault(fields));
    if (fields.kind === undefined && !ApiObject.isApiObject(scope)) {
      refuse(place, {
        message: 'has no kind, and the scope may hold objects of many kinds',
        fix: 'set kind, or make the call on the one object',
      });
    }
    direct(scope, { kind: 'fields', fields: { ...fields } });
  }

  /**
   * Leaves the scope out of the placements, tolerations and covers of the scopes around it. Calls
   * on the scope itself or inside it still hold, and its pods are still checked.
   */
  public exclude(): void {
    direct(SCOPE.get(this)!, { kind: 'exclude' });
  }
}

function missingFault(name: string, value: unknown, fix: string): Fault | undefined {
  if (typeof value === 'string' && value.trim() !== '') return undefined;
  return { message: `acknowledge() needs a ${name}, but got ${quote(value)}`, fix };
}
