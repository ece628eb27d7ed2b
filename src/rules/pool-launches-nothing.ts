import { Rule, Violation } from './rule';
import { PoolChoice } from '../machines';
import { isStrayValue, poolChoices } from './support/pool-choices';
import { Inventory } from '../model/inventory';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { quote } from '../model/text';

/** The node classes that EKS Auto Mode and AKS make by themselves. */
const BUILT_IN_CLASSES = ['NodeClass/default', 'AKSNodeClass/default', 'AKSNodeClass/system-surge'];

export const poolLaunchesNothing: Rule = {
  id: 'pool-launches-nothing',
  severity: Severity.ERROR,
  summary: 'No machine meets all the requirements of a pool.',
  *check(context) {
    for (const [pool, choice] of poolChoices(context)) {
      for (const problem of choice.problems) {
        const { kind, definite, message, fix } = problem;
        if (kind === 'wrong-key' || isStrayValue(problem)) continue;
        yield definite
          ? { pool, message: `can launch no node: ${message}`, fix }
          : { pool, message: `may launch no node: ${message}`, fix, severity: Severity.WARNING };
      }
      yield* otherNodeClass(pool, choice, context.inventory);
    }
  },
};

/** Only a warning, since the cluster may have the class from elsewhere. */
function* otherNodeClass(
  pool: Pool,
  { nodeClassRef, nodeClass }: PoolChoice,
  { nodeClasses, hiddenKinds }: Inventory,
): Iterable<Violation> {
  if (!nodeClassRef || nodeClass || pool.declared!.external) return;
  const { kind, name } = nodeClassRef;
  const given = [...nodeClasses.values()].filter((other) => other.kind === kind);
  if (given.length !== 1 || hiddenKinds.has(kind)) return;
  if (BUILT_IN_CLASSES.includes(`${kind}/${name}`)) return;
  const only = quote(given[0].name);
  yield {
    pool,
    severity: Severity.WARNING,
    message: `may launch no node: it names the ${kind} ${quote(name)}, but the only one here is ${only}`,
    fix: `name ${only} as its node class, or add ${quote(name)}`,
  };
}
