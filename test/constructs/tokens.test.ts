import { ApiObject } from 'cdk8s';
import * as fc from 'fast-check';
import {
  DedicatedNodePool,
  Ec2NodeClass,
  NodePool,
  Placement,
  Provisioner,
  Requirement,
  Taint,
  Toleration,
} from '../../src';
import { Field } from '../../src/model/read/field';
import { readPoolsFile } from '../../src/model/read/pools-file';
import { findingsOf, newApp, raw, selecting, specOf, stderrOf } from '../support/app';

// As the AWS CDK spells them. The test on the real library holds us to that.
const TEXT = '${Token[TOKEN.12]}';
const LIST = ['#{Token[TOKEN.13]}'];
const NUMBER = -1.8881545897087626e289;

const ZONE = 'topology.kubernetes.io/zone';
const asking = (requests, limits = undefined) => ({
  containers: [{ name: 'app', image: 'app', resources: { requests, limits } }],
});
const requiring = (...matchExpressions) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
    },
  },
});
const unjudgedOf = (cluster) =>
  cluster.check().unjudged.map(({ path, codes }) => `${path} ${codes}`);

describe.each([
  ['Karpenter', () => ({ provisioner: Provisioner.karpenter() })],
  ['no provisioner', () => ({})],
])('a token in a pool, with %s', (_, clusterProps) => {
  test.each([
    [{ zones: [TEXT, 'eu-west-1a'] }, { nodeSelector: { [ZONE]: 'eu-west-1b' } }],
    [{ zones: LIST }, { nodeSelector: { [ZONE]: 'eu-west-1b' } }],
    [{ zones: ['dummy1a'] }, { nodeSelector: { [ZONE]: 'eu-west-1b' } }],
    [{ instanceTypes: [TEXT] }, asking({ memory: '200Gi' })],
    [{ instanceTypes: LIST }, asking({}, { 'nvidia.com/gpu': 1 })],
    [{ labels: { team: `team-${TEXT}` } }, { nodeSelector: { team: 'team-a' } }],
    [{ requirements: [Requirement.in('team', [TEXT])] }, { nodeSelector: { team: 'a' } }],
  ])('%j leaves unknown a pod that depends on it', (props, spec) => {
    const { chart, cluster } = newApp(clusterProps());
    new NodePool(chart, 'general', { cluster, ...props });
    const api = raw(chart, 'Deployment', 'api', spec);
    expect(findingsOf(cluster)).toEqual([]);
    expect(cluster.where(api).map(({ verdict }) => verdict)).toEqual(['unknown']);
    expect(unjudgedOf(cluster)).toContain('shop/general token');
  });

  test('a size is named as not judged, in pools.json too', () => {
    const { chart, cluster } = newApp(clusterProps());
    const sizes = { maxNodes: NUMBER, weight: NUMBER, limits: { cpu: NUMBER } };
    new NodePool(chart, 'general', {
      cluster,
      instanceTypes: ['m6i.large'],
      zones: [TEXT],
      ...sizes,
    });
    raw(chart, 'Deployment', 'api', asking({ cpu: 1 }), { replicas: 50 });
    expect(findingsOf(cluster)).toEqual([]);
    expect(unjudgedOf(cluster)).toContain('shop/general token');

    const text = cluster.renderFiles()['pools.json'];
    const problems = [];
    const { pools } = readPoolsFile(Field.root(JSON.parse(text), problems));
    expect(problems).toEqual([]);
    expect(pools[0].deferred).toContain(ZONE);
    expect(text).not.toMatch(/Token|e\+289/);
  });

  test('what is known is still judged', () => {
    const { chart, cluster } = newApp(clusterProps());
    new NodePool(chart, 'general', { cluster, instanceTypes: ['m6i.large'], zones: [TEXT] });
    raw(chart, 'Deployment', 'api', asking({ memory: '200Gi' }));
    expect(findingsOf(cluster)).toEqual(['unschedulable shop/api on general']);
  });
});

test('a node class takes tokens, and names those that bear on pods', () => {
  const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
  const props = { role: TEXT, clusterName: TEXT, subnetIds: [TEXT], securityGroupIds: LIST };
  new Ec2NodeClass(chart, 'default', {
    cluster,
    amiAlias: `al2023@${TEXT}`,
    maxPods: NUMBER,
    ...props,
  });
  new NodePool(chart, 'general', { cluster });
  expect(findingsOf(cluster)).toEqual([]);
  expect(unjudgedOf(cluster)).toEqual([expect.stringMatching(/^shop\/default.* token$/)]);
});

test('a file that holds a token is a warning, as nothing would resolve it', () => {
  const { chart, cluster } = newApp({ provisioner: Provisioner.eksctl({ region: 'eu-west-1' }) });
  new NodePool(chart, 'general', { cluster, zones: [TEXT], maxNodes: 2 });
  expect(cluster.check().findings).toMatchObject([
    {
      rule: 'unsupported-setting',
      message: expect.stringContaining('general.eksctl.yaml holds a token'),
    },
  ]);
});

test.each([
  () => ({ name: TEXT }),
  () => ({ selector: { team: TEXT } }),
  () => ({ taints: [Taint.noSchedule('team', TEXT)] }),
  () => ({ allocatable: { cpu: NUMBER } }),
  () => ({ minInstanceGeneration: NUMBER }),
])('a token is refused by name where pods must match it or we compute with it: %s', (props) => {
  const { chart, cluster } = newApp();
  expect(() => new NodePool(chart, 'general', { cluster, ...props() })).toThrow(
    /holds a token of the AWS CDK/,
  );
});

