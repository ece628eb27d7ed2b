import { Size } from 'cdk8s';
import { NodePool, Provisioner, Taint } from '../../src';
import { checkView } from '../../src/cli/check-view';
import { formatTaint } from '../../src/model/taint';
import { newApp } from '../support/app';
import { Dice } from '../support/dice';
import { refusalOf, viewOf } from '../support/input';
import { workloadObject } from '../support/objects';

const config = (rest, name = 'prod') => ({
  apiVersion: 'eksctl.io/v1alpha5',
  kind: 'ClusterConfig',
  metadata: { name },
  ...rest,
});
const poolsIn = (files) => viewOf(files).declaredPools.map(({ declared }) => declared);

test('managed and self-managed groups are pools, with taints in either form', () => {
  const [managed, own] = poolsIn({
    in: config({
      managedNodeGroups: [{ name: 'web', spot: true, taints: [{ key: 'a', effect: 'NoExecute' }] }],
      nodeGroups: [
        {
          name: 'db',
          desiredCapacity: 3,
          instancesDistribution: { instanceTypes: ['r6i.large'] },
          labels: { ssd: true },
          taints: { a: 'b:NoSchedule', c: ':NoExecute', d: 'NoSchedule' },
        },
      ],
    }),
  });
  expect(managed).toMatchObject({
    maxNodes: 2,
    labels: { 'eks.amazonaws.com/capacityType': 'SPOT' },
  });
  expect(managed.requirements[0].values).toEqual(['m5.large']);
  expect(own).toMatchObject({ maxNodes: 3, labels: { ssd: 'true' } });
  expect(own.requirements[0].values).toEqual(['r6i.large']);
  expect(own.taints.map(formatTaint)).toEqual(['a=b:NoSchedule', 'c:NoExecute', 'd:NoSchedule']);
});

test.each([
  [{ amiFamily: 'AmazonLinux2' }, ['on-demand']],
  [{ amiFamily: 'Ubuntu2204', instancesDistribution: {} }, ['on-demand', 'spot']],
  [{ amiFamily: 'AmazonLinux2023' }, undefined],
])('a self-managed group with %j has a node-lifecycle of %j', (rest, values) => {
  const [{ requirements }] = poolsIn({ in: config({ nodeGroups: [{ name: 'a', ...rest }] }) });
  expect(requirements.find(({ key }) => key === 'node-lifecycle')?.values).toEqual(values);
});

const [A, B] = ['eu-west-1a', 'eu-west-1b'];
const SUBNETS = { vpc: { subnets: { private: { [A]: {}, two: { az: B } }, public: { x: {} } } } };

test.each([
  [{ availabilityZones: [A, B] }, {}, [A, B]],
  [{ availabilityZones: [A, B] }, { availabilityZones: [B] }, [B]],
  [{ availabilityZones: [A, B] }, { subnets: ['subnet-1'] }, undefined],
  [{ availabilityZones: [A, B] }, { localZones: ['eu-west-1-dub-1a'] }, undefined],
  [SUBNETS, { privateNetworking: true }, [A, B]],
  [SUBNETS, { privateNetworking: true, subnets: ['two'] }, [B]],
  [SUBNETS, {}, undefined],
])('in a cluster with %j, a group with %j has the zones %j', (ofCluster, ofGroup, zones) => {
  const cluster = config({ ...ofCluster, managedNodeGroups: [{ name: 'a', ...ofGroup }] });
  const [{ requirements }] = poolsIn({ cluster });
  expect(requirements.find(({ key }) => key.endsWith('/zone'))?.values).toEqual(zones);
});

const asking = (resources) => ({ containers: [{ name: 'app', resources }] });
const GPU = asking({ limits: { 'nvidia.com/gpu': 1 } });
const THREE_CPUS = asking({ requests: { cpu: 3 } });
const RESERVING = {
  kubeletExtraConfig: { kubeReserved: { cpu: '1' }, systemReserved: { cpu: '1' } },
};

