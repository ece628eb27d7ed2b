import { Command } from 'commander';
import { Gap } from '../../model/view';
import { formatCheckMarkdown } from '../../report/check-markdown';
import { formatCheckSarif } from '../../report/check-sarif';
import { formatCheckText } from '../../report/check-terminal';
import { partialJson } from '../../report/partial';
import { CheckReport } from '../../rules/finding';
import { checkChange, checkView, fails, unreadInScope } from '../check-view';
import { requireDeclaredPools, requireNodes, requireWorkloads } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import { viewOfNamed, WORKLOAD_NAMES } from '../names';
import { addInputFlags, addOutputFlag, baseViewFor, InputFlags, repeated } from '../options';
import { packageInfo } from '../package-info';
import { EXIT, print } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
  readonly failOnWarning?: boolean;
}

interface Answer {
  readonly report: CheckReport;
  readonly missing: readonly Gap[];
}

const FORMATS: Formats<Answer> = {
  ...usualFormats<Answer>(
    ({ report, missing }, style) => formatCheckText(report, missing, style),
    ({ report, missing }) => ({ ...report, ...partialJson(missing) }),
  ),
  sarif: ({ report, missing }) =>
    formatCheckSarif(report, { ...packageInfo(), root: process.cwd(), missing }),
  markdown: ({ report, missing }) => formatCheckMarkdown(report, missing),
};

export const summary = 'What is wrong with these workloads on these nodes?';

export function define(command: Command): void {
  addInputFlags(command);
  addOutputFlag(command, Object.keys(FORMATS));
  command
    .argument('[names...]', WORKLOAD_NAMES)
    .option(
      '--base <path>',
      'the pools as they were, to find what the change would strand; repeatable',
      repeated,
    )
    .option('--fail-on-warning', 'exit with 1 for a warning too')
    .action((_, flags: Flags) => run(command, flags));
}

async function run(command: Command, flags: Flags): Promise<void> {
  const { output, failOnWarning = false } = flags;
  // A change of pools reaches every namespace, whichever one the context is in.
  const wholeCluster = flags.base && flags.namespace === undefined ? { allNamespaces: true } : {};
  const view = await viewOfNamed(command, ['workloads', 'storage'], wholeCluster);
  requireNodes(view, { orPools: true });
  // What cannot be read is listed as not judged.
  if (unreadInScope(view).length === 0) requireWorkloads(view);
  const base = await baseViewFor(flags, view);
  if (base) requireDeclaredPools(base, view);
  const report = base ? checkChange(view, base) : checkView(view);
  if (fails(report, failOnWarning)) process.exitCode = EXIT.findings;
  print(FORMATS[output]({ report, missing: view.missing }));
}
