import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as cdk from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Chart, Duration, Testing } from 'cdk8s';
import * as ts from 'typescript';
import {
  ClusterWideDaemonSet,
  DedicatedNodePool,
  NodePool,
  Placement,
  Provisioner,
  Taint,
} from '../../../src';
import { newApp, raw, stderrOf } from '../../support/app';
import { ROOT, scratch } from '../../support/scratch';

const EXAMPLE = path.join(ROOT, 'examples/aws-cdk/main.ts');

function newStack(props = {}, context = {}) {
  const stack = new cdk.Stack(new cdk.App({ outdir: scratch(), context }), 'Shop', props);
  const eksCluster = new eks.Cluster(stack, 'Eks', {
    version: eks.KubernetesVersion.V1_34,
    kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(
      stack,
      'Kubectl',
      'arn:aws:lambda:eu-west-1:111111111111:layer:kubectl:1',
    ),
    defaultCapacity: 0,
  });
  const add = (chart) => stderrOf(() => eksCluster.addCdk8sChart(chart.node.id, chart));
  const template = () => cdk.App.of(stack).synth().getStackByName('Shop').template;
  return { stack, eksCluster, add, template };
}

function propertiesOf(template, type) {
  const resources = Object.values<any>(template.Resources).filter(({ Type }) => Type === type);
  return resources.map(({ Properties }) => Properties);
}

const nodegroupsOf = (template) => propertiesOf(template, 'AWS::EKS::Nodegroup');
const manifestsOf = (template) =>
  JSON.stringify(propertiesOf(template, 'Custom::AWSCDK-EKS-KubernetesResource'));

