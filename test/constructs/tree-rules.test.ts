import { Construct } from 'constructs';
import {
  ClusterWideDaemonSet,
  DedicatedNodePool,
  GpuNodePool,
  NodePool,
  Placement,
  Taint,
} from '../../src';
import { findingsOf, newApp, raw } from '../support/app';

describe('confined-agent', () => {
  function monitoring() {
    const { chart, cluster } = newApp();
    const general = new NodePool(chart, 'general', { cluster });
    const pool = new DedicatedNodePool(chart, 'metrics', { cluster });
    const stack = new Construct(chart, 'stack');
    const agents = new Construct(stack, 'agents');
    raw(stack, 'Deployment', 'grafana');
    const exporter = raw(agents, 'DaemonSet', 'exporter');
    const found = () => findingsOf(cluster).filter((each) => each.startsWith('confined-agent'));
    return { cluster, general, pool, stack, agents, exporter, found };
  }

  test('names an agent that is placed along with other workloads', () => {
    const { pool, stack, found } = monitoring();
    pool.place(stack);
    expect(found()).toEqual(['confined-agent shop/stack/agents/exporter on metrics']);
  });

  test('counts anyOf as a placement', () => {
    const { general, pool, stack, found } = monitoring();
    Placement.of(stack).anyOf(general, pool);
    expect(found()).toEqual(['confined-agent shop/stack/agents/exporter']);
  });

  test.each([
    ['is placed itself', ({ pool, exporter }) => pool.place(exporter)],
    ['is in a placed scope of agents alone', ({ pool, agents }) => pool.place(agents)],
    ['is covered', ({ cluster, stack }) => ClusterWideDaemonSet.cover(stack, { cluster })],
    [
      'is acknowledged',
      ({ exporter }) =>
        Placement.of(exporter).acknowledge({ rule: 'confined-agent', reason: 'meant' }),
    ],
  ])('is silent when the agent %s', (_, change) => {
    const app = monitoring();
    app.pool.place(app.stack);
    change(app);
    expect(app.found()).toEqual([]);
  });

  test('is silent when the pool is only preferred', () => {
    const { pool, stack, found } = monitoring();
    pool.place(stack, { weight: 50 });
    expect(found()).toEqual([]);
  });
});

test('dedicated-pool-untainted names only a pool whose class promises a taint that it lacks', () => {
  const { chart, cluster } = newApp();
  const attributes = (tier) => ({ cluster, selector: { tier } });
  DedicatedNodePool.fromAttributes(chart, 'a', attributes('a'));
  GpuNodePool.fromAttributes(chart, 'b', attributes('b'));
  DedicatedNodePool.fromAttributes(chart, 'c', {
    ...attributes('c'),
    taints: [Taint.noSchedule('c')],
  });
  NodePool.fromAttributes(chart, 'd', attributes('d'));
  expect(findingsOf(cluster)).toEqual([
    'dedicated-pool-untainted shop/a on a',
    'dedicated-pool-untainted shop/b on b',
  ]);
});
