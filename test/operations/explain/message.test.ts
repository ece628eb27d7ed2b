import * as fc from 'fast-check';
import { groupBy } from '../../../src/model/collections';
import { decodeMessages } from '../../../src/operations/explain/message';
import { schedulerSentence } from '../../../src/scheduling/scheduler-message';

const TAIL =
  ' no new claims to deallocate, preemption: 0/14 nodes are available: 14 Preemption is not helpful for scheduling.';
const brief = (text) =>
  decodeMessages(text).flatMap(({ source, reasons }) =>
    reasons.map(({ count, pool, kind, taint, resource }) =>
      [source, count, pool, kind, taint && Object.values(taint).join('|'), resource]
        .filter((part) => part !== undefined)
        .join(' '),
    ),
  );

test.each([
  [
    "0/1 nodes are available: 1 node(s) had taints that the pod didn't tolerate.",
    ['scheduler 1 taint'],
  ],
  [
    "0/3 nodes are available: 1 node(s) had taint {a.b/c: }, that the pod didn't tolerate, 2 Too many pods.",
    ['scheduler 2 resource', 'scheduler 1 taint a.b/c||'],
  ],
  [
    '0/1 nodes are available: 1 node(s) had untolerated taint {k: 1.5}. preemption: not eligible due to preemptionPolicy=Never.',
    ['scheduler 1 taint k|1.5|'],
  ],
  [
    `0/2 nodes are available: 1 Insufficient nvidia.com/gpu, 1 node(s) had untolerated taint(s).${TAIL}`,
    ['scheduler 1 resource nvidia.com/gpu', 'scheduler 1 taint'],
  ],
  [
    '0/1 nodes are available: 1 Insufficient nvidia.com/mig-1g.5gb. preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod..',
    ['scheduler 1 resource nvidia.com/mig-1g.5gb'],
  ],
  [
    '0/2 nodes are available: 1 node is filtered out by the prefilter result, 1 Insufficient cpu..',
    ['scheduler 1 resource cpu', 'scheduler 1 node-name'],
  ],
  [
    '0/4 nodes are available: persistentvolumeclaim "a.b" not found. preemption: 0/4 nodes are available: 4 Preemption is not helpful for scheduling.',
    ['scheduler claim'],
  ],
  [
    '0/4 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
    ['scheduler claim'],
  ],
  ['0/4 nodes are available: pod affinity terms conflict.', ['scheduler selector']],
  ['0/4 nodes are available: 4 node(s) lost a coin toss.', ['scheduler 4 other']],
  ['no nodes available to schedule pods', ['scheduler no-nodes']],
  ['Scheduling is blocked due to non-empty scheduling gates', ['scheduler gate']],
  ['nodeinfo not found for node name "x"', ['scheduler node-name']],
  ['2 node(s) didn’t match Pod’s node affinity/selector', ['scheduler 2 selector']],
  [
    'Failed to schedule pod, incompatible with nodepool "p", daemonset overhead={"cpu":"180m","pods":"5"}, did not tolerate k=:NoSchedule; did not tolerate a=b:NoExecute',
    ['karpenter p taint k||NoSchedule', 'karpenter p taint a|b|NoExecute'],
  ],
  [
    'Failed to schedule pod, incompatible with nodepool "p", daemonset overhead={}, did not tolerate k:NoSchedule; incompatible with nodepool "q", daemonset overhead={}, incompatible requirements, label "x" does not have known values',
    ['karpenter q selector', 'karpenter p taint k||NoSchedule'],
  ],
  [
    'Failed to schedule pod, did not tolerate taint (taint=a/k=v:NoSchedule); did not tolerate taint (taint=k:PreferNoSchedule)',
    ['karpenter taint a/k|v|NoSchedule', 'karpenter taint k||PreferNoSchedule'],
  ],
  [
    '{"message":"could not schedule pod","Pod":{"name":"x"},"error":"incompatible with nodepool \\"p\\", no instance type satisfied resources {\\"cpu\\":\\"900\\"}"}',
    ['karpenter p instance-type'],
  ],
  [
    "pod didn't trigger scale-up: 2 node(s) had untolerated taint {k: v}, 1 max node group size reached",
    ['autoscaler 1 limit', 'autoscaler 2 taint k|v|'],
  ],
  ["Pod didn't trigger scale-up: 1 Insufficient memory", ['autoscaler 1 resource memory']],
  [
    "pod didn't trigger scale-up (it wouldn't fit if a new node is added): 1 node(s) didn't match node selector",
    ['autoscaler 1 selector'],
  ],
  [
    "  message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node\n    affinity/selector.'\n  reason: Unschedulable",
    ['scheduler 1 selector'],
  ],
])('decodes %s', (text, expected) => {
  expect(brief(text)).toEqual(expected);
});

