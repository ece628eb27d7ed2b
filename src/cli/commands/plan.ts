import { Argument, Command } from 'commander';
import { addKubectlFlags, checkKubectlFlags } from './plan-flags';
import { Severity } from '../../model/settings';
import { Change, ChangeFlags, parseChange } from '../../operations/plan/change';
import { planChange } from '../../operations/plan/plan';
import { Verb, VERBS } from '../../operations/plan/types';
import { formatJson } from '../../report/plain-text';
import { formatPlanMarkdown } from '../../report/plan-markdown';
import { formatPlanText } from '../../report/plan-text';
import { addInputFlags, addOutputFlag, requireNodes, viewFor } from '../options';
import { EXIT, print, stdoutPaint } from '../terminal';

const EXAMPLES = `
Write what you would have written after "kubectl". Nothing is changed.
  plan taint nodes worker-1 maintenance=true:NoExecute
  plan taint nodes -l '!node-role.kubernetes.io/control-plane' dedicated-
  plan label nodes worker-1 team=billing --overwrite
  plan drain worker-1 worker-2 --ignore-daemonsets

Exit status: 1 when something would be lost or may stay Pending, 2 for what kubectl would refuse.`;

export function define(command: Command): void {
  addPlanArguments(command).action(async () => {
    const change = changeOf(command);
    // Nodes have no namespace, and every pod on them counts.
    const view = await viewFor(command, ['workloads', 'pods', 'storage', 'budgets'], {
      namespace: undefined,
      allNamespaces: true,
      selector: undefined,
    });
    requireNodes(view, { orPools: false });
    const plan = planChange(view, change);
    if (plan.findings.some(({ severity }) => severity === Severity.ERROR)) {
      process.exitCode = EXIT.findings;
    }
    const { output } = command.opts();
    print(
      output === 'json'
        ? formatJson(plan)
        : output === 'markdown'
          ? formatPlanMarkdown(plan)
          : formatPlanText(plan, output === 'wide', stdoutPaint()),
    );
  });
}

/** One command takes every verb, since kubectl lets flags come before the verb too. */
export function addPlanArguments(command: Command): Command {
  command
    .addArgument(new Argument('<command>', 'the kubectl command').choices(VERBS))
    .argument('[arguments...]', 'its arguments')
    .addHelpText('after', EXAMPLES);
  return addKubectlFlags(
    addOutputFlag(addInputFlags(command, { omit: ['namespace'], selects: 'nodes' }), [
      'text',
      'wide',
      'json',
      'markdown',
    ]),
  );
}

/** The change that a parsed command line asks about. */
export function changeOf(command: Command): Change {
  const [verb, words] = command.processedArgs as [Verb, string[]];
  checkKubectlFlags(command, verb);
  return parseChange(verb, words, command.opts<ChangeFlags>());
}
