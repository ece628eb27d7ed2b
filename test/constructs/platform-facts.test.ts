import { NodePool, Platform, Provisioner } from '../../src';
import { findingsOf, newApp, raw, specOf, tolerating } from '../support/app';

function appOn(output) {
  const provisioner = { platform: Platform.SELF_MANAGED, validate: () => [], render: () => output };
  return newApp({ provisioner });
}

test("the labels and taints that a provisioner's platform adds are judged and tolerated", () => {
  const { chart, cluster } = appOn({
    platformLabels: { 'example.com/rack': 'r1', 'node-pool': 'other' },
    platformTaints: [{ key: 'example.com/edge', value: 'true', effect: 'NoSchedule' }],
  });
  const pool = new NodePool(chart, 'edge', { cluster });
  const api = raw(chart, 'Deployment', 'api', { nodeSelector: { 'example.com/rack': 'r1' } });
  expect(findingsOf(cluster)).toEqual([expect.stringMatching(/^unschedulable shop\/api/)]);
  pool.place(api);
  expect(specOf(api).tolerations).toEqual([tolerating('example.com/edge', 'true')]);
  expect(findingsOf(cluster)).toEqual([]);
});

test.each([
  [{ platformLabels: { 'a b': 'c' } }, /its provisioner: the platformLabels key "a b"/],
  [{ platformTaints: [{ key: 'a', effect: 'Never' }] }, /its provisioner: .*"Never"/],
])('an invalid one is refused: %j', (output, message) => {
  const { chart, cluster } = appOn(output);
  expect(() => new NodePool(chart, 'edge', { cluster })).toThrow(message);
});

test('they count beside a NodePool that does not list them', () => {
  const karpenter = Provisioner.karpenter();
  const platformTaints = [{ key: 'example.com/edge', effect: 'NoSchedule' }];
  const render = (pool) => ({ ...karpenter.render(pool), platformTaints });
  const { chart, cluster } = newApp({
    provisioner: { platform: karpenter.platform, validate: () => [], render },
  });
  new NodePool(chart, 'edge', { cluster });
  expect(cluster.where(raw(chart, 'Deployment', 'api'))[0].reasons).toEqual([
    'does not tolerate example.com/edge:NoSchedule',
  ]);
});
