import { ruleExamples } from './rule-examples';
import { formatCheckReport } from '../../src/report/check-text';
import { CAPACITY_RULES, RULES } from '../../src/rules/registry';

const examples = ruleExamples();

test('the rules page has an entry for every rule', () => {
  expect(examples.map(({ id }) => id)).toEqual([
    ...RULES.map(({ id }) => id),
    'unplaced-custom-resource',
    'kafka-template-dropped',
    'confined-agent',
    'dedicated-pool-untainted',
    'unused-acknowledgement',
    ...CAPACITY_RULES.map(({ id }) => id),
  ]);
});

test.each(examples)(
  '$id: the mistake gives the output shown, and the fix gives no finding',
  ({ id, shown, bad, fixed }) => {
    const report = bad();
    expect(report.findings.map(({ rule }) => rule)).toEqual([id]);
    expect(formatCheckReport(report).split('\n\n')[0]).toBe(shown);
    expect(fixed().findings).toEqual([]);
  },
);
