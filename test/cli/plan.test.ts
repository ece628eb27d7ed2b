import { CLUSTERS } from '../docs/plan-cluster';
import { cliOn } from '../support/cli';
import { asking, nodeObject } from '../support/objects';
import { running, runningPod } from '../support/plan';

jest.setTimeout(120_000);

const plan = (objects, args) => cliOn(objects, ['plan', ...args.split(' ')]);
const without = (kind) => CLUSTERS.usual.filter((object) => object.kind !== kind);

test.each([
  ['a safe drain', 0, '--ignore-daemonsets=true drain worker-1 -n other'],
  [
    'pods that stay Pending',
    1,
    'drain worker-1 worker-2 worker-3 --ignore-daemonsets --disable-eviction',
  ],
])('%s exits with %i', (_, status, args) => {
  expect(plan(CLUSTERS.usual, args)).toMatchObject({
    status,
    stderr: '',
    stdout: expect.stringContaining('To undo it:\n  kubectl uncordon worker-1'),
  });
});

test.each([
  ['drain worker-1', 'add --ignore-daemonsets'],
  ['cordon worker1', 'did you mean "worker-1"'],
  ['cordon worker-1 --force=maybe', 'is not true or false'],
  ['delete worker-1', 'taint, label, cordon, uncordon, drain'],
])('%s exits with 2, and prints no plan', (args, message) => {
  expect(plan(CLUSTERS.usual, args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.each([
  ['Pod', 'pods'],
  ['PodDisruptionBudget', 'poddisruptionbudgets.policy'],
])('with no %s in sight, no format passes as safe', (kind, resource) => {
  const [text, markdown, json] = ['text', 'markdown', 'json'].map((format) =>
    plan(without(kind), `drain worker-1 --ignore-daemonsets -o ${format}`),
  );
  expect([text.status, markdown.status, json.status]).toEqual([1, 1, 1]);
  expect(text.stdout).toMatch(
    new RegExp(`^Not safe.*\\n.*\\npartial view: could not read ${resource} `),
  );
  expect(markdown.stdout).toMatch(/^## Not safe.*\n\n> \*\*Partial view:\*\*/);
  expect(JSON.parse(json.stdout).partial).toEqual([{ resource, reason: 'not in the input' }]);
});

test('a dump of one namespace is a warning in every format, and no promise', () => {
  const shop = CLUSTERS.usual.filter(({ metadata }) => metadata.namespace !== 'ops');
  for (const format of ['text', 'wide', 'markdown', 'json']) {
    const { status, stdout } = plan(shop, `drain worker-1 -o ${format}`);
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /namespace shop, so the room on the nodes may be overstated.*kubectl get pods -A/,
    );
    expect(stdout).toMatch(
      format === 'json'
        ? /"rule": "partial-view",\s+"severity": "warning"/
        : /No errors in what was seen/,
    );
    expect(stdout).not.toContain('nothing stays Pending');
  }
  expect(plan(CLUSTERS.usual, 'drain worker-1 --ignore-daemonsets').stdout).toContain(
    'nothing stays Pending',
  );
});

describe('an evicted pod that mounts a claim', () => {
  const db = running(
    'StatefulSet',
    'db',
    ['worker-1'],
    { volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'data' } }] },
    'shop',
  );
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', namespace: 'shop' },
    spec: { volumeName: 'disk' },
  };
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: 'disk' },
    spec: {},
  };

  test.each([
    ['neither kind', [], ['persistentvolumeclaims', 'persistentvolumes']],
    ['only the claim', [claim], ['persistentvolumes']],
    [
      "only another namespace's claim",
      [{ ...claim, metadata: { name: 'data' } }, volume],
      ['persistentvolumeclaims'],
    ],
    ['both', [claim, volume], []],
  ])('in a dump with %s', (_, storage, lacking) => {
    const { status, stdout } = plan(
      [...CLUSTERS.usual, ...db, ...storage],
      'drain worker-1 --ignore-daemonsets -o json',
    );
    expect([status, JSON.parse(stdout).partial?.map(({ resource }) => resource) ?? []]).toEqual([
      lacking.length > 0 ? 1 : 0,
      lacking,
    ]);
  });

  test('needs neither while it stays', () => {
    expect(
      JSON.parse(plan([...CLUSTERS.usual, ...db], 'cordon worker-1 -o json').stdout).partial,
    ).toBeUndefined();
  });
});

test('JSON gives each pod, its replacement, and the commands', () => {
  const { pods, commands } = JSON.parse(
    plan(CLUSTERS.usual, 'taint nodes worker-1 evacuate:NoExecute evacuate:NoSchedule -o json')
      .stdout,
  );
  expect(pods).toContainEqual({
    namespace: 'shop',
    name: 'queue-0',
    node: 'worker-1',
    workload: { kind: 'StatefulSet', name: 'queue' },
    fate: 'evicted',
    afterSeconds: 60,
    reason: 'tolerates evacuate:NoExecute for 60 s',
    comesBack: 'yes',
    replacement: { outcome: 'fits' },
  });
  expect(commands.undo).toEqual([
    'kubectl taint nodes worker-1 evacuate:NoExecute- evacuate:NoSchedule-',
  ]);
});

test('a name stays text in a terminal and in Markdown', () => {
  const objects = [...CLUSTERS.usual, runningPod('x|<b>\u001b[2J', 'worker-3')];
  const [text, markdown] = ['wide', 'markdown'].map(
    (format) => plan(objects, `taint nodes worker-3 k:NoExecute -o ${format}`).stdout,
  );
  expect(text + markdown).not.toContain('\u001b');
  expect(markdown).toContain(
    '| Pod/default/x\\|\\<b\\>\\\\u001b\\[2J | 1 | now | none<br>it has no controller |',
  );
  expect(markdown).toContain('```sh\nkubectl taint nodes worker-3 k:NoExecute\n```');
});

test('a large plan fits on a screen or two, worst first, and -o wide has the rest', () => {
  const names = Array.from({ length: 300 }, (_, index) => `n${index}`);
  const objects = [
    nodeObject('spare', { allocatable: { pods: '1000' } }),
    ...names.flatMap((name) => [
      nodeObject(name, { labels: { old: '' } }),
      ...running('ReplicaSet', `app-${name}`, [name]),
    ]),
    ...running('ReplicaSet', 'zz-large', ['n299'], asking({ cpu: '9' })),
  ];
  const lines = plan(objects, 'drain -l old').stdout.split('\n');
  expect(lines.length).toBeLessThan(60);
  expect(lines[lines.indexOf('Leaving:') + 2]).toMatch(/zz-large .* stays Pending/);
  expect(lines).toContainEqual(expect.stringMatching(/^ {2}others +281$/));
  const wide = plan(objects, 'drain -l old -o wide').stdout;
  expect([wide.match(/is drained/g).length, wide.match(/^ {2}kubectl uncordon/gm).length]).toEqual([
    301, 3,
  ]);
});
