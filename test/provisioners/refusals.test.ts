import { problems } from './support/pools';
import { Provisioner } from '../../src/provisioners';

const KARPENTER = ['karpenter', 'eksAutoMode', 'aksKarpenter'];
const EKS = ['eksctl', 'cloudFormation', 'terraformEks'];
const GKE = ['configConnector', 'terraformGke'];
const AKS = ['azureServiceOperator', 'terraformAks'];
const ACK = ['alibabaAck', 'terraformAck'];
const MANAGED = [...EKS, ...GKE, ...AKS, ...ACK];
const KUBEADM = ['kubeadm', 'kubeadmV1beta3'];

const many = (length, make) => Array.from({ length }, (_, i) => make(i));
const named = (platformName) => ({ platformName });
const labelled = (key, value = 'x') => ({ labels: { [key]: value } });
const tainted = (...keys) => ({
  taints: keys.map((key) => ({ key, value: 'x', effect: 'NoSchedule' })),
});
const manyLabels = (length) => ({
  labels: Object.fromEntries(many(length, (i) => [`key-${1000 + i}`, 'value-12'])),
});
const typed = (...instanceTypes) => ({ instanceTypes });
const gkeGpu = { gpus: 1, gpuType: 'nvidia-l4' };

// Targets, a pool that they refuse, what they say, and the nearest pool that they take.
const RULES: [string[], object, RegExp, object][] = [
  [KARPENTER, named('Gpu'), /refuses the name "Gpu".*platformName, such as "gpu"/, named('a-b.c')],
  [['eksAutoMode'], named('general-purpose'), /pool of its own/, named('default')],
  [['aksKarpenter'], named('default'), /pool of its own/, named('system')],
  [['eksctl'], named('a_b'), /eksctl refuses the name/, named('A-b')],
  [EKS, named('a.b'), /EKS refuses the name/, named('x'.repeat(63))],
  [GKE, named('x'.repeat(40)), /at most 39/, named('x'.repeat(39))],
  [GKE, named('1a'), /beginning with a letter/, named('a-1')],
  [AKS, named('low-priority'), /at most 12.*such as "lowpriority"/, named('x'.repeat(12))],
  [AKS, named('x'.repeat(13)), /at most 12/, named('a1')],
  [
    AKS,
    { ...named('windows'), os: 'windows' },
    /at most 6.*such as "window"/,
    { ...named('window'), os: 'windows' },
  ],
  [['clusterApi'], named('x'.repeat(59)), /at most 58/, named('x'.repeat(58))],
  [
    ['clusterApi', 'configConnector', 'azureServiceOperator'],
    { clusterName: 'Prod' },
    /cannot be the name of a.*clusterName/,
    {},
  ],

  [
    [...MANAGED, 'clusterApi'],
    { maxNodes: undefined },
    /largest size.*defaultMaxNodes/,
    { minNodes: undefined },
  ],
  [EKS, { minNodes: 0, maxNodes: 0 }, /maxNodes is 0/, { minNodes: 0, maxNodes: 1 }],
  [[...AKS, 'terraformAck'], { maxNodes: 1001 }, /from 0 to 1000/, { maxNodes: 1000 }],
  [['alibabaAck'], { maxNodes: 2001 }, /from 0 to 2000/, { maxNodes: 2000 }],

  [
    EKS,
    typed(...many(21, (i) => `m5.${i}xlarge`)),
    /at most 20 instance types/,
    typed(...many(20, (i) => `m5.${i}xlarge`)),
  ],
  [
    ACK,
    typed(...many(11, (i) => `ecs.g7.${i}xlarge`)),
    /at most 10 instance types/,
    typed(...many(10, (i) => `ecs.g7.${i}xlarge`)),
  ],
  [GKE, typed('e2-small', 'e2-medium'), /at most 1 instance type /, typed()],
  [AKS, typed('Standard_D2s_v5', 'Standard_D4s_v5'), /at most 1 instance type /, typed()],
  [ACK, typed(), /no default instance type/, {}],
  [MANAGED, { ...typed(), ...gkeGpu }, /gets GPUs only from its instance type/, gkeGpu],
  [MANAGED, { ...typed(), architecture: 'arm64' }, /gets arm64 only from its instance type/, {}],
  [
    [...GKE, ...AKS, ...ACK, 'aksKarpenter'],
    typed('m5.large'),
    /"m5.large" is not an instance type of/,
    {},
  ],
  [
    [...EKS, 'karpenter'],
    typed('e2-standard-4'),
    /not an instance type of AWS/,
    typed('u-6tb1.112xlarge', 'm7i-flex.large', 'c7i.metal-24xl'),
  ],
  [[...MANAGED, ...KARPENTER], { architecture: 'arm64' }, /is amd64, but the pool is arm64/, {}],
  [
    [...EKS, 'karpenter'],
    typed('c7gn.large'),
    /is arm64.*Architecture.ARM64/,
    typed('g4dn.xlarge', 'g6e.xlarge', 'gr6.4xlarge'),
  ],
  [GKE, typed('c4a-standard-4'), /is arm64/, typed('t2d-standard-4')],
  [AKS, typed('Standard_D4pds_v6'), /is arm64/, typed('Standard_NP10s')],
  [ACK, typed('ecs.c8y.large'), /is arm64/, typed('ecs.c8a.large')],

  [
    [...AKS, 'aksKarpenter'],
    { zones: ['1'] },
    /not a zone of Azure.*westeurope-1/,
    { zones: ['eastus2-3'] },
  ],
  [GKE, { zones: ['eu-west-1a'] }, /not a zone of Google Cloud/, { zones: ['europe-west4-c'] }],
  [GKE, { zones: ['us-east1-b'] }, /not in the region europe-west4/, {}],
  [['eksctl'], { zones: ['us-east-1a'] }, /not in the region eu-west-1/, { zones: ['eu-west-1c'] }],
  [
    ['karpenter'],
    { zones: ['europe-west4-a'] },
    /not a zone of AWS/,
    { zones: ['us-gov-west-1a', 'us-west-2-lax-1a'] },
  ],
  [
    ['cloudFormation', 'terraformEks'],
    { zones: ['eu-west-1c'] },
    /add eu-west-1c to the provisioner's subnetIdsByZone/,
    { zones: ['eu-west-1a'] },
  ],
  [ACK, { zones: ['cn-hangzhou-k'] }, /vswitchIdsByZone/, { zones: ['cn-hangzhou-h'] }],
  [['clusterApi'], { zones: ['a', 'b'] }, /one failure domain/, { zones: ['a'] }],

  [GKE, { gpus: 1 }, /needs the model.*gpuType/, gkeGpu],
  [GKE, { ...gkeGpu, gpuResource: 'amd.com/gpu' }, /offers every GPU as nvidia.com\/gpu/, gkeGpu],
  [
    GKE,
    typed('g2-standard-4'),
    /GKE taints, but the pool declares none/,
    { ...typed('g2-standard-4'), ...gkeGpu },
  ],
  [
    KARPENTER,
    { ...typed(), gpus: 7, gpuResource: 'nvidia.com/mig-1g.5gb' },
    /cannot tell which instance types/,
    { ...typed(), gpus: 1 },
  ],
  [KARPENTER, gkeGpu, /GKE's spelling/, { gpus: 1, gpuType: 'l4' }],
  [EKS, { os: 'windows', gpus: 1 }, /no Windows image/, { os: 'windows' }],

  [
    EKS,
    tainted(...many(51, (i) => `k${i}`)),
    /at most 50 taints/,
    tainted(...many(50, (i) => `k${i}`)),
  ],
  [
    EKS,
    { ...tainted(...many(50, (i) => `k${i}`)), startupTaints: tainted('s').taints },
    /51 are given/,
    {},
  ],
  [
    EKS,
    tainted(`example.com/${'k'.repeat(52)}`),
    /64 characters.*prefix included/,
    tainted(`example.com/${'k'.repeat(51)}`),
  ],
  [
    AKS,
    { taints: [{ key: 'batch', effect: 'NoExecute' }] },
    /such as batch=true:NoExecute/,
    tainted('batch'),
  ],

  [
    [...EKS, ...GKE, ...AKS, ...KUBEADM, ...KARPENTER],
    labelled('node-role.kubernetes.io/gpu'),
    /is reserved.*"example.com\/gpu"/,
    labelled('example.com/gpu'),
  ],
  [
    [...GKE, ...AKS, ...KUBEADM],
    labelled('node-restriction.kubernetes.io/a'),
    /kubelet does not start/,
    labelled('node.kubernetes.io/a'),
  ],
  [
    ['clusterApi'],
    labelled('kubernetes.io/role'),
    /kubelet does not start/,
    labelled('node-role.kubernetes.io/gpu', ''),
  ],
  [
    EKS,
    labelled('node.kubernetes.io/a'),
    /EKS refuses a label that contains/,
    labelled('kubernetes.io.example.com/a'),
  ],
  [
    [...EKS, 'eksAutoMode'],
    labelled('eks.amazonaws.com/a'),
    /is reserved/,
    labelled('amazonaws.com/a'),
  ],
  [EKS, labelled('a', ''), /empty value/, labelled('a')],
  [
    KARPENTER,
    labelled('karpenter.sh/capacity-type'),
    /sets the labels under karpenter.sh/,
    labelled('node-restriction.kubernetes.io/a'),
  ],
  [KARPENTER, manyLabels(101), /at most 100 labels/, manyLabels(100)],
  [['aksKarpenter'], labelled('accelerator'), /is reserved/, labelled('gpu')],
  [
    AKS,
    { ...labelled('accelerator', 'v100'), gpus: 1 },
    /AKS sets it itself/,
    { ...labelled('accelerator', 'nvidia'), gpus: 1 },
  ],
  [[...AKS, 'aksKarpenter'], labelled('agentpool'), /is reserved/, labelled('pool')],
  [
    [...AKS, 'aksKarpenter'],
    labelled('kubernetes.azure.com/a'),
    /is reserved/,
    labelled('azure.com/a'),
  ],
  [
    GKE,
    labelled('cloud.google.com/gke-nodepool'),
    /is reserved/,
    labelled('cloud.google.com/compute-class'),
  ],
  [GKE, manyLabels(65), /1040 characters in all/, manyLabels(64)],
];

const CASES = RULES.map(([targets, bad, message, good]) => ({ targets, bad, message, good }));

describe.each(CASES)('$message', ({ targets, bad, message, good }) => {
  test.each(targets)('%s refuses for that reason alone, and takes the nearest pool', (target) => {
    expect(problems(target, bad)).toEqual([expect.stringMatching(message)]);
    expect(problems(target, good)).toEqual([]);
  });
});

test('a pool hears of all its problems at once', () => {
  const pool = { platformName: 'a-b', maxNodes: undefined, ...typed('g5.xlarge') };
  expect(problems('azureServiceOperator', pool)).toHaveLength(3);
});

test('a later Karpenter and the kubectl script may set a node role', () => {
  expect(
    problems('karpenter', labelled('node-role.kubernetes.io/gpu'), { allowKubernetesLabels: true }),
  ).toEqual([]);
  expect(problems('kubectl', labelled('node-role.kubernetes.io/gpu'))).toEqual([]);
});

test.each([
  ['terraformEks', {}, { subnetIdsByZone: undefined }, /set its subnetIds or subnetIdsByZone/],
  ['alibabaAck', {}, { vswitchIdsByZone: undefined }, /set its vswitchIds/],
  ['alibabaAck', {}, { vswitchIds: many(9, (i) => `vsw-${i}`) }, /at most 8 vSwitches/],
  [
    'eksctl',
    { minNodes: 5, maxNodes: undefined },
    { defaultMaxNodes: 4 },
    /above the provisioner's defaultMaxNodes/,
  ],
  ['kubectl', {}, { nodes: undefined }, /does not know which nodes/],
  [
    'kubectl',
    {},
    { nodes: undefined, nodeSelector: { dedicated: 'none' } },
    /selected by dedicated=none, which .* would replace/,
  ],
])('%s refuses the pool %j under the options %j', (target, fields, options, message) => {
  expect(problems(target, fields, options)).toEqual([expect.stringMatching(message)]);
});

test.each([
  [
    'eksctl',
    undefined,
    'Provisioner.eksctl: region is missing\n  fix: give an AWS region such as "eu-west-1"',
  ],
  ['eksctl', 'eu-west-1', 'the options are "eu-west-1"'],
  ['eksctl', { region: 'eu-west-1a' }, 'region is "eu-west-1a"'],
  ['eksctl', { region: 'eu-west-1', defaultMaxNodes: 1.5 }, 'defaultMaxNodes is 1.5'],
  [
    'karpenter',
    { nodeClass: 'gpu' },
    'there is no option "nodeClass" (did you mean "nodeClassName"?)',
  ],
  ['karpenter', { overrides: [] }, 'overrides is []'],
  ['terraformEks', { nodeRoleArn: '' }, 'nodeRoleArn is ""'],
  ['cloudFormation', { subnetIds: 'subnet-1' }, 'give a list'],
  ['azureServiceOperator', { clusterId: 'prod' }, 'give an id like "/subscriptions/'],
  [
    'clusterApi',
    { kubernetesVersion: '1.34', machineTemplateKind: 'AWSMachineTemplate' },
    'such as "v1.34.0"',
  ],
  ['kubeadm', { apiVersion: 'v1' }, 'KubeadmApiVersion.V1BETA4'],
  ['kubectl', { nodes: ['a'], nodeSelector: { a: 'b' } }, 'both nodes and nodeSelector'],
  ['kubectl', { nodes: ['a; reboot'] }, '"a; reboot" is not a node\'s name'],
  ['kubectl', { nodes: [] }, 'one or more'],
  ['kubectl', { nodeSelector: { a: '$(id)' } }, 'the nodeSelector value "$(id)" is not valid'],
])('Provisioner.%s refuses the options %j', (factory, options, message) => {
  expect(() => Provisioner[factory](options)).toThrow(message);
});