test.each([
  [{ instanceSelector: { gpus: 1 } }, GPU, []],
  [{ instanceType: 'm5.xlarge' }, GPU, ['unschedulable']],
  [{ instanceType: 'm5.xlarge' }, THREE_CPUS, []],
  [{ instanceType: 'm5.xlarge', ...RESERVING }, THREE_CPUS, ['unschedulable']],
  [
    { instanceSelector: { cpuArchitecture: 'arm64' } },
    { nodeSelector: { 'kubernetes.io/arch': 'amd64' } },
    ['unschedulable'],
  ],
])('on a group with %j, a pod with %j gets %j', (group, pod, rules) => {
  const cluster = config({ nodeGroups: [{ name: 'a', ...group }] });
  const { findings } = checkView(viewOf({ cluster, app: workloadObject('Deployment', 'w', pod) }));
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

test("a group's pod limit may stand in its kubelet's configuration", () => {
  const group = { name: 'a', kubeletExtraConfig: { maxPods: 5 } };
  expect(poolsIn({ in: config({ nodeGroups: [group] }) })).toMatchObject([{ maxPods: 5 }]);
});

test('what we write reads back as the pools that were declared', () => {
  const dice = new Dice(13);
  for (let round = 0; round < 15; round++) {
    const { chart, cluster } = newApp({ provisioner: Provisioner.eksctl({ region: 'eu-west-1' }) });
    dice.list(
      1,
      3,
      (index) =>
        new NodePool(chart, `p${index}`, {
          cluster,
          instanceTypes: dice.pick([['m5.large'], ['c6i.xlarge', 'm6i.xlarge']]),
          zones: dice.subset(['eu-west-1a', 'eu-west-1b'], 0.5),
          labels: dice.record({ team: ['a', 'true', '007'] }, 0.5),
          taints: dice
            .subset(['a=b:NoSchedule', 'c:NoExecute'], 0.5)
            .map((text) => Taint.parse(text)),
          spot: dice.chance(0.5),
          minNodes: dice.between(0, 2),
          maxNodes: dice.between(2, 9),
          maxPods: dice.maybe(0.5, () => 30),
          diskSize: dice.maybe(0.5, () => Size.gibibytes(100)),
        }),
    );
    const { 'pools.json': pools, ...configs } = cluster.renderFiles();
    const stated = poolsIn({ pools });
    const facts = ({ name, taints, minNodes, maxNodes, maxPods, diskSize, requirements }) => ({
      name,
      taints,
      minNodes,
      maxNodes,
      maxPods,
      diskSize,
      lists: requirements.filter(({ operator }) => operator === 'In'),
    });
    const read = poolsIn(configs);
    expect(read.map(facts as any)).toEqual(stated.map(facts as any));
    stated.forEach(({ labels }, index) => {
      expect({ 'kubernetes.io/arch': 'amd64', ...read[index].labels }).toMatchObject(labels);
    });
    expect(poolsIn({ pools, ...configs })).toEqual(stated);
  }
});

test('a Fargate profile leaves room for pods that fit no group', () => {
  const { settings } = viewOf({ in: config({ fargateProfiles: [{ name: 'all' }] }) });
  expect(settings.hasUndeclaredNodes).toBe(true);
});

test.each([
  [{ name: 'a', tains: [] }, /tains: is not a field of eksctl\n.*"taints"/],
  [{ name: 'a', taints: { k: 'v:NO_SCHEDULE' } }, /taints.k: the effect/],
  [{ name: 'a', maxSize: -1 }, /maxSize: is -1/],
  [{}, /nodeGroups\[0\]: has no name/],
])('the group %j is refused', (group, message) => {
  expect(refusalOf(config({ nodeGroups: [group] }))).toMatch(message);
});

test('configs of two clusters are refused', () => {
  expect(refusalOf(config({}, 'dev'), { other: config({}) })).toContain('one cluster at a time');
});
