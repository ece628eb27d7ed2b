import { load } from 'js-yaml';
import { CILIUM, configOf, DEDICATED, EVICTING, problems, render } from './support/pools';
import { AKS_ID, TARGETS } from './support/targets';
import { TerraformReference } from '../../src/provisioners';

const unsized = { minNodes: undefined, maxNodes: undefined, instanceTypes: [] };

describe("the provisioner's defaults", () => {
  const defaults = { defaultMinNodes: 2, defaultMaxNodes: 5, defaultInstanceTypes: ['c6i.large'] };

  test('fill in what a pool leaves out, and tell the check its size', () => {
    expect(configOf('eksctl', unsized, defaults)).toMatchObject({
      minSize: 2,
      desiredCapacity: 2,
      maxSize: 5,
      instanceTypes: ['c6i.large'],
    });
    expect(render('eksctl', unsized, defaults).maxNodes).toBe(5);
  });

  test("yield to the pool's own", () => {
    expect(configOf('eksctl', { minNodes: 0 }, defaults)).toMatchObject({
      minSize: 0,
      maxSize: 3,
      instanceTypes: ['m6i.large'],
    });
    expect(configOf('eksctl', { ...unsized, maxNodes: 1 }, defaults)).toMatchObject({
      minSize: 1,
      maxSize: 1,
    });
  });

  test('never give a GPU pool the ordinary instance type', () => {
    expect(problems('eksctl', { ...unsized, gpus: 1 }, defaults)).toEqual([
      expect.stringMatching(/set instanceTypes/),
    ]);
  });
});

describe('startup taints', () => {
  const marked = {
    key: 'startup-taint.cluster-autoscaler.kubernetes.io/cni',
    effect: 'NoSchedule',
  };

  test('have a list of their own on Karpenter', () => {
    expect(configOf('karpenter', { startupTaints: [CILIUM] }).spec.template.spec).toMatchObject({
      taints: [DEDICATED],
      startupTaints: [CILIUM],
    });
  });

  test.each([
    'eksctl',
    'cloudFormation',
    'terraformEks',
    'configConnector',
    'terraformGke',
    'alibabaAck',
    'terraformAck',
  ])('join the others on %s, with a warning unless the autoscaler knows their key', (name) => {
    expect(TARGETS[name].taints(configOf(name, { startupTaints: [CILIUM] }))).toHaveLength(2);
    expect(render(name, { startupTaints: [CILIUM] }).unsupported).toEqual([
      expect.stringMatching(/autoscaler may not grow/),
    ]);
    expect(render(name, { startupTaints: [marked] }).unsupported).toEqual([]);
  });
});

describe('Karpenter', () => {
  const keys = (fields) =>
    Object.fromEntries(
      configOf('karpenter', fields).spec.template.spec.requirements.map((r) => [r.key, r.values]),
    );

  test('asks for the declared GPUs when no instance type is named', () => {
    expect(
      keys({ instanceTypes: [], gpus: 4, gpuResource: 'amd.com/gpu', gpuType: 'radeon-pro-v520' }),
    ).toMatchObject({
      'karpenter.k8s.aws/instance-gpu-manufacturer': ['amd'],
      'karpenter.k8s.aws/instance-gpu-count': ['4'],
      'karpenter.k8s.aws/instance-gpu-name': ['radeon-pro-v520'],
    });
    expect(
      keys({ gpus: 16, instanceTypes: ['g5.xlarge'] })['karpenter.k8s.aws/instance-gpu-count'],
    ).toBeUndefined();
  });

  test('limits a GPU pool by its GPUs too, and has no minimum', () => {
    const output = render(
      'karpenter',
      { gpus: 4, instanceTypes: ['g5.12xlarge'] },
      { nodeClassName: 'gpu' },
    );
    expect(output.objects[0].spec).toMatchObject({
      limits: { nodes: 3, 'nvidia.com/gpu': 12 },
      template: { spec: { nodeClassRef: { name: 'gpu' } } },
    });
    expect(output).toMatchObject({
      clusterScopedKinds: ['NodePool'],
      unsupported: [expect.stringMatching(/^minNodes 1, since /)],
    });
    expect(render('karpenter', { minNodes: 0 }).unsupported).toEqual([]);
  });
});