test('reads the table of kubectl describe, and a repeated event once', () => {
  const row =
    '  Warning  FailedScheduling   2m (x4 over 9m)  default-scheduler   0/1 nodes are available: 1 Insufficient example.com/fpga.\r\n';
  const table = `Events:\r\n${row}  Normal   NotTriggerScaleUp  1m  cluster-autoscaler  pod didn't trigger scale-up: 1 Insufficient example.com/fpga\r\n${row}`;
  expect(brief(table)).toEqual([
    'scheduler 1 resource example.com/fpga',
    'autoscaler 1 resource example.com/fpga',
  ]);
});

describe('equal events are merged, and name their pods', () => {
  const events = [
    ['a', 'cpu'],
    ['b.1', 'memory'],
    ['c', 'cpu'],
    ['a', 'cpu'],
  ].map(([pod, lack]) => [pod, `0/1 nodes are available: 1 Insufficient ${lack}.`]);

  test.each<[string, any]>([
    [
      'get events',
      (pod, text) =>
        `2m   Warning   FailedScheduling   pod/${pod}   ${text}\n1m   Normal   Scheduled   pod/other   Successfully assigned`,
    ],
    [
      'events -A',
      (pod, text) => `shop   2m (x4 over 9m)   Warning   FailedScheduling   Pod/${pod}   ${text}`,
    ],
    [
      'describe pods',
      (pod, text) =>
        `Name:   ${pod}\nVolumes:\n    Name:  config\nEvents:\n  Warning  FailedScheduling  2m  default-scheduler  ${text}\n`,
    ],
    [
      'get events -o yaml',
      (pod, text) =>
        `- involvedObject:\n    kind: Pod\n    name: ${pod}\n  kind: Event\n  message: '${text}'\n  metadata:\n    name: ${pod}.17`,
    ],
  ])('in kubectl %s', (_, write) => {
    expect(
      decodeMessages(events.map(([pod, text]) => write(pod, text)).join('\n')).map(
        ({ pods, reasons }) => [pods, reasons.map(({ resource }) => resource)],
      ),
    ).toEqual([
      [['a', 'c'], ['cpu']],
      [['b.1'], ['memory']],
    ]);
  });
});

test('does not advise tolerating a failing node', () => {
  const advice = (key) =>
    decodeMessages(`0/1 nodes are available: 1 node(s) had untolerated taint {${key}: }.`)[0]
      .reasons[0].advice;
  expect(advice('node.kubernetes.io/disk-pressure')).toContain('do not tolerate');
  expect(advice('gpu')).toContain('{key: "gpu", operator: Exists}');
});

test('says when nodes are not accounted for', () => {
  expect(
    decodeMessages(
      '0/14 nodes are available: preemption: 0/14 nodes are available: 14 Preemption is not helpful for scheduling.',
    )[0].notes,
  ).toEqual([expect.stringContaining('Only 0 of 14')]);
});

test.each(['', 'Back-off pulling image "x"', '3 apples, 4 pears'])(
  'finds no event in %j',
  (text) => {
    expect(decodeMessages(text)).toEqual([]);
  },
);

