import { Command } from 'commander';
import { loadBaseView } from '../../input/load-view';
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
import {
  addInputFlags,
  addOutputFlag,
  InputFlags,
  repeated,
  requireNodes,
  requireWorkloads,
  viewFor,
} from '../options';
import { print, stdoutPaint, withProgress } from '../terminal';

const FORMATS: Record<string, (report: WhereReport, view: View) => string | string[]> = {
  text: (report) => formatWhereText(report, stdoutPaint()),
  json: formatWhereJson,
  markdown: formatWhereMarkdown,
  html: (report, view) => formatMapPage(report, checkView(view), view.poolsFile?.cluster),
};

export function define(command: Command): void {
  addOutputFlag(addInputFlags(command), Object.keys(FORMATS))
    .option('--base <path>', 'show only what changed since these files; repeatable', repeated)
    .action(
      async ({
        output,
        base,
        extendedResourceToleration,
      }: InputFlags & { output: string; base?: string[] }) => {
        const view = await viewFor(command, ['workloads', 'storage']);
        requireNodes(view, { orPools: true });
        requireWorkloads(view);
        const map = placementMap(view);
        const old =
          base &&
          (await withProgress((progress) =>
            loadBaseView({ files: base, extendedResourceToleration, progress }, view),
          ));
        const changes = old && placementChanges(placementMap(old), map);
        print(
          FORMATS[output](
            { map, changes, unread: unreadInScope(view), missing: view.missing },
            view,
          ),
        );
      },
    );
}
