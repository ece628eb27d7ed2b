import * as fs from 'node:fs';
import * as path from 'node:path';
import Ajv from 'ajv';
import { Include, Size } from 'cdk8s';
import { load } from 'js-yaml';
import { nodesFromConfig } from './nodes-from-config';
import { boundNodes } from './pods';
import {
  DedicatedNodePool,
  NodePool,
  OperatingSystem,
  Platform,
  Provisioner,
  Taint,
} from '../../../src';
import { findingsOf, newApp } from '../../support/app';
import { synthExample } from '../../support/examples';
import { outsideFile } from '../../support/tools';
import { ControlPlane } from '../support/control-plane';

const manifest = (name) => outsideFile('data', 'real-manifests', `${name}.yaml`);

describe('on the real API server', () => {
  let plane;
  beforeAll(async () => {
    plane = await ControlPlane.start();
    plane.kubectl([
      'apply',
      '--server-side',
      '-f',
      outsideFile('schemas', 'karpenter-aws.nodepools.crd.yaml'),
      '-f',
      outsideFile('schemas', 'karpenter-aws.ec2nodeclasses.crd.yaml'),
    ]);
    plane.kubectl(['wait', '--for=condition=established', 'crd', '--all']);
  });
  afterAll(() => plane?.stop());

  test.each(['quick-start', 'production-pools'])(
    'all of the dist folder of %s applies, Karpenter pools included',
    (name) => {
      const applied = plane.kubectl([
        'apply',
        '--dry-run=server',
        '--validate=strict',
        '-f',
        path.join(synthExample(name).folder, 'dist'),
      ]);
      expect(applied).toContain('nodepool.karpenter.sh/general');
    },
  );

  test('the stock NVIDIA device plugin reaches a default GPU pool, and no other dedicated one', async () => {
    for (const node of nodesFromConfig(synthExample('quick-start'))) await plane.api.create(node);
    plane.kubectl(['apply', '-f', manifest('nvidia-device-plugin')]);
    expect(
      await boundNodes(plane, 'nvidia-device-plugin', 4, '/api/v1/namespaces/kube-system/pods'),
    ).toEqual(['general-1', 'general-2', 'gpu-1', 'gpu-2']);
  });
});

test("the eksctl files of the gpu-pool example pass eksctl's schema", () => {
  const schema = JSON.parse(
    fs.readFileSync(outsideFile('schemas', 'eksctl.clusterconfig.schema.json'), 'utf8'),
  );
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  const configs = Object.entries<string>(synthExample('gpu-pool').poolFiles).filter(([file]) =>
    file.endsWith('.eksctl.yaml'),
  );
  expect(configs.map(([, text]) => validate(load(text)) || validate.errors)).toEqual([true, true]);
});

describe("other projects' manifests, in an app with fitting pools", () => {
  function findings(names, declare, clusterProps = {}) {
    const { chart, cluster } = newApp(clusterProps);
    new NodePool(chart, 'general', {
      cluster,
      allocatable: { cpu: 4, memory: Size.gibibytes(16) },
    });
    declare(chart, cluster);
    names.forEach((name) => new Include(chart, name, { url: manifest(name) }));
    expect(cluster.check().workloadCount).toBe(names.length);
    return findingsOf(cluster).map((finding) => finding.replace(/shop\/([^/]+)\S*/, '$1'));
  }
  const AGENTS = [
    'aws-node',
    'azuredisk-csi-node',
    'ebs-csi-node',
    'flannel',
    'node-exporter',
    'nvidia-device-plugin',
    'gke-nvidia-driver-installer',
  ];
  const MISSING_TOLERATIONS = ['fluent-bit-cloudwatch', 'nvidia-gpu-feature-discovery'];
  const tainted = (chart, cluster) => {
    new DedicatedNodePool(chart, 'billing', { cluster });
    new DedicatedNodePool(chart, 'gpu', { cluster, allocatable: { gpus: 1 } });
    new DedicatedNodePool(chart, 'windows', { cluster, os: OperatingSystem.WINDOWS });
  };

  test('the list covers the whole folder', () => {
    const files = fs
      .readdirSync(path.dirname(manifest('flannel')))
      .filter((file) => file.endsWith('.yaml'));
    expect(
      [...AGENTS, ...MISSING_TOLERATIONS, 'gke-vllm-gemma'].map((name) => `${name}.yaml`).sort(),
    ).toEqual(files.sort());
  });

  test('no agent gives a finding on an open pool', () => {
    expect(findings([...AGENTS, ...MISSING_TOLERATIONS], () => undefined)).toEqual([]);
  });

  test.each([undefined, Provisioner.karpenter()])(
    'agents that are written for tainted pools give none there (%#)',
    (provisioner) => {
      expect(findings(AGENTS, tainted, { provisioner })).toEqual([]);
    },
  );

  test('the two that have no tolerations are told just which pools they miss', () => {
    expect(findings(MISSING_TOLERATIONS, tainted)).toEqual([
      'daemonset-misses-pool fluent-bit-cloudwatch on billing',
      'daemonset-misses-pool fluent-bit-cloudwatch on gpu',
      'daemonset-misses-pool nvidia-gpu-feature-discovery on gpu',
    ]);
  });

  test('the agents that exclude Fargate are not warned of it', () => {
    const fargate = (chart, cluster) =>
      NodePool.fromAttributes(chart, 'fargate', {
        cluster,
        selector: { 'eks.amazonaws.com/compute-type': 'fargate' },
        taints: [Taint.noSchedule('eks.amazonaws.com/compute-type', 'fargate')],
      });
    expect(findings(['aws-node', 'ebs-csi-node', 'node-exporter'], fargate)).toEqual([
      'daemonset-on-serverless node-exporter on fargate',
    ]);
  });

  test('the vLLM sample and its driver installer give none on GKE', () => {
    const l4 = (chart, cluster) =>
      NodePool.fromAttributes(chart, 'l4', {
        cluster,
        platform: Platform.GKE,
        selector: { pool: 'l4' },
        gpuType: 'nvidia-l4',
        allocatable: { gpus: 4, cpu: 47, memory: Size.gibibytes(180) },
      });
    expect(findings(['gke-vllm-gemma', 'gke-nvidia-driver-installer'], l4)).toEqual([]);
  });
});
