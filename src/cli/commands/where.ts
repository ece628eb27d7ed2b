import { Command } from 'commander';
import { View } from '../../model/view';
import { placementMap } from '../../operations/where';
import { placementChanges } from '../../operations/where-changes';
import { formatMapPage } from '../../report/map/page';
import {
  formatWhereJson,
  formatWhereMarkdown,
  formatWhereText,
  WhereReport,
} from '../../report/where';
import { checkView, unreadInScope } from '../check-view';
import { requireNodes, requireWorkloads } from '../empty-view';
import {
  addInputFlags,
  addOutputFlag,
  baseViewFor,
  InputFlags,
  repeated,
  viewFor,
} from '../options';
import { print, stdoutPaint } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
}

const FORMATS: Record<string, (report: WhereReport, view: View) => Iterable<string>> = {
  text: (report) => formatWhereText(report, stdoutPaint()),
  json: formatWhereJson,
  markdown: formatWhereMarkdown,
  html: (report, view) => formatMapPage(report, checkView(view), view.poolsFile?.cluster),
};

export const summary = 'Where can each workload run?';

export function define(command: Command): void {
  addInputFlags(command);
  addOutputFlag(command, Object.keys(FORMATS));
  command
    .option('--base <path>', 'show only what changed since these files; repeatable', repeated)
    .action((flags: Flags) => run(command, flags));
}

async function run(command: Command, flags: Flags): Promise<void> {
  const view = await viewFor(command, ['workloads', 'storage']);
  requireNodes(view, { orPools: true });
  requireWorkloads(view);
  const map = placementMap(view);
  const base = await baseViewFor(flags, view);
  const changes = base && placementChanges(placementMap(base), map);
  const report = { map, changes, unread: unreadInScope(view), missing: view.missing };
  print(FORMATS[flags.output](report, view));
}
