import { Command } from 'commander';
import { Gap } from '../../model/view';
import { formatCheckMarkdown } from '../../report/check-markdown';
import { formatCheckSarif } from '../../report/check-sarif';
import { formatCheckText } from '../../report/check-terminal';
import { partialJson } from '../../report/partial';
import { formatJson } from '../../report/plain-text';
import { CheckReport } from '../../rules/finding';
import { checkView, fails } from '../check-view';
import { addInputFlags, addOutputFlag, requireNodes, requireWorkloads, viewFor } from '../options';
import { EXIT, print, stdoutPaint } from '../terminal';
import { packageInfo } from '../version';

const FORMATS: Record<string, (report: CheckReport, missing: readonly Gap[]) => string | string[]> =
  {
    text: (report, missing) => formatCheckText(report, missing, stdoutPaint()),
    json: (report, missing) => formatJson({ ...report, ...partialJson(missing) }),
    sarif: (report, missing) =>
      formatCheckSarif(report, { ...packageInfo(), root: process.cwd(), missing }),
    markdown: formatCheckMarkdown,
  };

export function define(command: Command): void {
  addOutputFlag(addInputFlags(command), Object.keys(FORMATS))
    .option('--fail-on-warning', 'exit with 1 for a warning too')
    .action(
      async ({ output, failOnWarning = false }: { output: string; failOnWarning?: boolean }) => {
        const view = await viewFor(command, ['workloads', 'storage']);
        requireNodes(view, { orPools: true });
        requireWorkloads(view);
        const report = checkView(view);
        if (fails(report, failOnWarning)) process.exitCode = EXIT.findings;
        print(FORMATS[output](report, view.missing));
      },
    );
}
