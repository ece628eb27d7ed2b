import { explain } from '../../../src/operations/explain/explain';
import { asking, requiring, workloadObject } from '../../support/objects';
import { askingAbout, member, NOW, pending, running, taint, viewOf } from '../support';

const all = (objects, target = undefined) => explain(viewOf(objects), askingAbout(target));
const summaries = ({ fixes }) => fixes.map(({ summary }) => summary);
const stored = (object, status) => ({
  ...object,
  metadata: { ...object.metadata, uid: '1' },
  status,
});
const of = (hash) => ({
  owner: `ReplicaSet/web-${hash}`,
  labels: { app: 'web', 'pod-template-hash': hash },
});
const general = member('general-1', 'general');
const web = workloadObject('Deployment', 'web');

describe('a workload that lacks pods', () => {
  const message = 'pods "web-a-" is forbidden: no PriorityClass with name nope was found';
  const refused = stored(web, {
    conditions: [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message }],
  });

  test.each([
    ['with no pod', [], 'deploy/web'],
    ['beside its old pods', [running('old', 'general-1', {}, of('a'))], 'deploy/web'],
    ['when it is not named', [], undefined],
    [
      'after a twin that is well',
      [stored(workloadObject('Deployment', 'api'), { replicas: 1 })],
      undefined,
    ],
  ])('is refused in the words of its condition, %s', (_, others, target) => {
    expect(all([general, ...others, refused], target)).toMatchObject([
      { state: 'refused', stuck: true, notes: [expect.stringContaining(message)] },
    ]);
  });

  test.each([
    ['StatefulSet', { replicas: 0 }, 1, true],
    ['StatefulSet', { replicas: 0 }, 0, false],
    ['DaemonSet', { desiredNumberScheduled: 1, currentNumberScheduled: 0 }, undefined, true],
  ])('is stuck if it wants some: %s %j, %s replicas', (kind, status, replicas, stuck) => {
    expect(
      all(
        [
          general,
          running('r', 'general-1'),
          stored(workloadObject(kind, 'x', {}, { replicas }), status),
        ],
        `${kind}/x`,
      ),
    ).toMatchObject([{ stuck }]);
  });

  test('only in the input does not pass as fine', () => {
    const partly = stored(web, { replicas: 4, readyReplicas: 3 });
    expect(() => all([general, partly], 'deploy/web')).toThrow('the input holds no pods');
    expect(() => all([general, partly, running('r', 'general-1')], 'deploy/web')).toThrow(
      'holds none of them',
    );
    expect(all([general, web], 'deploy/web')).toMatchObject([
      {
        state: 'unknown',
        codes: ['unseen-pods'],
        notes: ['What is open: the input holds no pods.'],
      },
    ]);
  });
});

describe('a rollout', () => {
  const gpus = asking({ 'nvidia.com/gpu': 2 });
  const scene = (holder, more = {}) =>
    all([
      member('gpu-1', 'gpu', { allocatable: { 'nvidia.com/gpu': '2' } }),
      workloadObject('Deployment', 'web', gpus, more),
      running('old', 'gpu-1', gpus, holder),
      pending('new', gpus, of('b')),
    ])[0];

  test('that waits for its own old pod lets that go first', () => {
    const { notes, fixes } = scene(of('a'));
    expect(notes[0]).toContain('Its own old pod old is in the way');
    expect(fixes.map(({ commands }) => commands)).toEqual([
      [
        'kubectl -n default patch deployment/web -p \'{"spec":{"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}}}\'',
      ],
      [],
    ]);
  });

  test('is not blamed for a stranger, a replica of the same age, or when it may end a pod already', () => {
    for (const answer of [
      scene({}),
      scene(of('b')),
      scene(of('a'), { strategy: { rollingUpdate: { maxUnavailable: 1 } } }),
    ]) {
      expect(summaries(answer)).toEqual(['add a node like gpu-1 to gpu']);
    }
  });

  const billing = member('billing-1', 'billing', {
    labels: { pool: 'billing' },
    taints: [taint('pool', 'billing')],
  });
  const selecting = { nodeSelector: { pool: 'billing' } };
  const tolerating = { ...selecting, tolerations: [{ key: 'pool', operator: 'Exists' }] };
  const paused = (template, pod = selecting) =>
    all([
      general,
      billing,
      workloadObject('Deployment', 'web', template, { paused: true }),
      pending('p', pod, of('a')),
    ])[0];
  const RESUME = 'kubectl -n default rollout resume deployment/web';

  test('that is paused is resumed after the patch', () => {
    const { notes, fixes } = paused(selecting);
    expect([notes[0], fixes[0].commands]).toEqual([
      expect.stringContaining('is paused'),
      [expect.stringContaining('"tolerations"'), RESUME],
    ]);
  });

  test('that is paused and mended is only resumed', () => {
    const { notes, fixes } = paused(tolerating);
    expect([notes[1], fixes.map(({ commands }) => commands)]).toEqual([
      expect.stringContaining('already been mended'),
      [[RESUME]],
    ]);
  });

  test('that is paused and half mended gets the other half', () => {
    const { fixes } = paused(
      { ...tolerating, ...asking({ cpu: 9 }) },
      { ...selecting, ...asking({ cpu: 9 }) },
    );
    expect(fixes).toMatchObject([
      {
        summary: 'ask for 8 cpu instead of 9',
        commands: [expect.stringContaining('"cpu":"8"'), RESUME],
      },
    ]);
  });

  test('that is under way gets no advice for its old pod', () => {
    const pods = [
      pending('old', selecting, of('a')),
      running('new', 'billing-1', tolerating, of('b')),
    ];
    expect(
      all([general, billing, workloadObject('Deployment', 'web', tolerating), ...pods]),
    ).toMatchObject([
      {
        fixes: [],
        notes: expect.arrayContaining([expect.stringContaining('already been mended')]),
      },
    ]);
  });
});

