import { RuleContext } from '../rules/rule';
import { mayRunUndeclared, UNDECLARED_NODES_CODE } from '../rules/support/undeclared';
import { scores } from '../scheduling/ranking';
import { unknownCodes } from '../scheduling/reason';
import { describeFit } from '../scheduling/wording';
import { FittedWorkload } from '../simulation/fit-workloads';

/** Whether a workload can run on a pool. */
export enum Verdict {
  /** A pod would be bound there, and not evicted at once. */
  YES = 'yes',
  /** It would not. */
  NO = 'no',
  /** It depends on something that is not declared, such as the size of a node. */
  UNKNOWN = 'unknown',
}

/** One workload on one pool. */
export interface PoolVerdict {
  /** The workload's construct path. */
  readonly path: string;

  /**
   * The pool's name, or `(undeclared nodes)` where `hasUndeclaredNodes` leaves those open to the
   * workload.
   */
  readonly pool: string;

  /** Whether it can run there. */
  readonly verdict: Verdict;

  /** Every reason against, and for an unknown verdict, what could not be judged. */
  readonly reasons: string[];

  /**
   * The kinds of what could not be judged.
   *
   * Unlike the sentences of `reasons`, a code never changes, though new ones may be added:
   *
   * - `resource`, `label`, `limits`: a node's size, a label, or the room under the pool's limits
   * - `undeclared-nodes`, `unseen-node`: nodes that are not declared, or do not exist yet
   * - `node-name`: the pool of a named node
   * - `runtime-class`, `volume-claim`, `resource-claim`: an object that the pod refers to
   * - `scheduler`, `gate`: what another scheduler or a scheduling gate will do
   * - `devices`, `feature`, `gang`: DRA's devices, a node's declared features, or the pod's gang
   * - `pod-affinity`, `agent`: where other pods run
   * - `token`: a value that the AWS CDK fills in at deployment
   * - `unread`, `operator`: the pods of a custom resource, or what its operator decides of them
   * @default - the verdict is not unknown
   */
  readonly codes?: string[];

  /**
   * The scheduler's points for soft taints and preferences, from 0 to 500. Load counts too, so the
   * highest need not win.
   * @default - it cannot run there
   */
  readonly score?: number;
}

const UNDECLARED_NODES = '(undeclared nodes)';

export function verdictsOf(fitted: FittedWorkload, context: RuleContext): PoolVerdict[] {
  const { path } = fitted.workload;
  const points = scores(
    fitted.pod,
    fitted.reachable.map(({ host }) => host),
  );
  const rows = fitted.fits().map((fit): PoolVerdict => {
    const score = points[fitted.reachable.indexOf(fit)];
    return {
      path,
      pool: fit.pool.name,
      verdict: fit.verdict as Verdict,
      reasons: describeFit(fit),
      ...(fit.verdict === 'unknown' && { codes: unknownCodes(fit) }),
      ...(score !== undefined && { score }),
    };
  });
  if (fitted.refusals.length > 0 || !mayRunUndeclared(fitted, context)) return rows;
  return [
    ...rows,
    {
      path,
      pool: UNDECLARED_NODES,
      verdict: Verdict.UNKNOWN,
      reasons: ['nothing holds it to a declared pool'],
      codes: [UNDECLARED_NODES_CODE],
    },
  ];
}
