import { Rule, Violation } from './rule';
import { TaintIndex } from './support/taint-index';
import { listTaints } from '../advice/phrases';
import { append } from '../model/collections';
import { Pool, Reservation } from '../model/pool';
import { Severity } from '../model/settings';
import { Taint } from '../model/taint';
import { list } from '../model/text';
import {
  couldEnter,
  isAdmitted,
  labelKnowledge,
  LabelKnowledge,
} from '../scheduling/admission/reservation';
import { FittedWorkload } from '../simulation/fit-workloads';

/** What the admission policy of a reserved pool goes by. */
interface Policy {
  readonly pool: Pool;
  readonly reservation: Reservation;
  readonly labels: LabelKnowledge;
  readonly nodeNames: ReadonlySet<string>;
}

/** Tells at synth what the pool's admission policy would say at deploy. */
export const reservedPool: Rule = {
  id: 'reserved-pool',
  severity: Severity.ERROR,
  summary: 'The policy of a reserved pool would refuse the workload.',
  *check({ workloads, pools }) {
    const declaredPools = pools.flatMap((pool) => pool.declared ?? []);
    const reserved = pools.filter((pool) => pool.declared?.reservation);
    const entrants = possibleEntrants(reserved, workloads);

    for (const pool of reserved) {
      const declared = pool.declared!;
      const policy: Policy = {
        pool,
        reservation: declared.reservation!,
        labels: labelKnowledge(declared, declaredPools),
        nodeNames: new Set(declared.nodeNames ?? realNodeNames(pool)),
      };
      for (const fitted of entrants.get(pool) ?? []) {
        const violation = violationOf(fitted, policy);
        if (violation) yield violation;
      }
    }
  },
};

/** For each pool, the workloads that name a node or may tolerate its taints. No other can enter. */
function possibleEntrants(
  reserved: readonly Pool[],
  workloads: readonly FittedWorkload[],
): Map<Pool, FittedWorkload[]> {
  const taintsOf = (pool: Pool): readonly Taint[] => pool.declared!.reservation!.taints;
  const index = new TaintIndex(reserved, taintsOf);
  const untainted = reserved.filter((pool) => taintsOf(pool).length === 0);

  const entrants = new Map<Pool, FittedWorkload[]>();
  for (const fitted of workloads) {
    const { workload, pod } = fitted;
    const tolerated = index.poolsMatching([...pod.tolerations, ...workload.pod.tolerations]);
    const pools = pod.nodeName === undefined ? new Set([...tolerated, ...untainted]) : reserved;
    for (const pool of pools) append(entrants, pool, fitted);
  }
  return entrants;
}

function realNodeNames({ hosts }: Pool): string[] {
  return hosts.filter((host) => !host.open).map((host) => host.name);
}

function violationOf({ workload, pod }: FittedWorkload, policy: Policy): Violation | undefined {
  const { pool, reservation, labels, nodeNames } = policy;
  if (isAdmitted(workload, reservation)) return undefined;

  const refusal = (cause: string, remedy: string): Violation => ({
    workload,
    pool,
    severity: reservation.mode === 'warn' ? Severity.WARNING : undefined,
    message:
      `${cause} in namespace ${workload.namespace}, ` +
      `but ${pool.name} is reserved for ${list(reservation.namespaces)}`,
    fix: `${remedy}, or add ${workload.namespace} to reservedFor on ${pool.path}`,
  });

  if (pod.nodeName !== undefined && nodeNames.has(pod.nodeName)) {
    return refusal(`names the node ${pod.nodeName}`, 'remove nodeName');
  }
  // The policy sees both the template and the pod that admission makes of it.
  if (couldEnter(pod, reservation, labels) || couldEnter(workload.pod, reservation, labels)) {
    const cause = `tolerates ${listTaints(reservation.taints)}`;
    return refusal(cause, 'place it on another pool, or remove the toleration');
  }
  return undefined;
}