describe('EKS', () => {
  test.each([
    [{}, 'AL2023_x86_64_STANDARD'],
    [{ gpus: 1 }, 'AL2023_x86_64_NVIDIA'],
    [{ gpus: 1, architecture: 'arm64', instanceTypes: ['g5g.xlarge'] }, 'AL2023_ARM_64_NVIDIA'],
    [{ allocatable: { 'aws.amazon.com/neuron': '1' } }, 'AL2023_x86_64_NEURON'],
    [{ os: 'windows' }, 'WINDOWS_CORE_2022_x86_64'],
  ])('gives the pool %j the image %s', (fields, image) => {
    expect([
      configOf('cloudFormation', fields).AmiType,
      configOf('terraformEks', fields).ami_type,
    ]).toEqual([image, image]);
  });

  test('tags an empty group with what the autoscaler cannot learn from its instance type', () => {
    const allocatable = { cpu: '2', 'nvidia.com/gpu': '1', 'example.com/dongle': '2' };
    expect(configOf('eksctl', { minNodes: 0, allocatable }).tags).toEqual({
      'k8s.io/cluster-autoscaler/node-template/resources/example.com/dongle': '2',
    });
  });

  test('has a CloudFormation parameter for each property that nothing gave', () => {
    const options = { nodeRoleArn: undefined, subnetIdsByZone: undefined };
    const template = (overrides): any => {
      const { files } = render('cloudFormation', { overrides }, options);
      return load(files['gpu.cloudformation.yaml']);
    };
    expect(template({})).toMatchObject({
      Parameters: { NodeRole: { Type: 'String' }, Subnets: { Type: 'List<AWS::EC2::Subnet::Id>' } },
      Resources: {
        Nodegroup: { Properties: { NodeRole: { Ref: 'NodeRole' }, Subnets: { Ref: 'Subnets' } } },
      },
    });
    expect(Object.keys(template({ NodeRole: { 'Fn::ImportValue': 'role' } }).Parameters)).toEqual([
      'Subnets',
    ]);
  });

  test("uses only the subnets of a pool's zones", () => {
    expect(
      configOf('terraformEks', { zones: ['eu-west-1b'] }, { subnetIds: ['subnet-all'] }).subnet_ids,
    ).toEqual(['subnet-0b']);
  });
});

test.each([
  ['europe-west4', [], 4, 9, 2],
  ['europe-west4', [], 1, 2, 0],
  ['europe-west4-a', [], 4, 9, 4],
  ['europe-west4', ['europe-west4-a', 'europe-west4-b'], 4, 4, 2],
])(
  'GKE in %s with the zones %j and %i to %i nodes starts with %i in each zone',
  (location, zones, minNodes, maxNodes, each) => {
    const config = configOf('configConnector', { zones, minNodes, maxNodes }, { location });
    expect(config.spec.initialNodeCount).toBe(each);
  },
);

test('the operators refer to a cluster that they do not manage by its id', () => {
  expect(configOf('configConnector', {}, { projectId: 'shop' }).spec.clusterRef).toEqual({
    external: 'projects/shop/locations/europe-west4/clusters/prod',
  });
  expect(configOf('azureServiceOperator', {}, { clusterId: AKS_ID }).spec.owner).toEqual({
    armId: AKS_ID,
  });
});

test("only Terraform lists AKS's own spot taint and label, once", () => {
  const spot = {
    key: 'kubernetes.azure.com/scalesetpriority',
    value: 'spot',
    effect: 'NoSchedule',
  };
  expect(configOf('azureServiceOperator', { spot: true }).spec.nodeTaints).toEqual([
    'dedicated=gpu:NoSchedule',
  ]);
  for (const taints of [[], [spot]]) {
    expect(configOf('terraformAks', { spot: true, taints })).toMatchObject({
      node_taints: [`${spot.key}=spot:NoSchedule`],
      node_labels: { [spot.key]: 'spot' },
    });
  }
});

