import { parseTaint } from '../../src/model/taint';
import { eligibility } from '../../src/scheduling/eligibility';
import { hostOf, prepared } from '../support/engine';
import { asking, nodeObject, podObject, requiring, workloadObject } from '../support/objects';
import { PREFERRED } from '../support/random-objects';

const tainted = (...taints) => ({ taints: taints.map(parseTaint) });
const has = (key) => ({ key, operator: 'Exists' });
const unreadable = { key: 'n', operator: 'Gt', values: ['x'] };
const expiring = (key, tolerationSeconds) => ({
  tolerations: [{ ...has(key), effect: 'NoExecute', tolerationSeconds }],
});

function judge(object, node) {
  const { verdict, reasons, doubts } = eligibility(
    prepared(object),
    hostOf(nodeObject('node', node)),
  );
  return [
    verdict,
    ...reasons.map(({ kind }) => kind),
    ...doubts.map(({ kind }) => `${kind}?`),
  ].join(' ');
}

test.each([
  ['a soft taint keeps nobody out', {}, tainted('a:PreferNoSchedule'), 'yes'],
  [
    'every reason is given',
    { nodeSelector: { k: 'v' }, ...asking({ cpu: 9 }) },
    { ...tainted('a:NoSchedule', 'b:NoExecute'), unschedulable: true },
    'no cordon taint taint label resource',
  ],
  [
    'a toleration passes a cordon that has no taint',
    { tolerations: [has('node.kubernetes.io/unschedulable')] },
    { unschedulable: true },
    'yes',
  ],
  [
    'the default tolerations do not cover NoSchedule',
    {},
    tainted('node.kubernetes.io/not-ready:NoSchedule', 'node.kubernetes.io/not-ready:NoExecute'),
    'no taint',
  ],
  ['zero seconds evicts at once', expiring('a', 0), tainted('a:NoExecute'), 'no evicted'],
  ['one second does not', expiring('a', 1), tainted('a:NoExecute'), 'yes'],
  ['an empty term matches nothing', requiring([]), {}, 'no dead-term'],
  [
    'an unreadable term matches nothing',
    requiring([unreadable]),
    { labels: { n: '1' } },
    'no dead-term',
  ],
  [
    'a dead term leaves the others alive',
    requiring([], [unreadable], [has('n')]),
    { labels: { n: '1' } },
    'yes',
  ],
  [
    'the selector holds beside the affinity',
    { nodeSelector: { k: '' }, ...requiring([has('n')]) },
    { labels: { n: '1' } },
    'no label',
  ],
  [
    'an unreadable preference may hold the pod',
    {
      affinity: {
        nodeAffinity: {
          [PREFERRED]: [{ weight: 1, preference: { matchExpressions: [unreadable] } }],
        },
      },
    },
    {},
    'unknown label?',
  ],
  ['an exact fit fits', asking({ cpu: '8000m' }), {}, 'yes'],
  [
    'a fraction of a byte is rounded up on both sides',
    asking({ memory: '1.1Gi' }),
    { allocatable: { memory: '1.1Gi' } },
    'yes',
  ],
  ['none of a missing resource fits', asking({ 'example.com/gpu': 0 }), {}, 'yes'],
  ['a node needs room for pods', {}, { allocatable: { pods: '0' } }, 'no resource'],
  [
    'nodeName skips NoSchedule and the cordon',
    { nodeName: 'node' },
    { ...tainted('a:NoSchedule'), unschedulable: true },
    'yes',
  ],
  ['nodeName does not skip NoExecute', { nodeName: 'node' }, tainted('a:NoExecute'), 'no taint'],
  [
    'nodeName leaves no scheduler to doubt',
    { nodeName: 'other', schedulerName: 'custom' },
    {},
    'no node-name',
  ],
  [
    'another scheduler may pass a taint',
    { schedulerName: 'custom' },
    tainted('a:NoSchedule'),
    'unknown taint scheduler?',
  ],
  [
    'another scheduler cannot stop an eviction',
    { schedulerName: 'custom' },
    tainted('a:NoExecute'),
    'no taint scheduler?',
  ],
  [
    'an unseen RuntimeClass may tolerate',
    { runtimeClassName: 'x' },
    tainted('a:NoSchedule'),
    'unknown taint runtime-class?',
  ],
  [
    'an unseen RuntimeClass cannot add a label',
    { runtimeClassName: 'x', nodeSelector: { k: 'v' } },
    {},
    'no label runtime-class?',
  ],
  [
    'gates and claims are doubts',
    {
      schedulingGates: [{ name: 'a' }],
      resourceClaims: [{ name: 'b' }],
      volumes: [{ name: 'c', persistentVolumeClaim: { claimName: 'c' } }],
    },
    {},
    'unknown gate? resource-claim? volume-claim?',
  ],
  [
    'spreading needs the label',
    {
      topologySpreadConstraints: [
        { maxSkew: 1, topologyKey: 'rack', whenUnsatisfiable: 'DoNotSchedule' },
      ],
    },
    {},
    'no spread',
  ],
  ['an invalid pod runs nowhere', { tolerations: [{}], schedulerName: 'custom' }, {}, 'no invalid'],
])('%s', (_title, spec, node, expected) => {
  expect(judge(podObject('pod', spec), node)).toBe(expected);
});

test.each([
  [
    'passes pressure and a cordon',
    {},
    { ...tainted('node.kubernetes.io/disk-pressure:NoSchedule'), unschedulable: true },
    'yes',
  ],
  [
    'waits for the network',
    {},
    tainted('node.kubernetes.io/network-unavailable:NoSchedule'),
    'no taint',
  ],
  [
    'on the host network does not',
    { hostNetwork: true },
    tainted('node.kubernetes.io/network-unavailable:NoSchedule'),
    'yes',
  ],
  [
    'loses its own timer for not-ready',
    expiring('node.kubernetes.io/not-ready', 0),
    tainted('node.kubernetes.io/not-ready:NoExecute'),
    'yes',
  ],
  [
    'gets no help from a RuntimeClass',
    { runtimeClassName: 'x' },
    tainted('a:NoSchedule'),
    'no taint runtime-class?',
  ],
  [
    'is not held by an unreadable preference',
    {
      affinity: {
        nodeAffinity: {
          [PREFERRED]: [{ weight: 1, preference: { matchExpressions: [unreadable] } }],
        },
      },
    },
    {},
    'yes',
  ],
  ['gets no help from nodeName', { nodeName: 'node' }, tainted('a:NoSchedule'), 'no taint'],
])('a DaemonSet %s', (_title, spec, node, expected) => {
  expect(judge(workloadObject('DaemonSet', 'agent', spec), node)).toBe(expected);
});
