import { formatCheckReport } from './check-text';
import { partialText } from './partial';
import { TextStyle } from './plain-text';
import { Gap } from '../model/view';
import { CheckReport } from '../rules/finding';

/** The report as synth words it, for a terminal. */
export function formatCheckText(
  report: CheckReport,
  missing: readonly Gap[],
  style: TextStyle,
): string[] {
  return [...partialText(missing, style.paint), formatCheckReport(report, style)];
}
