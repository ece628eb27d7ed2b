import * as fs from 'node:fs';
import * as path from 'node:path';
import { AUDIT_ONLY_IDS, BUILT_IN_IDS } from '../../src/rules/ids';
import { CAPACITY_RULES, CLUSTER_RULES, RULES } from '../../src/rules/registry';
import { STRANDED_WORKLOAD } from '../../src/rules/stranded-workload';
import { ruleExamples } from '../support/rule-examples';
import { ROOT } from '../support/scratch';

/** Each rule's heading, with the severity that opens the title of its section. */
function documentedSeverities() {
  const page = fs.readFileSync(path.join(ROOT, 'docs/reference/rules.md'), 'utf8');
  const sections = page.split(/^## /m).slice(1);
  return sections.flatMap((section) => {
    const severity = /^(error|warning)s/i.exec(section)?.[1].toLowerCase();
    return [...section.matchAll(/^### (.*)/gm)].map(([, id]) => `${id}: ${severity}`);
  });
}

/** A rule that only synth reports is in no registry, so its example is asked. */
function severityOf(id) {
  const rules = [...RULES, ...CLUSTER_RULES, ...CAPACITY_RULES, STRANDED_WORKLOAD];
  const hasId = (each) => each.id === id;
  return (rules.find(hasId) ?? ruleExamples().find(hasId).bad().findings[0]).severity;
}

test('the rules page has a heading for each rule, for SARIF to link to, under its severity', () => {
  const ids = BUILT_IN_IDS.filter((id) => !AUDIT_ONLY_IDS.includes(id));
  expect(documentedSeverities().sort()).toEqual(ids.map((id) => `${id}: ${severityOf(id)}`).sort());
});