describe('a lower request', () => {
  const agents = (...used) =>
    all(
      used.flatMap((limits, i) => {
        const { affinity } = requiring([]);
        Object.assign(
          affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0],
          { matchFields: [{ key: 'metadata.name', operator: 'In', values: [`n${i}`] }] },
        );
        return [
          member(`n${i}`, 'general'),
          running(`r${i}`, `n${i}`, asking(limits)),
          pending(
            `a${i}`,
            { affinity, ...asking({ cpu: 6, memory: '20Gi' }) },
            { owner: 'DaemonSet/agent' },
          ),
        ];
      }),
    )[0].fixes[0];

  test('of a DaemonSet suits the fullest node, in each resource', () => {
    expect(
      agents({ cpu: 3, memory: '16Gi' }, { cpu: 5, memory: '18Gi' }, { cpu: 4, memory: '24Gi' }),
    ).toMatchObject({
      summary: 'ask for 3 cpu instead of 6 and ask for 8Gi memory instead of 20Gi',
      cautions: ['only if the pod can work with that'],
    });
  });

  test('says so when it cannot free them all', () => {
    expect(agents({ memory: '32Gi' }, { memory: '16Gi' }, { memory: '18Gi' })).toMatchObject({
      summary: 'ask for 14Gi memory instead of 20Gi',
      cautions: expect.arrayContaining(['this frees only 2 of the 3 pods']),
    });
  });

  test('carries a caution when some pods were not seen', () => {
    const view = viewOf([general, pending('p', asking({ cpu: 9 }))]);
    const cautions = (missing) =>
      explain({ ...view, missing }, { now: NOW })[0].fixes[0].cautions.join();
    expect(cautions([{ resource: 'pods', reason: 'forbidden' }])).toContain(
      'general-1 may have less room',
    );
    expect(cautions([])).not.toContain('less room');
  });
});

test('a pod that is larger than the nodes is not told of their total', () => {
  const small = ['a', 'b'].map((name) => member(name, 'general', { allocatable: { cpu: '4' } }));
  const notes = (...nodes) => all([...small, ...nodes, pending('p', asking({ cpu: 6 }))])[0].notes;
  expect(notes()).toEqual(['No node is that large: none has 6 cpu, even when it is empty.']);
  expect(notes(member('big', 'big', { taints: [taint('a')] }))).toEqual([
    'No node that it may use is that large: it asks for 6 cpu, and the largest has 4.',
  ]);
});

test("a new node's zone is called one", () => {
  const node = member('w-1', 'general', { labels: { 'topology.kubernetes.io/zone': 'a' } });
  expect(
    summaries(
      all([node, running('r', 'w-1', asking({ cpu: 8 })), pending('p', asking({ cpu: 1 }))])[0],
    ),
  ).toEqual(['add a node like w-1 to general, in zone a']);
});