describe('Cluster API', () => {
  const templateName = (fields) =>
    configOf('clusterApi', fields).kubeadmConfigTemplate.metadata.name;

  test('renames the bootstrap template exactly when its content changes, and points at it', () => {
    const overrides = {
      kubeadmConfigTemplate: { spec: { template: { spec: { preKubeadmCommands: ['true'] } } } },
    };
    const pools = [{}, { taints: [EVICTING] }, { labels: { a: 'b' } }, { overrides }];
    expect(new Set(pools.map(templateName)).size).toBe(4);
    expect(templateName({ maxNodes: 9 })).toBe(templateName({}));
    expect(templateName({ labels: { a: '1', b: '2' } })).toBe(
      templateName({ labels: { b: '2', a: '1' } }),
    );
    const machine = configOf('clusterApi', { overrides }).machineDeployment.spec.template;
    expect(machine.spec.bootstrap.configRef.name).toBe(templateName({ overrides }));
  });

  test('sets a node role through the Machine, since the kubelet cannot', () => {
    const config = configOf('clusterApi', {
      labels: { a: 'b', 'node-role.kubernetes.io/gpu': '' },
    });
    expect(TARGETS.clusterApi.labels(config)).toEqual({ a: 'b' });
    expect(
      config.machineDeployment.spec.template.metadata.labels['node-role.kubernetes.io/gpu'],
    ).toBe('');
  });

  test('describes a node of an empty pool to the autoscaler, without its startup taints', () => {
    const fields = {
      minNodes: 0,
      gpus: 2,
      allocatable: { cpu: '8', memory: '32Gi' },
      startupTaints: [CILIUM],
    };
    const { metadata, spec } = configOf('clusterApi', fields).machineDeployment;
    expect(spec.replicas).toBeUndefined();
    const annotations = Object.entries(metadata.annotations);
    const withoutPrefixes = annotations.map(([key, value]) => [key.split('/')[1], value]);
    expect(Object.fromEntries(withoutPrefixes)).toEqual({
      'cluster-api-autoscaler-node-group-min-size': '0',
      'cluster-api-autoscaler-node-group-max-size': '3',
      labels: 'dedicated=gpu,kubernetes.io/arch=amd64,kubernetes.io/os=linux',
      taints: 'dedicated=gpu:NoSchedule',
      cpu: '8',
      memory: '32Gi',
      'gpu-type': 'nvidia.com/gpu',
      'gpu-count': '2',
    });
  });
});

test('kubeadm finds the cluster by a file, unless the overrides give a token', () => {
  expect(configOf('kubeadm', {}, { discoveryFile: '/join.conf' }).discovery).toEqual({
    file: { kubeConfigPath: '/join.conf' },
  });
  const discovery = { bootstrapToken: { token: 'abcdef.0123456789abcdef' } };
  expect(configOf('kubeadm', { overrides: { discovery } }).discovery).toEqual(discovery);
});

test('the kubectl script reports its nodes only when they are named', () => {
  expect(render('kubectl').nodeNames).toEqual(['node-1', 'node-2']);
  expect(
    render('kubectl', {}, { nodes: undefined, nodeSelector: { rack: 'a' } }).nodeNames,
  ).toBeUndefined();
});

describe('Terraform', () => {
  test('escapes text, and writes a reference as an expression', () => {
    const options = {
      clusterName: '${not.a.reference}',
      nodeRoleArn: `arn:${TerraformReference.to('var.partition')}:%{x}`,
      subnetIds: TerraformReference.toList('module.vpc.private_subnets'),
    };
    expect(configOf('terraformEks', {}, options)).toMatchObject({
      cluster_name: '$${not.a.reference}',
      node_role_arn: 'arn:${var.partition}:%%{x}',
      subnet_ids: '${module.vpc.private_subnets}',
    });
  });

  test('gives a resource a name that Terraform takes', () => {
    const { files } = render('terraformEks', { name: '1.large', platformName: 'large' });
    expect(Object.keys(JSON.parse(files['1.large.tf.json']).resource.aws_eks_node_group)).toEqual([
      '_1_large',
    ]);
  });

  test('is the only format that takes a reference', () => {
    expect(
      problems('cloudFormation', {}, { nodeRoleArn: TerraformReference.to('var.role') }),
    ).toEqual([expect.stringMatching(/does not write Terraform/)]);
  });

  test.each(['', '${var.x}', undefined])('refuses %j as an expression', (expression) => {
    expect(() => TerraformReference.to(expression)).toThrow(/is not an expression/);
  });
});

test.each(['eksctl', 'cloudFormation'])(
  '%s quotes a label that Go would read as a number',
  (target) => {
    const { files } = render(target, { labels: { release: '2024_01' } });
    expect(Object.values(files).join()).toContain("release: '2024_01'");
  },
);
