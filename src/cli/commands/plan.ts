import { Argument, Command } from 'commander';
import { addKubectlFlags, checkKubectlFlags } from './plan-flags';
import { Severity } from '../../model/settings';
import { Change, ChangeFlags, parseChange } from '../../operations/plan/change';
import { planChange } from '../../operations/plan/plan';
import { Verb, VERBS } from '../../operations/plan/types';
import { formatPlanMarkdown } from '../../report/plan-markdown';
import { formatPlanText } from '../../report/plan-text';
import { requireNodes } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import { addInputFlags, addOutputFlag, viewFor } from '../options';
import { EXIT, print } from '../terminal';

const EXAMPLES = `
Write what you would have written after "kubectl". Nothing is changed.
  plan taint nodes worker-1 maintenance=true:NoExecute
  plan taint nodes -l '!node-role.kubernetes.io/control-plane' dedicated-
  plan label nodes worker-1 team=billing --overwrite
  plan drain worker-1 worker-2 --ignore-daemonsets
  plan drain -l pool=general --ignore-daemonsets --surge 1

Exit status: 1 when something would be lost or may stay Pending, 2 for what kubectl would refuse.`;

type Plan = ReturnType<typeof planChange>;

const FORMATS: Formats<Plan> = {
  ...usualFormats<Plan>(
    (plan, { wide, paint }) => formatPlanText(plan, wide, paint),
    (plan) => plan,
  ),
  markdown: (plan) => formatPlanMarkdown(plan),
};

/** Nodes have no namespace, and every pod on them counts. `-l` selects the nodes to change. */
const WHOLE_CLUSTER = { namespace: undefined, allNamespaces: true, selector: undefined };

export const summary = 'What would a taint, label, cordon or drain do to running pods?';

export function define(command: Command): void {
  addPlanArguments(command).action(() => run(command));
}

async function run(command: Command): Promise<void> {
  const change = changeOf(command);
  const view = await viewFor(command, ['workloads', 'pods', 'storage', 'budgets'], WHOLE_CLUSTER);
  requireNodes(view, { orPools: false });
  const plan = planChange(view, change);
  if (plan.findings.some(({ severity }) => severity === Severity.ERROR)) {
    process.exitCode = EXIT.findings;
  }
  print(FORMATS[command.opts().output](plan));
}

/** One command takes every verb, since kubectl lets flags come before the verb too. */
export function addPlanArguments(command: Command): Command {
  command
    .addArgument(new Argument('<command>', 'the kubectl command').choices(VERBS))
    .argument('[arguments...]', 'its arguments')
    .addHelpText('after', EXAMPLES);
  addInputFlags(command, { omit: ['namespace'], selects: 'nodes' });
  addOutputFlag(command, Object.keys(FORMATS));
  return addKubectlFlags(command);
}

/** The change that a parsed command line asks about. */
export function changeOf(command: Command): Change {
  const [verb, words] = command.processedArgs as [Verb, string[]];
  checkKubectlFlags(command, verb);
  return parseChange(verb, words, command.opts<ChangeFlags>());
}
