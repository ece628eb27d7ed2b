/**
 * Previews a kubectl command. `impacts` and `drain` say which pods leave, `arrivals` which pods then
 * ask for a node, and the simulation where those can land. The rest puts that into findings.
 */
import { accessFindings } from './access';
import { withBudgetFixes } from './budget-fixes';
import { budgetFindings } from './budgets';
import { Change } from './change';
import { comebackOf } from './comeback';
import { doCommands, drainCommands, undoCommands } from './commands';
import { consequencesOf } from './consequences';
import { isDaemonPod, PlanContext } from './context';
import { evictionFindings, notUndone, Row } from './findings';
import { gapsOf, partialFindings } from './gaps';
import { landingFindings } from './landing-findings';
import { Landings } from './landings';
import { revertFindings } from './reverts';
import { about, Impact, isLeaving, Plan, PlanFinding } from './types';
import { isFinished } from '../../model/cluster-pod';
import { Severity } from '../../model/settings';
import { View } from '../../model/view';

const SEVERITIES = [Severity.ERROR, Severity.WARNING, Severity.INFO];

/** What a kubectl command would do to a cluster. A command that kubectl would refuse throws. */
export function planChange(view: View, change: Change): Plan {
  const context = new PlanContext(view, change);
  const consequences = consequencesOf(context);
  const { budgets, impacts, landings } = consequences;
  const rows = impacts.map((impact) => rowOf(impact, landings, context));
  const pods = rows.map(({ planned }) => planned);
  const { starting, leastPending } = landings;
  const partial = gapsOf(impacts, context);
  const findings = [
    ...partialFindings(partial, impacts, context),
    ...targetFindings(context),
    ...budgetFindings(impacts, budgets),
    ...withBudgetFixes(evictionFindings(rows, context), consequences),
    ...landingFindings(pods, starting, leastPending, consequences),
    ...accessFindings(impacts, context),
    ...revertFindings(context),
  ].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const has = (rule: string): boolean => findings.some((finding) => finding.rule === rule);

  return {
    command: change.verb,
    nodes: context.targets.map(({ before, after }) => ({
      name: after.name,
      changed: before !== after,
    })),
    pods,
    starting,
    leastPending,
    findings,
    commands: {
      instead:
        change.verb === 'taint' && has('budget-broken')
          ? drainInstead(impacts, context)
          : undefined,
      do: doCommands(context),
      undo: undoCommands(context),
      notUndone: notUndone(rows, starting, has('lets-in')),
    },
    partial: partial.length > 0 ? partial : undefined,
  };
}

function rowOf(impact: Impact, { replacements }: Landings, context: PlanContext): Row {
  const { pod, fate, reason, afterSeconds, timerRunning, timerCancelled } = impact;
  const { namespace, workload } = context.whose(pod);
  const finished = isFinished(pod) || undefined;
  const planned = {
    namespace,
    workload,
    name: pod.name,
    node: pod.node!,
    finished,
    fate,
    afterSeconds,
    timerRunning,
    timerCancelled,
    toleratesEviction: impact.toleratesEviction,
    reason,
  };
  return {
    impact,
    planned: isLeaving(impact)
      ? Object.assign(planned, comebackOf(pod, context), { replacement: replacements.get(pod) })
      : planned,
  };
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
