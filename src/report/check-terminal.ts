import { formatCheckReport } from './check-text';
import { SEVERITY_STYLES } from './findings';
import { partialText } from './partial';
import { Paint } from './plain-text';
import { Gap } from '../model/view';
import { CheckReport } from '../rules/finding';

/** The report as synth words it, for a terminal. */
export function formatCheckText(
  report: CheckReport,
  missing: readonly Gap[],
  paint: Paint,
): string[] {
  return [
    ...partialText(missing, paint),
    formatCheckReport(report, (severity, text) => paint(SEVERITY_STYLES[severity], text)),
  ];
}
