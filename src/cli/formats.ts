import { stdoutStyle } from './terminal';
import { formatJson } from '../report/json';
import { TextStyle } from '../report/plain-text';
import { formatYamlReport } from '../report/yaml';

/** The values of a command's `-o`, the default first, and how each writes the command's answer. */
export type Formats<Answer> = Record<string, (answer: Answer) => Iterable<string>>;

/** The formats that kubectl has taught everyone to try. */
export function usualFormats<Answer>(
  asText: (answer: Answer, style: TextStyle) => Iterable<string>,
  asData: (answer: Answer) => object,
): Formats<Answer> {
  return {
    text: (answer) => asText(answer, stdoutStyle(false)),
    wide: (answer) => asText(answer, stdoutStyle(true)),
    json: (answer) => formatJson(asData(answer)),
    yaml: (answer) => formatYamlReport(asData(answer)),
  };
}