describe('whatever schedulerSentence writes', () => {
  const KINDS = { label: 'selector', 'dead-term': 'selector' };
  const word = fc.stringMatching(/^[a-z0-9]([a-z0-9._-]{0,8}[a-z0-9])?$/);
  const key = fc
    .tuple(fc.constantFrom('', 'example.com/', 'a.b-c.io/'), word)
    .map((parts) => parts.join(''));
  const reason = fc.oneof(
    fc.record({
      kind: fc.constant('taint'),
      taint: fc.record({ key, value: fc.oneof(word, fc.constant('')) }),
    }),
    fc.record({
      kind: fc.constant('resource'),
      resource: fc.oneof(
        fc.constantFrom('cpu', 'memory', 'pods', 'ephemeral-storage', 'hugepages-2Mi'),
        word.map((name) => `x.io/${name}`),
      ),
    }),
    fc.record({
      kind: fc.constantFrom(
        'cordon',
        'node-name',
        'label',
        'dead-term',
        'host-port',
        'volume',
        'spread',
        'pod-affinity',
        'pod-anti-affinity',
      ),
      byZoneLabel: fc.boolean(),
      missingLabel: fc.boolean(),
      existing: fc.boolean(),
    }),
  );
  const candidate: any = { pod: {} };
  const counted = fc.array(fc.tuple(reason, fc.integer({ min: 1, max: 120 })), {
    minLength: 1,
    maxLength: 7,
  });
  const event = fc.tuple(counted, fc.constantFrom(23, 29, 33, 34)).map(([groups, minor]) => {
    const host: any = { name: 'n' };
    const refusals = groups.map(([why, size]): any => ({ host, size, reasons: [why] }));
    const wording = (refusal) => schedulerSentence(candidate, [{ ...refusal, size: 1 }], { minor });
    const nodesIn = (some) => some.reduce((sum, { size }) => sum + size, 0);
    const expected = [...groupBy(refusals, wording).values()].map((alike) => {
      const [why] = alike.at(-1).reasons;
      const resource = why.resource === 'pods' ? undefined : why.resource;
      const taint = minor < 34 ? why.taint : undefined;
      return JSON.stringify([KINDS[why.kind] ?? why.kind, nodesIn(alike), resource, taint]);
    });
    return {
      sentence: schedulerSentence(candidate, refusals, { minor }),
      nodeCount: nodesIn(refusals),
      expected: expected.sort(),
    };
  });
  const read = ({ reasons }) =>
    reasons
      .map(({ kind, count, resource, taint }) => JSON.stringify([kind, count, resource, taint]))
      .sort();
  const check = (property) => fc.assert(property, { seed: 5, numRuns: 400 });

  test('is read back whole, with any tail', () =>
    check(
      fc.property(
        event,
        fc.constantFrom('', '.', TAIL),
        ({ sentence, nodeCount, expected }, tail) => {
          const [message, ...others] = decodeMessages(`${sentence}${tail}`);
          expect([read(message), message.nodeCount, message.cutOff, others]).toEqual([
            expected,
            nodeCount,
            false,
            [],
          ]);
        },
      ),
    ));

  test('is read the same when wrapped at any column', () =>
    check(
      fc.property(event, fc.integer({ min: 7, max: 120 }), ({ sentence, expected }, width) => {
        expect(
          decodeMessages(
            `${sentence}${TAIL}`.replace(new RegExp(`.{${width}}`, 'g'), '$&\n    '),
          ).map(read),
        ).toEqual([expected]);
      }),
    ));

  test('gives only true reasons when cut off', () =>
    check(
      fc.property(event, fc.nat(), ({ sentence, expected }, at) => {
        const start = sentence.indexOf(':') + 1;
        const [message] = decodeMessages(
          `${sentence.slice(0, start + (at % (sentence.length - start)))} ...`,
        );
        expect(message.cutOff).toBe(true);
        expect(expected).toEqual(expect.arrayContaining(read(message)));
      }),
    ));
});

test('any text is read without a crash', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(
      '0/3 nodes are available:',
      'Failed to schedule pod',
      ', 1 ',
      ';',
      '...',
      '\n',
      'Insufficient ',
    ),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      for (const { reasons } of decodeMessages(pieces.join(''))) {
        expect(reasons.filter(({ text }) => text === '')).toEqual([]);
      }
    }),
    { seed: 5, numRuns: 500 },
  );
});
