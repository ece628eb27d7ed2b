import { Chart, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { TARGETS } from './support/targets';
import {
  Architecture,
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  GpuWorkload,
  IProvisioner,
  NodePool,
  OperatingSystem,
  Platform,
  PoolSpec,
  Provisioner,
  Taint,
} from '../../src';

const containers = [{ image: 'shop/app:1' }];

// Synth prints its warnings, which these tests read from the report instead.
beforeEach(() => jest.spyOn(process.stderr, 'write').mockReturnValue(true));
afterEach(() => jest.restoreAllMocks());

function app(provisioner, props = {}) {
  const chart = new Chart(Testing.app(), 'shop', {
    namespace: 'shop',
    disableResourceNameHashes: true,
  });
  return { chart, cluster: new Cluster(chart, 'prod', { provisioner, ...props }) };
}

function podOf(chart, name) {
  const workload = Testing.synth(chart).find(({ metadata }) => metadata.name === `shop-${name}`);
  return workload.spec.template.spec;
}

const toleratedKeys = (chart, name) => podOf(chart, name).tolerations.map(({ key }) => key);

describe.each(Object.keys(TARGETS))('one app on %s', (name) => {
  const { make, machines } = TARGETS[name];

  function shop() {
    const { chart, cluster } = app(make());
    const pool = (id, type, props = {}) => ({
      cluster,
      instanceTypes: [type],
      maxNodes: 8,
      provisioner:
        name === 'kubectl' ? make({ nodes: [1, 2, 3].map((n) => `${id}-${n}`) }) : undefined,
      ...props,
    });
    new NodePool(chart, 'general', pool('general', machines.small));
    const dedicated = (id, type, props) => new DedicatedNodePool(chart, id, pool(id, type, props));
    const pools = {
      spot: dedicated('spot', machines.small, { spot: true }),
      arm: dedicated('arm', machines.arm, { architecture: Architecture.ARM64 }),
      gpu: dedicated('gpu', machines.gpu, { allocatable: { gpus: 4 }, gpuType: machines.gpuType }),
    };
    const workloads = {
      general: new kplus.Deployment(chart, 'web', { containers }),
      spot: new kplus.Deployment(chart, 'reports', { containers }),
      arm: new kplus.Deployment(chart, 'api', { containers }),
      gpu: new GpuWorkload(chart, 'ranker', { pool: pools.gpu, gpus: 2, containers }),
    };
    pools.spot.place(workloads.spot);
    pools.arm.place(workloads.arm);
    return {
      chart,
      cluster,
      workloads,
      agent: new ClusterWideDaemonSet(chart, 'logs', { cluster, containers }),
    };
  }

  test('runs each workload on its own pool, and the agent on all', () => {
    const { cluster, workloads, agent } = shop();
    const poolsOf = (workload) =>
      cluster
        .explain(workload)
        .filter(({ verdict }) => verdict !== 'no')
        .map(({ pool }) => pool);
    for (const [pool, workload] of Object.entries(workloads)) {
      expect(poolsOf(workload)).toEqual([pool]);
    }
    expect(poolsOf(agent).sort()).toEqual(['arm', 'general', 'gpu', 'spot']);
  });

  test('has findings only where the target cannot write a setting', () => {
    const { findings } = shop().cluster.check();
    const rules = new Set(findings.map(({ rule }) => rule));
    expect([...rules]).toEqual(
      make().platform === Platform.SELF_MANAGED ? ['unsupported-setting'] : [],
    );
  });

  test('emits each pool once, as objects or as a file', () => {
    const { chart, cluster } = shop();
    const objects = Testing.synth(chart).filter(({ kind }) =>
      /Pool$|^MachineDeployment$/.test(kind),
    );
    const files = Object.keys(cluster.renderFiles()).filter((file) => file !== 'pools.json');
    expect(objects.length + files.length).toBe(4);
    for (const { kind, metadata } of objects) {
      expect(metadata.namespace).toBe(kind === 'NodePool' ? undefined : 'shop');
    }
  });
});

test('a pool that is moved to another cloud hears all that it lacks, with its path', () => {
  const { chart, cluster } = app(Provisioner.configConnector({ location: 'europe-west4' }));
  const props = { cluster, instanceTypes: ['g5.12xlarge'], allocatable: { gpus: 4 }, maxNodes: 8 };
  expect(() => new DedicatedNodePool(chart, 'gpu', props)).toThrow(
    [
      'shop/gpu: "g5.12xlarge" is not an instance type of Google Cloud',
      '  fix: name one like "e2-standard-4" in instanceTypes',
      'shop/gpu: GKE needs the model of the GPUs',
      '  fix: set gpuType, such as "nvidia-l4"',
    ].join('\n'),
  );
});

describe.each([
  ['azureServiceOperator', { spot: true }, 'kubernetes.azure.com/scalesetpriority'],
  [
    'configConnector',
    { architecture: Architecture.ARM64, instanceTypes: ['t2a-standard-4'] },
    'kubernetes.io/arch',
  ],
  [
    'configConnector',
    { allocatable: { gpus: 1 }, gpuType: 'nvidia-l4', instanceTypes: ['g2-standard-4'] },
    'nvidia.com/gpu',
  ],
  ['configConnector', { os: OperatingSystem.WINDOWS }, 'node.kubernetes.io/os'],
])('%s taints the pool %j by itself', (target, props: any, key) => {
  const { platform } = TARGETS[target].make();
  const common = { selector: { team: 'a' }, taints: [], maxNodes: 2, ...props };

  describe.each([
    [
      'a pool that we emit',
      TARGETS[target].make(),
      (chart, cluster) => new NodePool(chart, 'pool', { cluster, ...common }),
    ],
    [
      'a pool made elsewhere',
      TARGETS[target].make(),
      (chart, cluster) => NodePool.fromAttributes(chart, 'pool', { cluster, ...common }),
    ],
    [
      'a pool that names its platform',
      undefined,
      (chart, cluster) => NodePool.fromAttributes(chart, 'pool', { cluster, platform, ...common }),
    ],
  ])('for %s', (_, provisioner, declare) => {
    test('place and the agent tolerate that taint, and the check keeps another pod out', () => {
      const { chart, cluster } = app(provisioner, { warnOnly: true });
      new ClusterWideDaemonSet(chart, 'logs', { cluster, containers });
      declare(chart, cluster).place(new kplus.Deployment(chart, 'api', { containers }));
      const stray = new kplus.Deployment(chart, 'stray', { containers });
      expect(toleratedKeys(chart, 'api')).toEqual([key]);
      if (props.os === undefined) expect(toleratedKeys(chart, 'logs')).toContain(key);
      expect(cluster.explain(stray)).toMatchObject([
        { verdict: 'no', reasons: [expect.stringContaining(key)] },
      ]);
    });
  });

  test('and its config leaves that taint to the platform', () => {
    const { chart, cluster } = app(TARGETS[target].make());
    new NodePool(chart, 'pool', { cluster, ...common });
    expect(TARGETS[target].taints(Testing.synth(chart)[0])).toBeUndefined();
  });
});

test("a user's own provisioner validates, writes files and reports what it cannot write", () => {
  const k3s: IProvisioner = {
    platform: Platform.SELF_MANAGED,
    validate: (pool: PoolSpec) =>
      pool.os === OperatingSystem.LINUX ? [] : [{ message: 'k3s runs on Linux', fix: 'remove os' }],
    render: (pool: PoolSpec) => ({
      files: {
        [`${pool.name}.k3s.yaml`]: JSON.stringify({
          'node-taint+': pool.taints.map((t) => `${t.key}=${t.value ?? ''}:${t.effect}`),
        }),
      },
      unsupported: pool.spot ? ['k3s has no spot nodes'] : [],
    }),
  };
  const { chart, cluster } = app(k3s);
  new NodePool(chart, 'edge', { cluster, taints: [Taint.noExecute('edge', 'true')], spot: true });
  expect(cluster.renderFiles()['edge.k3s.yaml']).toBe('{"node-taint+":["edge=true:NoExecute"]}');
  expect(cluster.check().findings).toMatchObject([
    {
      rule: 'unsupported-setting',
      path: 'shop/edge',
      message: expect.stringContaining('no spot nodes'),
    },
  ]);
  expect(() => new NodePool(chart, 'win', { cluster, os: OperatingSystem.WINDOWS })).toThrow(
    'shop/win: k3s runs on Linux\n  fix: remove os',
  );
});

test('on ACK, whose rules are not known, a label that the kubelet refuses is only a finding', () => {
  const provisioner = Provisioner.alibabaAck({
    vswitchIds: ['vsw-1'],
    defaultMaxNodes: 3,
    defaultInstanceTypes: ['ecs.g7.xlarge'],
  });
  const chart = Testing.chart();
  const cluster = new Cluster(chart, 'prod', { provisioner });
  new NodePool(chart, 'a', { cluster, labels: { 'node-role.kubernetes.io/gpu': 'true' } });
  expect(cluster.check().findings).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('a kubelet cannot set it') },
  ]);
});
