import '../src/jest';
import { ClusterWideDaemonSet, DedicatedNodePool, NodePool } from '../src';
import { CONTAINERS, deployment, newApp, raw } from './support/app';

function setUp(props = {}) {
  const { chart, cluster } = newApp(props);
  const general = new NodePool(chart, 'general', { cluster });
  const billing = new DedicatedNodePool(chart, 'billing', { cluster });
  const api = deployment(chart);
  billing.place(api);
  return { chart, cluster, general, billing, api, web: raw(chart, 'Deployment', 'web') };
}

test('each matcher passes when its claim holds, and its negation when it does not', () => {
  const { chart, cluster, general, billing, api, web } = setUp();
  expect(api).toRunOnlyOn(billing);
  expect(api).not.toRunOnlyOn(general);
  expect(chart).toRunOnlyOn(general, billing);
  expect(web).toNeverRunOn(billing);
  expect(chart).not.toNeverRunOn(billing);
  expect(
    new ClusterWideDaemonSet(chart, 'logs', { cluster, containers: CONTAINERS }),
  ).toRunOnEveryPool();
  expect(web).not.toRunOnEveryPool();
  expect(cluster).toHaveNoFindings();
});

test('a failure prints the reasons, pool by pool', () => {
  const { billing, web } = setUp();
  expect(() => expect(web).toRunOnlyOn(billing)).toThrow(
    [
      'expected shop/web to run only on billing',
      '',
      'shop/web',
      '  general  yes',
      '  billing  no       does not tolerate dedicated=billing:NoSchedule',
    ].join('\n'),
  );
});

test('a workload that runs nowhere does not run "only" anywhere, and its cluster has a finding', () => {
  const { chart, cluster, billing } = setUp();
  expect(
    raw(chart, 'Deployment', 'lost', { nodeSelector: { dedicated: 'billing' } }),
  ).not.toRunOnlyOn(billing);
  expect(() => expect(cluster).toHaveNoFindings()).toThrow('error unschedulable: shop/lost');
});

test('undeclared nodes count as somewhere else', () => {
  const { general, billing, api, web } = setUp({ hasUndeclaredNodes: true });
  expect(api).toRunOnlyOn(billing);
  expect(() => expect(web).toRunOnlyOn(general)).toThrow('(undeclared nodes)');
});

test('a claim that could not fail is refused', () => {
  const { api, general } = setUp();
  expect(() => expect(api).toNeverRunOn()).toThrow('was given no pool');
  expect(() => expect(api).toNeverRunOn(setUp().billing)).toThrow('is not a pool of prod');
  expect(() => expect(general).toNeverRunOn(general)).toThrow('holds no pod template');
  expect(() => expect(api).toHaveNoFindings()).toThrow('must be a Cluster');
});
