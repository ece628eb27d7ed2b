import { ApiObject, Duration, Testing } from 'cdk8s';
import * as fc from 'fast-check';
import { ClusterWideDaemonSet, DedicatedNodePool, NodePool, Placement, Taint } from '../../src';
import { newApp, raw, specOf, tolerating } from '../support/app';

function fieldsOf(workload) {
  const { tolerations = [], affinity } = specOf(workload);
  return { tolerations, affinity };
}

describe('podFields', () => {
  test('is what place() writes, whatever the taints and options', () => {
    const others = [
      Taint.noSchedule('a'),
      Taint.preferNoSchedule('b', 'c'),
      Taint.noSchedule('nvidia.com/gpu', 'present'),
    ];
    const options = fc.record(
      { weight: fc.integer({ min: 1, max: 100 }), evictAfter: fc.nat(600).map(Duration.seconds) },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(fc.subarray(others), options, (taints, given) => {
        const { chart, cluster } = newApp();
        const pool = new NodePool(chart, 'data', {
          cluster,
          taints: [...taints, Taint.noExecute('d')],
        });
        const api = raw(chart, 'Deployment', 'api');
        pool.place(api, given);
        expect(pool.podFields(given)).toStrictEqual(fieldsOf(api));
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test('gives a fresh copy each time, and an empty list for an open pool', () => {
    const { chart, cluster } = newApp();
    const data = new DedicatedNodePool(chart, 'data', { cluster });
    data.podFields().tolerations.pop();
    expect(data.podFields().tolerations).toEqual([tolerating('dedicated', 'data')]);
    const open = NodePool.fromAttributes(chart, 'open', { cluster, selector: { a: 'b' } });
    expect(open.podFields().tolerations).toEqual([]);
  });

  test('is reached from an INodePool through NodePool.of', () => {
    const { chart, cluster } = newApp();
    const data = new DedicatedNodePool(chart, 'data', { cluster });
    expect(NodePool.of(cluster.pools[0])).toBe(data);
    expect(() => NodePool.of(chart as any)).toThrow(/must be a NodePool/);
  });

  test('refuses GPUs, which it could not give', () => {
    const { chart, cluster } = newApp();
    const pool = new DedicatedNodePool(chart, 'data', { cluster });
    expect(() => pool.podFields({ gpus: 1 } as any)).toThrow(
      /shop\/data: podFields\(\): gpus is set/,
    );
  });
});

describe('agentPodFields', () => {
  test('is what cover() writes', () => {
    const { chart, cluster } = newApp();
    new DedicatedNodePool(chart, 'data', { cluster });
    const excludePools = [new DedicatedNodePool(chart, 'secret', { cluster })];
    const options = { excludePools, removesStartupTaints: [Taint.noSchedule('cni')] };
    const logs = raw(chart, 'DaemonSet', 'logs');
    ClusterWideDaemonSet.cover(logs, { cluster, ...options });
    expect(cluster.agentPodFields(options)).toStrictEqual(fieldsOf(logs));
    expect(fieldsOf(logs).tolerations).toContainEqual(tolerating('dedicated', 'data'));
  });

  test('makes a later pool an error, if the agent would miss it', () => {
    const { chart, cluster } = newApp();
    cluster.agentPodFields();
    new NodePool(chart, 'open', { cluster });
    new NodePool(chart, 'soft', { cluster, taints: [Taint.preferNoSchedule('soft')] });
    expect(() => new DedicatedNodePool(chart, 'data', { cluster })).toThrow(
      /shop\/data: is declared after agentPodFields\(\) was called.*dedicated=data:NoSchedule/,
    );
    expect(cluster.pools.map(({ name }) => name)).toEqual(['open', 'soft']);
  });

  test('leaves later pools free if it tolerates everything', () => {
    const { chart, cluster } = newApp();
    expect(cluster.agentPodFields({ tolerateEverything: true }).tolerations).toEqual([
      { operator: 'Exists' },
    ]);
    expect(() => new DedicatedNodePool(chart, 'data', { cluster })).not.toThrow();
  });

  test('is not needed by a covered agent, which renders again for a later pool', () => {
    const { chart, cluster } = newApp();
    new NodePool(chart, 'open', { cluster });
    const logs = raw(chart, 'DaemonSet', 'logs');
    ClusterWideDaemonSet.cover(logs, { cluster });
    Testing.synth(chart);
    new DedicatedNodePool(chart, 'data', { cluster });
    expect(fieldsOf(logs).tolerations).toContainEqual(tolerating('dedicated', 'data'));
  });
});

test.each([
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'spec.values.master'],
  ['argoproj.io/v1alpha1', 'Application', 'spec.source.helm.valuesObject'],
])('placing a %s %s writes the same fields in its values', (apiVersion, kind, path) => {
  const { chart, cluster } = newApp();
  const data = new DedicatedNodePool(chart, 'data', { cluster });
  const release = new ApiObject(chart, 'redis', { apiVersion, kind, spec: { values: {} } });
  Placement.of(release).addPodFields({ path });
  data.place(release);
  expect(release.toJson()).toHaveProperty(path, data.podFields());
  expect(cluster.check()).toMatchObject({ findings: [], workloadCount: 1 });
});