describe('a token in a manifest', () => {
  function appWithPools() {
    const { chart, cluster } = newApp();
    const machines = { cluster, instanceTypes: ['m6i.large'], maxNodes: 2 };
    new NodePool(chart, 'general', machines);
    new DedicatedNodePool(chart, 'data', machines);
    return { chart, cluster };
  }

  const FIELDS = [
    { nodeSelector: { 'node-pool': TEXT } },
    { nodeName: TEXT },
    requiring(selecting('node-pool', ...LIST)),
    { tolerations: [{ key: 'dedicated', value: TEXT, effect: 'NoSchedule' }] },
    { tolerations: [{ key: TEXT, operator: 'Exists', effect: TEXT }] },
    asking({ cpu: `${NUMBER}m` }),
    asking({ memory: TEXT }, { memory: '500Gi' }),
    asking({}, { cpu: NUMBER }),
    {
      topologySpreadConstraints: [
        { maxSkew: NUMBER, topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule' },
      ],
    },
  ];

  test('is never an error and never fine, in any mix of fields', () => {
    const kinds = fc.constantFrom('Deployment', 'DaemonSet', 'StatefulSet');
    fc.assert(
      fc.property(
        kinds,
        fc.subarray<any>(FIELDS, { minLength: 1, maxLength: 3 }),
        (kind, fields) => {
          const { chart, cluster } = appWithPools();
          const api = raw(chart, kind, 'api', Object.assign({}, ...fields));
          expect(cluster.check().findings.filter(({ severity }) => severity === 'error')).toEqual(
            [],
          );
          expect(unjudgedOf(cluster)).toEqual([expect.stringMatching(/^shop\/api .*token/)]);
          expect(cluster.where(api).map(({ verdict }) => verdict)).not.toContain('yes');
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  test('gives no warning about what stands in for it', () => {
    const { chart, cluster } = appWithPools();
    raw(chart, 'Deployment', 'api', { tolerations: [{ key: TEXT, operator: 'Exists' }] });
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('may be the value of a Toleration', () => {
    const { chart, cluster } = appWithPools();
    const api = raw(chart, 'Deployment', 'api', { nodeSelector: { dedicated: 'data' } });
    Placement.of(api).tolerate(Toleration.equal('dedicated', TEXT));
    expect(specOf(api).tolerations).toMatchObject([{ value: TEXT }]);
    expect(cluster.where(api).map(({ verdict }) => verdict)).toEqual(['no', 'unknown']);
  });

  test('is not held against a LimitRange, or against the containers of its pod', () => {
    const { chart, cluster } = appWithPools();
    const limits = [{ type: 'Container', min: { memory: '64Mi' } }];
    new ApiObject(chart, 'limits', { apiVersion: 'v1', kind: 'LimitRange', spec: { limits } });
    raw(chart, 'Deployment', 'api', asking({ memory: TEXT }));
    raw(chart, 'Deployment', 'web', {
      resources: { requests: { cpu: TEXT } },
      ...asking({ cpu: 1 }),
    });
    expect(findingsOf(cluster)).toEqual([]);
  });

  test("is left open in an operator's resource too", () => {
    const { chart, cluster } = appWithPools();
    const spec = {
      instances: NUMBER,
      affinity: { nodeSelector: { 'node-pool': TEXT } },
      resources: { requests: { memory: TEXT } },
    };
    new ApiObject(chart, 'db', { apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster', spec });
    expect(findingsOf(cluster)).toEqual([]);
    expect(unjudgedOf(cluster)).toEqual([expect.stringMatching(/^shop\/db .*token/)]);
  });

  test('hides no error that holds for every value', () => {
    const { chart, cluster } = appWithPools();
    raw(chart, 'Deployment', 'api', { nodeSelector: { [ZONE]: TEXT, dedicated: 'data' } });
    expect(findingsOf(cluster)).toEqual(['unschedulable shop/api on data']);
  });

  test('keeps an agent of unknown reach from taking room', () => {
    const { chart, cluster } = appWithPools();
    raw(chart, 'DaemonSet', 'logs', { nodeSelector: { team: TEXT }, ...asking({ memory: '6Gi' }) });
    raw(chart, 'Deployment', 'api', asking({ memory: '4Gi' }));
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('is named in a count of replicas, and in an autoscaler', () => {
    const { chart, cluster } = appWithPools();
    raw(chart, 'Deployment', 'api', {}, { replicas: NUMBER });
    const spec = {
      scaleTargetRef: { kind: 'Deployment', name: 'api' },
      minReplicas: NUMBER,
      maxReplicas: 9,
    };
    new ApiObject(chart, 'hpa', {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      spec,
    });
    expect(findingsOf(cluster)).toEqual([]);
    expect(cluster.check().unjudged.map(({ reasons }) => reasons)).toEqual([
      [expect.stringContaining('only deployment will tell spec.replicas (to settle it')],
      [expect.stringContaining('only deployment will tell spec.minReplicas (to settle it')],
    ]);
  });

  test('changes nothing in a field that does not bear on placement', () => {
    const { chart, cluster } = appWithPools();
    const containers = [{ name: 'app', image: TEXT, env: [{ name: 'QUEUE', value: TEXT }] }];
    raw(chart, 'Deployment', 'api', { containers, terminationGracePeriodSeconds: NUMBER });
    expect(cluster.check()).toMatchObject({ findings: [], unjudged: [] });
  });
});

test.each([
  [{ nodeSelector: { [ZONE]: TEXT } }, true],
  [{}, false],
])('beside a pool with a token, synth tells of a pod with %j: %s', (spec, tells) => {
  const { chart, cluster } = newApp();
  new NodePool(chart, 'general', { cluster, zones: [TEXT] });
  raw(chart, 'Deployment', 'api', spec);
  expect(stderrOf(() => chart.toJson()).includes('not fully judged')).toBe(tells);
});
