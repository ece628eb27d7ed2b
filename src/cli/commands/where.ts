import { Command } from 'commander';
import { View } from '../../model/view';
import { capacityIfQuick } from '../../operations/capacity/quick';
import { placementMap } from '../../operations/where';
import { placementChanges } from '../../operations/where-changes';
import { quotaRefusals } from '../../operations/where-quotas';
import { formatMapPage } from '../../report/map/page';
import { formatWhereMarkdown, formatWhereText, whereData, WhereReport } from '../../report/where';
import { checkView, checkViewSince, unreadInScope } from '../check-view';
import { requireNodes, requireWorkloads } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import { viewOfNamed, WORKLOAD_NAMES } from '../names';
import { addInputFlags, addOutputFlag, baseViewFor, InputFlags, repeated } from '../options';
import { print } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
}

interface Answer {
  readonly report: WhereReport;
  readonly view: View;
  readonly base?: View;
}

const FORMATS: Formats<Answer> = {
  ...usualFormats<Answer>(
    ({ report }, style) => formatWhereText(report, style),
    ({ report }) => whereData(report),
  ),
  markdown: ({ report }) => formatWhereMarkdown(report),
  html: ({ report, view, base }) =>
    formatMapPage({
      ...report,
      check: base ? checkViewSince(view, base) : checkView(view),
      capacity: capacityIfQuick(view),
      cluster: view.poolsFile?.cluster,
    }),
};

export const summary = 'Where can each workload run?';

export function define(command: Command): void {
  addInputFlags(command);
  addOutputFlag(command, Object.keys(FORMATS));
  command
    .argument('[names...]', WORKLOAD_NAMES)
    .option('--base <path>', 'show only what changed since these files; repeatable', repeated)
    .action((_, flags: Flags) => run(command, flags));
}

async function run(command: Command, flags: Flags): Promise<void> {
  const view = await viewOfNamed(command, ['workloads', 'storage']);
  requireNodes(view, { orPools: true });
  requireWorkloads(view);
  const map = placementMap(view);
  const base = await baseViewFor(flags, view);
  const changes = base && placementChanges(placementMap(base), map);
  const report = {
    map,
    changes,
    unread: unreadInScope(view),
    missing: view.missing,
    quotas: quotaRefusals(view),
  };
  print(FORMATS[flags.output]({ report, view, base }));
}
