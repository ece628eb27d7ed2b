import { Size } from 'cdk8s';
import { TARGETS } from './support/targets';
import { NodePool, TerraformReference } from '../../src';
import { newApp, raw } from '../support/app';
import { asking } from '../support/objects';

const flags = (value) => ({ nodeRegistration: { kubeletExtraArgs: value } });
const POD_FLAG = flags([{ name: 'max-pods', value: '12' }]);

function judged(target, props, spec = {}, replicas = 1) {
  const { chart, cluster } = newApp({ provisioner: TARGETS[target].make() });
  const instanceTypes = [TARGETS[target].machines.small];
  new NodePool(chart, 'p', { cluster, instanceTypes, maxNodes: 3, ...props });
  raw(chart, 'ReplicaSet', 'web', spec, { replicas });
  const { findings } = cluster.check();
  return {
    onWorkload: findings.filter(({ path }) => path === 'shop/web'),
    asksFor: findings.flatMap(({ message }) => /use (\w+) instead/.exec(message)?.[1] ?? []),
    version: JSON.parse(cluster.renderFiles()['pools.json']).formatVersion,
  };
}

test.each([
  ['eksctl', { maxPodsPerNode: 12 }],
  ['configConnector', { spec: { maxPodsPerNode: 12 } }],
  ['terraformGke', { max_pods_per_node: 12 }],
  ['azureServiceOperator', { spec: { maxPods: 12 } }],
  ['terraformAks', { max_pods: 12 }],
  ['alibabaAck', { node_config: { kubelet_configuration: { maxPods: 12 } } }],
  ['terraformAck', { kubelet_configuration: [{ max_pods: '12' }] }],
  ['kubeadm', POD_FLAG],
  ['kubeadmV1beta3', flags({ 'max-pods': '12' })],
  [
    'clusterApi',
    { kubeadmConfigTemplate: { spec: { template: { spec: { joinConfiguration: POD_FLAG } } } } },
  ],
])("a pod limit in %s's overrides is judged as the prop is", (target, overrides) => {
  const { onWorkload, asksFor } = judged(target, { maxPods: 12 }, {}, 40);
  expect([onWorkload.map(({ rule }) => rule), asksFor]).toEqual([['replicas-do-not-fit'], []]);
  expect(judged(target, { overrides }, {}, 40)).toEqual({
    onWorkload,
    asksFor: [],
    version: 1,
  });
});

const LARGE = asking({ 'ephemeral-storage': '35Gi' });

test.each([
  ['eksctl', { volumeSize: 25 }, []],
  ['cloudFormation', { DiskSize: 25 }, []],
  ['terraformEks', { disk_size: 25 }, []],
  ['configConnector', { spec: { nodeConfig: { diskSizeGb: 25 } } }, ['diskSize']],
  ['terraformGke', { node_config: { disk_size_gb: 25 } }, ['diskSize']],
  ['azureServiceOperator', { spec: { osDiskSizeGB: 25 } }, ['diskSize']],
  ['terraformAks', { os_disk_size_gb: 25 }, ['diskSize']],
  ['alibabaAck', { scaling_group: { system_disk_size: 25 } }, []],
  ['terraformAck', { system_disk_size: 25 }, []],
])("a disk in %s's overrides is judged as the prop is", (target, overrides, asksFor) => {
  const { onWorkload } = judged(target, { diskSize: Size.gibibytes(25) }, LARGE);
  expect(onWorkload.map(({ rule }) => rule)).toEqual(['unschedulable']);
  expect(judged(target, { overrides }, LARGE)).toEqual({ onWorkload, asksFor, version: 1 });
});

test('a boot disk beside a local SSD rules out no pod', () => {
  const ssd = { ephemeral_storage_local_ssd_config: { local_ssd_count: 1 } };
  const overrides = { node_config: { disk_size_gb: 25, ...ssd } };
  expect(judged('terraformGke', { overrides }, LARGE).onWorkload).toEqual([]);
});

test('a value that only Terraform knows is a warning', () => {
  const overrides = { max_pods: TerraformReference.to('var.pods') };
  expect(judged('terraformAks', { overrides })).toMatchObject({
    onWorkload: [],
    asksFor: ['maxPods'],
  });
});
