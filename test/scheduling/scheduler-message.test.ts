import { schedulerSentence } from '../../src/scheduling/scheduler-message';
import { Snapshot } from '../../src/simulation/snapshot';
import { viewOf } from '../operations/support';
import { times } from '../support/dice';
import { prepared } from '../support/engine';
import { asking, nodeObject, podObject } from '../support/objects';
import { REQUIRED } from '../support/random-objects';

const TAINTED = nodeObject('tainted', {
  taints: [
    { key: 'a', effect: 'NoSchedule' },
    { key: 'b', value: 'c', effect: 'NoSchedule' },
  ],
});

function judged(spec, nodes) {
  const pod = podObject('pod', spec);
  const admitted = prepared(pod);
  const fits = Snapshot.of(viewOf([...nodes, pod])).fits(admitted);
  const refusals = fits.map(({ on, reasons }) => ({ host: on.sample, size: on.size, reasons }));
  return [admitted, refusals] as const;
}

function naming(...names) {
  const matchFields = names.map((name) => ({
    key: 'metadata.name',
    operator: 'In',
    values: [name],
  }));
  return { affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [{ matchFields }] } } } };
}

test('a node counts under its first failing filter, but under every resource, and the counts are sorted as text', () => {
  const nodes = [
    nodeObject('small', { labels: { k: 'v' } }),
    ...times(10, (index) => nodeObject(`plain-${index}`)),
    ...times(2, (index) =>
      nodeObject(`cordoned-${index}`, { unschedulable: true, taints: TAINTED.spec.taints }),
    ),
  ];
  expect(
    schedulerSentence(
      ...judged({ nodeSelector: { k: 'v' }, ...asking({ cpu: 9, memory: '1Ti' }) }, nodes),
    ),
  ).toBe(
    "0/13 nodes are available: 1 Insufficient cpu, 1 Insufficient memory, 10 node(s) didn't match Pod's node affinity/selector, 2 node(s) were unschedulable.",
  );
});

test.each([
  [undefined, 'node(s) had untolerated taint(s)'],
  [{ minor: 34, patch: 3 }, 'node(s) had untolerated taint(s)'],
  [{ minor: 34, patch: 0 }, 'node(s) had untolerated taint {a: }'],
  [{ minor: 29 }, 'node(s) had untolerated taint {a: }'],
  [{ minor: 23 }, "node(s) had taint {a: }, that the pod didn't tolerate"],
])('version %j says %s, and a node that fits is not counted', (version, text) => {
  expect(schedulerSentence(...judged({}, [TAINTED, nodeObject('open')]), version)).toBe(
    `0/2 nodes are available: 1 ${text}.`,
  );
});

test.each([
  [
    naming('tainted'),
    32,
    "1 node(s) didn't satisfy plugin(s) [NodeAffinity], 1 node(s) had untolerated taint {a: }.",
  ],
  [naming('tainted'), 31, '1 node(s) had untolerated taint {a: }.'],
  [naming('tainted', 'open'), 34, 'pod affinity terms conflict.'],
])('a pod that names its node is filtered on that node only: %#', (spec, minor, rest) => {
  expect(schedulerSentence(...judged(spec, [TAINTED, nodeObject('open')]), { minor })).toBe(
    `0/2 nodes are available: ${rest}`,
  );
});

test('an empty cluster has its own message', () => {
  expect(schedulerSentence(...judged({}, []))).toBe('no nodes available to schedule pods');
});
