import { indent, safeText } from './plain-text';
import { formatYaml } from '../model/yaml';

/** The data of `formatJson`, as YAML. A list comes an item at a time, for the same reason. */
export function* formatYamlReport(report: object): Iterable<string> {
  for (const [key, value] of Object.entries(report)) {
    if (Array.isArray(value) && value.length > 0) {
      yield `${key}:`;
      for (const item of value) yield* indent(linesOf([item]));
    } else if (value !== undefined) {
      yield* linesOf({ [key]: value });
    }
  }
}

function linesOf(value: object): string[] {
  // Through JSON, so that both formats leave out the same.
  const yaml = formatYaml(JSON.parse(JSON.stringify(value)));
  return safeText(yaml).slice(0, -1).split('\n');
}
