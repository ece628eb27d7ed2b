import { markdownText } from './markdown';
import { NO_PAINT, Paint, safeLine } from './plain-text';
import { groupBy } from '../model/collections';
import { count, list, someOf } from '../model/text';
import { Gap } from '../model/view';

/** One sentence on what a partial view lacks. */
export function describeGaps(missing: readonly Gap[]): string {
  const causes = [...groupBy(missing, (gap) => gap.reason)].map(
    ([reason, gaps]) => `${list(gaps.map((gap) => gap.resource))} (${reason})`,
  );
  return `could not read ${causes.join('; ')}`;
}

/** One sentence on the files that were passed over. */
export function describeStrayFiles(files: readonly string[]): string {
  return `passed over ${count(files.length, 'file')} with no Kubernetes object: ${someOf(files)}`;
}

/** The lines with which text output starts. None for a whole view. */
export function partialText(missing: readonly Gap[], paint: Paint = NO_PAINT): string[] {
  if (missing.length === 0) return [];
  return [`${paint('yellow', 'partial view')}: ${safeLine(describeGaps(missing))}`, ''];
}

/** The lines with which Markdown output starts. None for a whole view. */
export function partialMarkdown(missing: readonly Gap[]): string[] {
  if (missing.length === 0) return [];
  return [`> **Partial view:** ${markdownText(describeGaps(missing))}`, ''];
}

/** To spread into JSON output. Empty for a whole view. */
export function partialJson(missing: readonly Gap[]): { partial?: readonly Gap[] } {
  return missing.length === 0 ? {} : { partial: missing };
}
