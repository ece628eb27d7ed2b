import { formatCheckReport } from './check-text';
import { partialText } from './partial';
import { Paint, Style } from './plain-text';
import { Severity } from '../model/settings';
import { Gap } from '../model/view';
import { CheckReport } from '../rules/finding';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'cyan' };

/** The report as synth words it, for a terminal. */
export function formatCheckText(
  report: CheckReport,
  missing: readonly Gap[],
  paint: Paint,
): string[] {
  return [
    ...partialText(missing, paint),
    formatCheckReport(report, (severity, text) => paint(STYLES[severity], text)),
  ];
}
