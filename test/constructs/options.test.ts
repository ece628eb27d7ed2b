import { Size } from 'cdk8s';
import {
  ClusterWideDaemonSet,
  GpuWorkload,
  NodePool,
  Placement,
  Provisioner,
  Severity,
  Toleration,
} from '../../src';
import { CONTAINERS, deployment, findingsOf, newApp } from '../support/app';

// What a caller in plain JavaScript can get wrong.

function setUp() {
  const { chart, cluster } = newApp();
  return {
    chart,
    cluster,
    pool: new NodePool(chart, 'general', { cluster }),
    api: deployment(chart),
  };
}

test.each([
  [() => newApp({ provisoner: Provisioner.karpenter() }), 'spell it provisioner'],
  [() => newApp({ warnOnly: 'false' }), 'warnOnly is "false", but must be true or false'],
  [
    ({ chart, cluster }) => new NodePool(chart, 'x', { cluster, reservedfor: ['a'] } as any),
    'spell it reservedFor',
  ],
  [
    ({ chart, cluster }) => new NodePool(chart, 'x', { cluster, taint: [] } as any),
    'spell it taints',
  ],
  [
    ({ chart, cluster }) => new NodePool(chart, 'x', { cluster, spot: 'false' } as any),
    'spot is "false"',
  ],
  [
    ({ chart, cluster }) => new NodePool(chart, 'x', { cluster, allocatable: { gpu: 1 } } as any),
    'spell it gpus',
  ],
  [
    ({ chart, cluster }) =>
      NodePool.fromAttributes(chart, 'x', {
        cluster,
        selector: { a: 'b' },
        reservedFor: ['a'],
      } as any),
    'would protect nothing',
  ],
  [
    ({ chart, pool }) =>
      new GpuWorkload(chart, 'x', { pool, gpu: 4, containers: CONTAINERS } as any),
    'spell it gpus',
  ],
  [
    ({ chart, cluster }) =>
      ClusterWideDaemonSet.cover(chart, { cluster, tolerateEverything: 'no' } as any),
    'must be true or false',
  ],
  [({ pool, api, chart }) => pool.place(api, chart), 'the options are the construct shop'],
  [({ pool, api }) => pool.place([api]), 'the scope is a list'],
  [({ pool, api }) => Placement.of(api).anyOf([pool] as any), 'the pool is a list'],
  [() => Toleration.exists('a', { efect: 'NoSchedule' } as any), 'spell it effect'],
  [
    ({ cluster }) => [
      cluster.addRule({ id: 'own', severity: Severity.ERROR, check: () => ['bad'] }),
      cluster.check(),
    ],
    'it returned "bad"',
  ],
])('%s is refused', (call, message) => {
  expect(() => call(setUp())).toThrow(message);
});

test('a subclass may hand on props of its own', () => {
  const { chart, cluster } = setUp();
  const props = { cluster, clusterName: 'x', nameSuffix: 'y', size: Size.gibibytes(1) };
  expect(new NodePool(chart, 'x', props).name).toBe('x');
});

test('a node cannot be listed in two pools', () => {
  const { chart, cluster } = newApp({ provisioner: Provisioner.kubectl({ nodes: ['n1'] }) });
  new NodePool(chart, 'a', { cluster });
  expect(() => new NodePool(chart, 'b', { cluster })).toThrow(
    'shop/b: the node n1 is in the pool shop/a already',
  );
});

test.each([true, false])(
  "a pool's acknowledgement is quiet whether or not this app emits it (%s)",
  (emitPools) => {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter(), emitPools });
    Placement.of(new NodePool(chart, 'a', { cluster, minNodes: 1 })).acknowledge({
      rule: 'unsupported-setting',
      reason: 'kept warm by hand',
    });
    expect(findingsOf(cluster)).toEqual([]);
  },
);
