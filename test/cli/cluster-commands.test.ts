import { spawnSync } from 'node:child_process';
import { member, pending, running, taint } from '../operations/support';
import { cli, cliOn, folderWith } from '../support/cli';
import { asking, workloadObject } from '../support/objects';

const node = member('n', 'general');
const guarded = member('n', 'billing', { taints: [taint('dedicated', 'billing')] });
const EVENT = '0/3 nodes are available: 3 Insufficient cpu.';

test.each([
  [['explain'], [node], 'holds no pods'],
  [['explain'], [pending('p')], 'holds no nodes'],
  [['explain', 'pod/x'], [node, pending('p')], 'there is no such pod'],
  [['explain', '-n', 'shpo'], [node, pending('p')], 'holds no workloads in the namespace shpo'],
  [['explain', '-l', 'app=wbe'], [node, pending('p')], 'holds no workloads with those labels'],
  [['explain', 'pod/p', 'pod/q'], [node, pending('p')], '"pod/q": there is no such pod'],
  [['explain', '--message', EVENT], [node], 'cannot be used with'],
  [['audit'], [pending('p')], 'holds no nodes'],
  [['audit', '--taint', 'a:Noschedule'], [node], 'spell it NoSchedule'],
  [['audit', '--tolerating', 'a=b'], [node], 'is not a taint'],
  [['audit', '--tolerating', 'a=b:NoSchedule'], [node], 'none was seen'],
  [
    ['audit', '-n', 'shpo'],
    [node, pending('p', {}, { namespace: 'shop' })],
    'no workload was seen in the namespace "shpo" (did you mean "shop"?)',
  ],
  [
    ['audit', '--taint', 'dedicatd'],
    [guarded],
    'nothing matched: no node has the taint "dedicatd" (did you mean "dedicated"?)',
  ],
  [
    ['audit', '--taint', 'dedicated', '--taint', 'dedicated=biling'],
    [guarded],
    '(did you mean "billing"?)',
  ],
  [
    ['audit', '--taint', 'dedicated:NoExecute'],
    [guarded],
    'name one that is there: dedicated=billing:NoSchedule',
  ],
  [['audit', '--taint', 'dedicated='], [guarded], 'nothing matched'],
  [
    ['audit', '-l', 'eks.amazonaws.com/nodegroup=genral'],
    [node],
    'no node has those labels (did you mean "general"?)',
  ],
  [
    ['where', '-n', 'shpo'],
    [node, pending('p', {}, { namespace: 'shop' })],
    '(did you mean "shop"?)',
  ],
  ...['check', 'where', 'audit', 'import'].map((command): any => [
    [command, 'w.json'],
    [node],
    'put -f before each file or folder: -f w.json',
  ]),
  [['import'], [pending('p')], 'holds no nodes or pools'],
])('%j refuses what it cannot answer', (args, objects, words) => {
  expect(cliOn(objects, args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('explain exits with 1 only when a pod is stuck', () => {
  expect(
    cliOn(
      [node, running('r', 'n'), running('dns', 'n', {}, { namespace: 'kube-system' })],
      ['explain'],
    ),
  ).toMatchObject({ status: 0, stdout: 'No pod is Pending.\n' });
  expect(cliOn([node, running('r', 'n')], ['explain', 'r'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('it is Running on n'),
  });
  expect(cliOn([guarded, pending('p')], ['explain'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 pod Pending, 1 stuck.'),
  });
});

test('explain takes a kind and a name as two words, and an empty namespace that exists', () => {
  const objects = [
    guarded,
    pending('p', {}, { owner: 'StatefulSet/db' }),
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } },
  ];
  for (const words of [
    ['pod', 'p'],
    ['sts', 'db'],
  ]) {
    expect(cliOn(objects, ['explain', ...words])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('StatefulSet/default/db fits none'),
    });
  }
  expect(cliOn(objects, ['explain', '-n', 'shop']).status).toBe(0);
});

test('--message names the pods of a table of events', () => {
  const input = ['a', 'b']
    .map((pod) => `2m   Warning   FailedScheduling   pod/${pod}   ${EVENT}\n`)
    .join('');
  expect(cli(['explain', '--message', '-'], { input }).stdout.match(/^The scheduler.*/gm)).toEqual([
    'The scheduler found no node for the pods a and b among 3.',
  ]);
});

test('a change that kubectl cannot make is given as YAML', () => {
  expect(
    cliOn([node, pending('p', asking({ cpu: 9 }), { owner: 'Job/j' })], ['explain']).stdout,
  ).toMatch(/# in the pod spec\n {4}containers:[^]*cpu: '8'/);
});

test('a name cannot drive the terminal, or the shell that its command is pasted into', () => {
  const name = "a'; echo owned; $(echo owned) `echo owned` #\u001b[2J\necho owned";
  const objects = [
    guarded,
    workloadObject('DaemonSet', name),
    pending(name, {}, { owner: `StatefulSet/${name}` }),
  ];
  const [explained, audited] = ['explain', 'audit'].map(
    (command) => cliOn(objects, [command]).stdout,
  );
  expect(explained + audited).not.toMatch(/\u001b|^echo/m);
  const commands = explained.split('\n').filter((line) => line.startsWith('    kubectl '));
  expect(
    spawnSync('sh', ['-c', ['kubectl() { echo "$3 $#"; }', ...commands].join('\n')], {
      encoding: 'utf8',
    }).stdout,
  ).toBe('patch 6\ndelete 4\n');
});

test('--message reads standard input, in UTF-16 too', () => {
  for (const input of [EVENT, Buffer.from(`\ufeff${EVENT}\r\n`, 'utf16le')]) {
    expect(
      JSON.parse(cli(['explain', '--message', '-', '-o', 'json'], { input }).stdout).messages,
    ).toMatchObject([{ nodeCount: 3, reasons: [{ resource: 'cpu', count: 3 }] }]);
  }
});

test.each([
  [['--message', 'Back-off pulling image'], undefined, 'holds no event'],
  [['--message', '0/3', 'nodes'], undefined, 'in double quotes'],
  [['--message', '-'], EVENT.repeat(30_000), 'longer than 1 MiB'],
])('explain %j is refused', (args, input, words) => {
  expect(cli(['explain', ...args], { input })).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('audit --taint takes any part of a taint, and --tolerating names every workload', () => {
  const objects = [
    guarded,
    workloadObject('Deployment', 'api', { tolerations: [{ operator: 'Exists' }] }),
  ];
  const nodesFor = (pattern) =>
    JSON.parse(cliOn(objects, ['audit', '--taint', pattern, '-o', 'json']).stdout).nodeCount;
  expect(['dedicated=billing', 'dedicated:NoSchedule', 'dedicated'].map(nodesFor)).toEqual([
    1, 1, 1,
  ]);
  expect(cliOn(objects, ['audit', '--tolerating', 'new:NoExecute']).stdout).toContain(
    'on no node\n    passed with a wildcard by:\n      Deployment/default/api',
  );
});

test('audit --fail-on-warning exits with 1 for a warning, and only then', () => {
  const statuses = (objects) =>
    [[], ['--fail-on-warning']].map((flags) => cliOn(objects, ['audit', ...flags]).status);
  expect(statuses([guarded, running('intruder', 'n')])).toEqual([0, 1]);
  expect(statuses([node, running('r', 'n')])).toEqual([0, 0]);
});

test('of a dump with the pods of one namespace, only a command that counts running pods warns', () => {
  const partial = (command) =>
    JSON.parse(cliOn([node, running('r', 'n')], [command, '-o', 'json']).stdout).partial;
  expect(['explain', 'check', 'where', 'audit'].map(partial)).toEqual([
    [{ resource: 'pods', reason: expect.stringContaining('may be overstated') }],
    undefined,
    undefined,
    undefined,
  ]);
});

test.each([
  [['check'], 'app=api'],
  [['where'], 'app=api'],
  [['explain'], 'app=api'],
  [['audit'], 'disk=ssd'],
  [['plan', 'cordon'], 'disk=ssd'],
])('%j reads -f=x, -n=x, -o=x and -l=x as kubectl does', (command, selector) => {
  const objects = [
    member('n', 'general', { labels: { disk: 'ssd' } }),
    pending('p', {}, { namespace: 'shop', labels: { app: 'api' } }),
  ];
  const cwd = folderWith({ 'w.json': objects });
  const flags = [
    ['-f', 'w.json'],
    ['-n', 'shop'],
    ['-o', 'json'],
    ['-l', selector],
  ];
  const spaced = cli([...command, ...flags.flat()], { cwd });
  expect(spaced).toMatchObject({ status: 0, stderr: '' });
  expect(cli([...command, ...flags.map((flag) => flag.join('='))], { cwd })).toEqual(spaced);
});

test('a value that looks like a short flag stays a value', () => {
  expect(
    cli(['import', '-f', '-f=w.json'], { cwd: folderWith({ '-f=w.json': node }) }),
  ).toMatchObject({ status: 0, stderr: '' });
});
