/**
 * Previews a kubectl command. `impacts` and `drain` say which pods leave, `arrivals` which pods then
 * ask for a node, and the simulation where those can land. The rest puts that into findings.
 */
import { accessFindings } from './access';
import { withBudgetFixes } from './budget-fixes';
import { budgetFindings } from './budgets';
import { Change } from './change';
import { doCommands, drainCommands, undoCommands } from './commands';
import { isDaemonPod, PlanContext } from './context';
import { evictionFindings, notUndone, rowsOf } from './findings';
import { gapsOf, partialFindings } from './gaps';
import { landingFindings } from './landing-findings';
import { consequencesOf } from './replan';
import { revertFindings } from './reverts';
import { rollingOf, stepFindings } from './steps';
import { about, Impact, Plan, PlanFinding } from './types';
import { isFinished } from '../../model/cluster-pod';
import { Severity } from '../../model/settings';
import { View } from '../../model/view';

const SEVERITIES = [Severity.ERROR, Severity.WARNING, Severity.INFO];

/** What a kubectl command would do to a cluster. A command that kubectl would refuse throws. */
export function planChange(view: View, change: Change): Plan {
  const context = new PlanContext(view, change);
  const consequences = consequencesOf(context);
  const { budgets, impacts, landings } = consequences;
  const rows = rowsOf(consequences);
  const { pace } = change;
  const pods = rows.map(({ planned }) => planned);
  const { starting, leastPending } = landings;
  const partial = gapsOf(impacts, context);
  const findings = [
    ...partialFindings(partial, impacts, context),
    ...targetFindings(context),
    ...(pace ? stepFindings(consequences, pace) : budgetFindings(impacts, budgets)),
    ...withBudgetFixes(evictionFindings(rows, context), consequences),
    ...landingFindings(pods, starting, leastPending, consequences),
    // A replaced node shuts nobody out.
    ...(pace ? [] : accessFindings(impacts, context)),
    ...revertFindings(context),
  ].sort((a, b) => rankOf(a) - rankOf(b));
  const has = (rule: string): boolean => findings.some((finding) => finding.rule === rule);

  return {
    command: change.verb,
    nodes: context.targets.map(({ before, after }) => ({
      name: after.name,
      changed: before !== after,
    })),
    rolling: pace && rollingOf(consequences, pace),
    pods,
    starting,
    leastPending,
    findings,
    commands: {
      instead:
        change.verb === 'taint' && has('budget-broken')
          ? drainInstead(impacts, context)
          : undefined,
      // Pasted together, the drains of all the steps would leave no node.
      do: pace ? [] : doCommands(context),
      undo: pace ? [] : undoCommands(context),
      notUndone: pace ? [] : notUndone(rows, starting, has('lets-in')),
    },
    partial: partial.length > 0 ? partial : undefined,
  };
}

/** A stall comes after the other errors, since one of them is its cause and has the better fix. */
function rankOf({ severity, rule }: PlanFinding): number {
  return 2 * SEVERITIES.indexOf(severity) + Number(rule === 'drain-may-stall');
}

function targetFindings({ targets, change }: PlanContext): PlanFinding[] {
  const none = {
    rule: 'no-nodes',
    severity: Severity.WARNING,
    message: 'no node matches the selector',
    subjects: [],
    fix: 'compare it with "kubectl get nodes --show-labels"',
  };
  return [
    ...(targets.length === 0 ? [none] : []),
    ...about(change.selector ? change.names : [], () => ({
      rule: 'names-ignored',
      severity: Severity.WARNING,
      message: 'beside --all or -l, kubectl taint ignores node names',
      fix: 'give either names or the flag',
    })),
  ];
}

// The drain gets just the flags without which kubectl would refuse it.
function drainInstead(impacts: readonly Impact[], context: PlanContext): string[] {
  const running = impacts
    .map(({ pod }) => pod)
    .filter(
      (pod) => !pod.mirror && !isFinished(pod) && (!isDaemonPod(pod) || context.isOrphan(pod)),
    );
  return drainCommands(context.targets, {
    ...context.change.flags,
    ignoreDaemonsets: true,
    deleteEmptydirData: running.some(({ pod }) => pod.hasEmptyDir),
    force: running.some((pod) => !pod.owner || isDaemonPod(pod)),
  });
}
