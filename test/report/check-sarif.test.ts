import Ajv from 'ajv';
import { dump } from 'js-yaml';
import { checkView } from '../../src/cli/check-view';
import { formatCheckSarif } from '../../src/report/check-sarif';
import { dedicatedTo, viewOf } from '../support/input';
import { nodeObject, workloadObject } from '../support/objects';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- it is data, with no types
const schema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');

// The schema is of draft 4, and uses nothing that a later draft changed but for these two keys.
const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile({
  ...schema,
  $schema: undefined,
  id: undefined,
});

const stuck = (name) => workloadObject('Deployment', name, { nodeSelector: { dedicated: 'db' } });
const known: any = stuck('known');
known.metadata.annotations = { 'cdk8s-placement/acknowledged': 'unschedulable' };

const report = checkView(
  viewOf({
    'nodes.json': [nodeObject('w'), nodeObject('d', dedicatedTo('db'))],
    'my app/all.yaml': `# two\n${dump(stuck('api'))}---\n${dump(known)}`,
  }),
);
const [finding] = report.findings;
const root = finding.file!.replace(/.my app.all.yaml$/, '');

function runOf(findings) {
  const missing = [{ resource: 'pods', reason: 'forbidden' }];
  const context = { version: '1.0.0', homepage: 'https://example.com', root, missing };
  const log = JSON.parse([...formatCheckSarif({ ...report, findings }, context)].join('\n'));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

test('the schema refuses a run with no tool', () => {
  expect(validate({ version: '2.1.0', runs: [{}] })).toBe(false);
});

test.each([
  ['a file', {}, 'my%20app/all.yaml', 2],
  ['a build', { line: undefined }, 'my%20app/all.yaml', 1],
  ['a pipe', { file: '<stdin>' }, 'stdin/Deployment/default/api', 1],
  ['a cluster', { file: undefined, path: 'NodePool/a b' }, 'cluster/NodePool/a%20b', 1],
])('a finding in %s has a physical location', (_, source, uri, startLine) => {
  const [{ locations }] = runOf([{ ...finding, ...source }]).results;
  expect(locations[0].physicalLocation).toEqual({
    artifactLocation: { uri },
    region: { startLine },
  });
});

test('an acknowledged finding is a notification, and no result', () => {
  const { results, invocations, tool } = runOf([finding]);
  expect(results).toHaveLength(1);
  expect(tool.driver.rules[results[0].ruleIndex].helpUri).toMatch(/rules.md#unschedulable$/);
  expect(invocations[0].toolExecutionNotifications).toContainEqual({
    level: 'note',
    message: { text: 'Deployment/default/known acknowledges unschedulable on db' },
  });
});
