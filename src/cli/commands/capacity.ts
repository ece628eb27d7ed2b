import { Command } from 'commander';
import { readPrices } from '../../input/read-prices';
import { capacity } from '../../operations/capacity/capacity';
import { capacityChanges } from '../../operations/capacity/changes';
import { subjectOfBase, subjectOfView } from '../../operations/capacity/subject';
import { CapacityReport, CapacityVerdict } from '../../operations/capacity/types';
import {
  capacityData,
  CapacityOutput,
  formatCapacityMarkdown,
  formatCapacityText,
} from '../../report/capacity';
import { fails } from '../check-view';
import { requireNodes, requireWorkloads } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import {
  addInputFlags,
  addOutputFlag,
  baseViewFor,
  InputFlags,
  repeated,
  viewFor,
} from '../options';
import { EXIT, print } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
  readonly base?: readonly string[];
  readonly prices?: string;
  readonly failOnWarning?: boolean;
}

const FORMATS: Formats<CapacityOutput> = {
  ...usualFormats(formatCapacityText, capacityData),
  markdown: formatCapacityMarkdown,
};

export const summary = 'How many nodes does this take: now, at its peak, and without a zone?';

export function define(command: Command): void {
  addInputFlags(command, { omit: ['namespace', 'selector'] });
  addOutputFlag(command, Object.keys(FORMATS));
  command
    .option('-n, --namespace <name>', 'the namespace of manifests that name none')
    .option('-A, --all-namespaces', 'every namespace, as it always counts')
    .option('--base <path>', 'show what changed since these files; repeatable', repeated)
    .option('--prices <path>', 'a CSV file of machine types and hourly prices; packs for cost')
    .option('--fail-on-warning', 'exit with 1 for a warning, or any scenario that does not fit')
    .action((flags: Flags) => run(command, flags));
}

async function run(command: Command, flags: Flags): Promise<void> {
  const prices = flags.prices === undefined ? undefined : readPrices(flags.prices);
  const view = await viewFor(command, ['workloads', 'storage'], { allNamespaces: true });
  requireNodes(view, { orPools: true });
  requireWorkloads(view);
  const base = await baseViewFor(flags, view);

  const { missing } = view;
  const request = { prices, isPartial: missing.length > 0 };
  const report = capacity(subjectOfView(view), request);
  const changes = base && capacityChanges(capacity(subjectOfBase(base, view), request), report);
  if (isFailure(report, flags.failOnWarning ?? false)) process.exitCode = EXIT.findings;
  print(FORMATS[flags.output]({ report, changes, missing }));
}

function isFailure(report: CapacityReport, onWarning: boolean): boolean {
  const judged = report.scenarios.filter(({ name }) => onWarning || name === 'steady');
  const isShort = judged.some(
    ({ fits, acknowledged }) => fits === CapacityVerdict.NO && !acknowledged,
  );
  return isShort || fails(report, onWarning);
}
