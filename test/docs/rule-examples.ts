import * as fs from 'node:fs';
import * as path from 'node:path';
import * as cdk8s from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as library from '../../src';
import { CAPACITY_RULES } from '../../src/rules/registry';

export const RULES_PAGE = path.join(__dirname, '../../docs/reference/rules.md');

const page = fs.readFileSync(RULES_PAGE, 'utf8');
const block = (text, language) => new RegExp(`\`\`\`${language}\n([^]*?)\n\`\`\``).exec(text)?.[1];

/** Each entry of the rules page, with the check's report for its mistake and for its fix. */
export function ruleExamples() {
  return page
    .split(/^### /m)
    .slice(1)
    .map((section) => {
      const id = section.slice(0, section.indexOf('\n'));
      const method = CAPACITY_RULES.some((rule) => rule.id === id) ? 'capacity' : 'check';
      const runWithout = (sign, result) => {
        const lines = block(section, 'diff')
          .split('\n')
          .filter((line) => line[0] !== sign)
          .map((line) => line.slice(1));
        const scope = {
          ...cdk8s,
          ...library,
          kplus,
          chart: new cdk8s.Chart(new cdk8s.App(), 'shop'),
        };
        return new Function(
          ...Object.keys(scope),
          [block(page, 'ts'), ...lines, `return ${result};`].join('\n'),
        )(...Object.values(scope));
      };
      return {
        id,
        shown: block(section, 'text'),
        bad: () => runWithout('+', `cluster.${method}()`),
        fixed: () => runWithout('-', `cluster.${method}()`),
        badApp: () => runWithout('+', '{ chart, cluster }'),
      };
    });
}