describe('the example', () => {
  test('synthesizes in silence, to a node group for each pool and to placed manifests', () => {
    const folder = scratch(path.join(ROOT, '.scratch'));
    fs.copyFileSync(EXAMPLE, path.join(folder, 'main.ts'));
    const { status, stderr } = spawnSync(path.join(ROOT, 'node_modules/.bin/tsx'), ['main.ts'], {
      cwd: folder,
      env: { ...process.env, CDK_OUTDIR: 'cdk.out' },
      encoding: 'utf8',
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    const read = (file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8'));
    const template = read('cdk.out/Shop.template.json');
    const subnet = (number) => ({ Ref: expect.stringContaining(`PrivateSubnet${number}`) });

    expect(nodegroupsOf(template)).toMatchObject([
      {
        NodegroupName: 'general',
        AmiType: 'AL2023_x86_64_STANDARD',
        CapacityType: 'ON_DEMAND',
        Labels: { 'node-pool': 'general' },
        ScalingConfig: { MinSize: 2, DesiredSize: 2, MaxSize: { Ref: 'MostNodes' } },
        Subnets: [subnet(1), subnet(2)],
      },
      {
        NodegroupName: 'billing',
        AmiType: 'AL2023_ARM_64_STANDARD',
        InstanceTypes: ['m7g.xlarge'],
        Labels: { dedicated: 'billing' },
        Taints: [{ Key: 'dedicated', Value: 'billing', Effect: 'NO_SCHEDULE' }],
        Subnets: [subnet(1)],
      },
      {
        NodegroupName: 'gpu',
        AmiType: 'AL2023_x86_64_NVIDIA',
        CapacityType: 'SPOT',
        DiskSize: 200,
        Taints: [{ Key: 'nvidia.com/gpu', Value: 'present', Effect: 'NO_SCHEDULE' }],
      },
    ]);
    expect(manifestsOf(template)).toMatch(/tolerations.{60,90}billing/);
    expect(propertiesOf(template, 'AWS::EKS::Addon')[0].ConfigurationValues).toContain(
      '"nvidia.com/gpu"',
    );
    expect(read('dist-pools/prod/pools.json').pools[0].deferred).toEqual(['maxNodes']);
  });

  test('and the guide type-check against aws-cdk-lib, which an imported cluster does not', () => {
    const folder = scratch(path.join(ROOT, '.scratch'));
    const guide = fs.readFileSync(path.join(ROOT, 'docs/guides/aws-cdk.md'), 'utf8');
    const [, block] = /^```typescript\n([^]*?)^```/m.exec(guide);
    const file = path.join(folder, 'guide.ts');
    const setting = `
      declare const eksCluster: import('aws-cdk-lib/aws-eks').Cluster;
      declare const imported: import('aws-cdk-lib/aws-eks').ICluster;
      Provisioner.awsCdk(imported);`;
    fs.writeFileSync(file, block + setting);
    const options = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: ts.ModuleKind.Node16,
      target: ts.ScriptTarget.ES2022,
      types: ['node'],
    };
    const program = ts.createProgram([EXAMPLE, file], options);
    const errors = [EXAMPLE, file]
      .flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
    expect(errors).toEqual([expect.stringMatching(/'ICluster'.*addNodegroupCapacity/)]);
  });
});

describe('Provisioner.awsCdk', () => {
  test('carries tokens, a role and overrides, and says what it cannot carry', () => {
    const { stack, eksCluster, template } = newStack();
    const parameter = (id, type) => new cdk.CfnParameter(stack, id, { type });
    const nodeRole = new iam.Role(stack, 'Nodes', {
      assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com'),
    });
    const provisioner = Provisioner.awsCdk(eksCluster, { nodegroupOptions: { nodeRole } });
    const { chart, cluster } = newApp({ provisioner });
    new NodePool(chart, 'general', {
      cluster,
      platformName: `${cdk.Aws.STACK_NAME}-general`,
      instanceTypes: parameter('Types', 'CommaDelimitedList').valueAsList,
      labels: { 'example.com/team': parameter('Team', 'String').valueAsString },
      minNodes: parameter('Least', 'Number').valueAsNumber,
      maxNodes: 4,
      maxPods: 30,
      zones: stack.availabilityZones,
      overrides: { AmiType: 'BOTTLEROCKET_x86_64' },
    });
    expect(nodegroupsOf(template())).toMatchObject([
      {
        NodegroupName: { 'Fn::Join': ['', [{ Ref: 'AWS::StackName' }, '-general']] },
        NodeRole: { 'Fn::GetAtt': [expect.stringMatching(/^Nodes/), 'Arn'] },
        AmiType: 'BOTTLEROCKET_x86_64',
        InstanceTypes: { Ref: 'Types' },
        Labels: { 'example.com/team': { Ref: 'Team' } },
        ScalingConfig: { MinSize: { Ref: 'Least' }, MaxSize: 4 },
      },
    ]);
    expect(cluster.check().findings).toMatchObject([
      { rule: 'unsupported-setting', message: expect.stringContaining('maxPods 30') },
    ]);
  });

  test('refuses a zone with no subnet, and adds no node group for that pool or an unemitted one', () => {
    const { eksCluster, template } = newStack();
    const provisioner = Provisioner.awsCdk(eksCluster, { defaultMaxNodes: 2 });
    const { chart, cluster } = newApp({ provisioner });
    expect(() => new NodePool(chart, 'a', { cluster, zones: ['eu-west-1a'] })).toThrow(
      /none is known to be in eu-west-1a/,
    );
    const other = newApp({ provisioner, emitPools: false });
    new NodePool(other.chart, 'b', { cluster: other.cluster });
    expect(nodegroupsOf(template())).toEqual([]);
    expect(() => Provisioner.awsCdk(eksCluster, { nodegroupOptions: { taints: [] } })).toThrow(
      /use the pool's taints/,
    );
    expect(() => Provisioner.awsCdk(cluster as any)).toThrow(/is not an eks.Cluster/);
  });

  test('lets the first pass go on while zones are dummies, and then picks the subnets of a zone', () => {
    const env = { account: '111111111111', region: 'eu-west-1' };
    const subnetsFor = (zonesOf, context = undefined) => {
      const { stack, eksCluster, template } = newStack({ env }, context);
      const { chart, cluster } = newApp({ provisioner: Provisioner.awsCdk(eksCluster) });
      new NodePool(chart, 'general', { cluster, maxNodes: 2, zones: zonesOf(stack) });
      return nodegroupsOf(template())[0].Subnets;
    };
    expect(subnetsFor((stack) => [...stack.availabilityZones, 'eu-west-1b'])).toHaveLength(3);
    const context = {
      'availability-zones:account=111111111111:region=eu-west-1': ['eu-west-1a', 'eu-west-1b'],
    };
    expect(subnetsFor(() => ['eu-west-1b'], context)).toEqual([
      { Ref: expect.stringContaining('PrivateSubnet2') },
    ]);
  });
});

describe('addCdk8sChart', () => {
  function shop(clusterProps = {}) {
    const { app, chart, cluster, poolsOutdir } = newApp(clusterProps);
    new NodePool(chart, 'general', { cluster });
    const data = new DedicatedNodePool(chart, 'data', { cluster });
    return { app, chart, cluster, poolsOutdir, data, api: raw(chart, 'Deployment', 'api') };
  }

  test('runs the check', () => {
    const { chart } = shop();
    raw(chart, 'Deployment', 'lost', { nodeSelector: { dedicated: 'data' } });
    expect(() => newStack().add(chart)).toThrow(/error unschedulable: shop\/lost/);
  });

  test('says once that no pool file is written, unless synth has written them', () => {
    const { add } = newStack();
    const first = shop();
    expect(add(first.chart).match(/writes no pool file.*pools\.json/g)).toHaveLength(1);
    expect(fs.existsSync(first.poolsOutdir)).toBe(false);

    const second = shop();
    second.app.synth();
    expect(newStack().add(second.chart)).toBe('');
  });

  test('makes every later directive on its chart an error, and none before it or on another', () => {
    const { app, chart, cluster, data, api } = shop();
    const { add, template } = newStack();
    Testing.synth(chart);
    chart.toJson();
    cluster.check();
    data.place(api);
    const other = new Chart(app, 'other');
    const worker = raw(other, 'Deployment', 'worker');
    add(chart);

    const late = [
      () => data.place(chart),
      () => data.place(app),
      () => data.allow(api),
      () => ClusterWideDaemonSet.cover(chart, { cluster }),
      () => Placement.of(api).failoverAfter(Duration.seconds(30)),
      () => Placement.of(api).acknowledge({ rule: 'unschedulable', reason: 'late' }),
    ];
    for (const call of late) {
      expect(call).toThrow(/too late: addCdk8sChart has already taken the chart shop/);
    }
    other.toJson();
    data.place(worker);
    add(other);
    expect(manifestsOf(template()).match(/tolerations/g)).toHaveLength(2);
  });

  test('makes a later pool an error if an agent would miss it, or its NodePool would be lost', () => {
    const { app, chart, cluster } = shop({ provisioner: Provisioner.karpenter() });
    ClusterWideDaemonSet.cover(raw(chart, 'DaemonSet', 'logs'), { cluster });
    newStack().add(chart);
    const pools = new Chart(app, 'pools');
    expect(() => new NodePool(pools, 'a', { cluster, taints: [Taint.noSchedule('a')] })).toThrow(
      /is declared after addCdk8sChart took shop\/logs/,
    );
    expect(() => new NodePool(chart, 'b', { cluster })).toThrow(/too late/);
    expect(() => new NodePool(pools, 'c', { cluster })).not.toThrow();
  });

  test('resolves the tokens of a Karpenter pool and of a workload, which the check leaves open', () => {
    const { stack, add, template } = newStack();
    const count = new cdk.CfnParameter(stack, 'Count', { type: 'Number' }).valueAsNumber;
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    new NodePool(chart, 'general', {
      cluster,
      zones: stack.availabilityZones,
      maxNodes: count,
      limits: { cpu: count },
    });
    const nodeSelector = { 'topology.kubernetes.io/zone': stack.availabilityZones[0] };
    raw(chart, 'Deployment', 'api', { nodeSelector }, { replicas: count });
    add(chart);
    expect(cluster.check()).toMatchObject({
      findings: [],
      unjudged: [{ path: 'shop/api' }, { path: 'shop/general' }],
    });
    const manifests = manifestsOf(template());
    expect(manifests.match(/"Ref":"Count"/g)).toHaveLength(3);
    expect(manifests.match(/Fn::GetAZs/g)).toHaveLength(3);
    expect(manifests).not.toMatch(/Token\[|e\+289/);
  });
});
