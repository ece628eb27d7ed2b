import { Command } from 'commander';
import { keyFault, valueFault } from '../../model/names';
import { refuse, UserError } from '../../model/problem';
import { didYouMean } from '../../model/spelling';
import { effectFault, parseTaint, Taint } from '../../model/taint';
import { quote } from '../../model/text';
import { Toleration } from '../../model/toleration';
import { Gap, View } from '../../model/view';
import { audit, AuditReport } from '../../operations/audit/audit';
import { refuseUnmatched } from '../../operations/audit/unmatched';
import { auditText } from '../../report/audit-text';
import { partialJson, partialText } from '../../report/partial';
import { fails } from '../check-view';
import { requireNodes } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import { refuseFiles } from '../names';
import { addInputFlags, addOutputFlag, InputFlags, repeated, viewFor } from '../options';
import { EXIT, print } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
  readonly taint?: readonly string[];
  readonly tolerating?: string;
  readonly failOnWarning?: boolean;
}

interface Answer {
  readonly report: AuditReport;
  readonly missing: readonly Gap[];
  /** The question was about certain taints. */
  readonly listAll: boolean;
}

const FORMATS: Formats<Answer> = usualFormats(
  ({ report, missing, listAll }, style) => [
    ...partialText(missing, style.paint),
    ...auditText(report, { ...style, listAll }),
  ],
  ({ report, missing }) => ({ ...report, ...partialJson(missing) }),
);

export const summary = 'Which taints exist, who gets past them, and what has drifted?';

export function define(command: Command): void {
  addInputFlags(command, { omit: ['namespace'], selects: 'nodes' });
  addOutputFlag(command, Object.keys(FORMATS));
  command
    .argument('[nodes...]', 'only these nodes')
    .option('-n, --namespace <name>', 'only the workloads of this namespace')
    .option('-A, --all-namespaces', 'the workloads of every namespace (the default)')
    .option(
      '--taint <taint>',
      'only the nodes with this taint, as key[=value][:Effect]; repeatable',
      repeated,
    )
    .option(
      '--tolerating <taint>',
      'only the workloads that get past key=value:Effect, by a wildcard too',
    )
    .option('--fail-on-warning', 'exit with 1 for a warning too')
    .action((_, flags: Flags) => run(command, flags));
}

async function run(command: Command, flags: Flags): Promise<void> {
  refuseFiles(command);
  const { failOnWarning = false } = flags;
  const taints = (flags.taint ?? []).map(taintPattern);
  const tolerating = flags.tolerating === undefined ? undefined : wholeTaint(flags.tolerating);

  const allNamespaces = flags.allNamespaces || flags.namespace === undefined;
  const view = await viewFor(command, ['workloads', 'catalog'], { allNamespaces });
  requireNodes(view, { orPools: false });
  if (tolerating && view.ownership.workloads.length === 0) {
    throw UserError.at('--tolerating', {
      message: 'asks about workloads, but none was seen',
      fix: 'add -f with the manifests or the pods, or add --live',
    });
  }
  refuseUnmatched(view, taints);
  const nodes = command.args.map((word) => nodeNamed(word, view));

  const report = audit(view, { ...flags, taints, tolerating, nodes, now: Date.now() });
  if (fails(report, failOnWarning)) process.exitCode = EXIT.findings;
  const listAll = taints.length > 0 || tolerating !== undefined;
  print(FORMATS[flags.output]({ report, missing: view.missing, listAll }));
}

/** @param word `worker-1` or `node/worker-1` */
function nodeNamed(word: string, { inventory: { nodes } }: View): string {
  const name = word.replace(/^(no|nodes?)\//i, '');
  if (nodes.has(name)) return name;
  throw UserError.at(quote(word), {
    message: `there is no such node${didYouMean(name, nodes.keys())}`,
    fix: 'give one from "kubectl get nodes", or no name for all of them',
  });
}

/** A part that is left out matches anything, as in a toleration. */
function taintPattern(text: string): Toleration {
  const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?(?::([^]*))?$/.exec(text)!;
  refuse('--taint', keyFault('taint key', key));
  refuse('--taint', valueFault('taint value', value ?? ''));
  if (effect !== undefined) refuse('--taint', effectFault(effect));
  return { key, operator: value === undefined ? 'Exists' : 'Equal', value, effect };
}

function wholeTaint(text: string): Taint {
  const taint = parseTaint(text);
  if ('message' in taint) throw UserError.at('--tolerating', taint);
  return taint;
}
