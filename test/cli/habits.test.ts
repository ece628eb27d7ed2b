import { load } from 'js-yaml';
import { LoginPrompt } from '../../src/input/login-prompt';
import { timeoutSeconds } from '../../src/model/duration';
import { member, pending } from '../operations/support';
import { cli, folderWith } from '../support/cli';
import { workloadObject } from '../support/objects';

const LOST = { nodeSelector: { team: 'lost' } };
const cwd = folderWith({
  'deploy/web/all.json': [
    member('a', 'general'),
    member('b', 'batch'),
    workloadObject('Deployment', 'web', LOST),
    workloadObject('Deployment', 'api'),
    workloadObject('StatefulSet', 'db', {}, { namespace: 'shop' }),
    pending('one', LOST),
    pending('two', LOST, { namespace: 'shop' }),
  ],
});
const run = (line) => cli([...line.split(' '), '-f', 'deploy'], { cwd });
const json = (line) => JSON.parse(run(`${line} -o json`).stdout);

test.each(['check', 'where', 'explain', 'audit', 'plan cordon a', 'capacity', 'import'])(
  '%s takes flags before it, and its YAML is its JSON',
  (command) => {
    const flags = '-n shop -A=true -R --live=false --request-timeout 5s -oyaml';
    expect(load(run(`${flags} ${command}`).stdout)).toEqual(
      json(`${command} -n shop -A --request-timeout=5s`),
    );
  },
);

test('import takes the flags that mean nothing for nodes', () => {
  expect(run('-n shop -A=true -R import')).toEqual({ ...run('import'), status: 0 });
});

test('import gives its pools as data', () => {
  expect(json('import').pools).toMatchObject([
    { name: 'batch', selector: { 'eks.amazonaws.com/nodegroup': 'batch' }, taints: [] },
    { name: 'general', allocatable: { cpu: '8' }, remarks: ['1 node: a.'] },
  ]);
});

test.each([
  ['deploy/web', ['web']],
  ['deployments.apps web api', ['web', 'api']],
  ['db Deployment/default/api deploy/api', ['db', 'api']],
  ['-n default StatefulSet/shop/db api', ['db', 'api']],
  ['-n shop -A=false', ['db', 'two']],
  ['pod/two', ['two']],
])('where %s', (words, names) => {
  expect(json(`where ${words}`).workloads.map(({ name }) => name)).toEqual(names);
});

test.each([
  ['one two', ['one', 'two']],
  ['pods one two', ['one', 'two']],
  ['Pod/shop/two deploy/web two', ['two', 'web']],
])('explain %s', (words, names) => {
  expect(json(`explain ${words}`).explanations.map(({ workload }) => workload.name)).toEqual(names);
});

test('check judges only what is named, and audit only the nodes that are', () => {
  expect([run('check deploy/api').status, run('check deploy api web').status]).toEqual([0, 1]);
  expect(json('audit node/b').pools.map(({ nodes }) => nodes)).toEqual([['b']]);
});

test.each([
  ['where api webb', '"webb": there is no such workload (did you mean "web"?)'],
  ['where Deployment/shop/web', 'correct the namespace: there is one in default'],
  ['where -n shop StatefulSet/shop/db api', 'add -n: there is one in default'],
  ['explain deploy sts/db', 'gives a kind twice'],
  ['check app.yaml', 'put -f before each file'],
  ['check api --base deploy', 'takes no name'],
  ['audit c', 'there is no such node'],
  ['where -A=maybe', 'is not true or false'],
  ['where -R=false', 'a folder is always read whole'],
  ['where --as ann', '--as: is for a cluster'],
  ['where --live --as-group ops', '--as-group: needs a user'],
  ['where --request-timeout soon', 'give a duration'],
])('%s is refused', (line, words) => {
  expect(run(line)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
});

test.each([
  ['0', 0],
  ['30', 30],
  ['1m30s', 90],
  ['.5h', 1800],
  ['250ms', 0.25],
  ['-1s', -1],
  ['1.5', undefined],
  ['1d', undefined],
])('a timeout of %s is %s seconds', (text, seconds) => {
  expect(timeoutSeconds(text)).toBe(seconds);
});

test("a login's lines are passed on once and its questions each time, but nothing of kubectl's", () => {
  let shown = '';
  const prompt = new LoginPrompt((text) => (shown += text));
  const chunks = [
    'Open the page\nW0102 10:00:00 a log',
    ' line\nPassword: ',
    'Error from server (Forbidden): no\nand more\n',
  ];
  const [first, second] = [prompt.listener(), prompt.listener()];
  chunks.slice(0, 2).forEach(first);
  [chunks[0], ' line\n', chunks[2]].forEach(second);
  chunks.slice(0, 2).forEach(prompt.listener());
  expect(shown).toBe('Open the page\nPassword: Password: ');
});
