import { formatCheckReport } from '../../src/report/check-text';
import { BUILT_IN_IDS, COMMAND_LINE_IDS } from '../../src/rules/ids';
import { CAPACITY_RULES } from '../../src/rules/registry';
import { ruleExamples } from '../support/rule-examples';

const examples = ruleExamples();

test('every rule that an app can run has an example', () => {
  const ids = [
    ...BUILT_IN_IDS.filter((id) => !COMMAND_LINE_IDS.includes(id)),
    ...CAPACITY_RULES.map(({ id }) => id),
  ];
  expect(examples.map(({ id }) => id).sort()).toEqual(ids.sort());
});

test.each(examples)(
  '$id: the mistake gives that finding, and the fix gives none',
  ({ id, bad, fixed }) => {
    const report = bad();
    expect(report.findings.map(({ rule }) => rule)).toEqual([id]);
    expect(formatCheckReport(report).split('\n\n')[0]).toMatchSnapshot();
    expect(fixed().findings).toEqual([]);
  },
);
