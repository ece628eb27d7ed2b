import { ApiObject, Yaml } from 'cdk8s';
import { checkView } from '../../src/cli/check-view';
import { capacity } from '../../src/operations/capacity/capacity';
import { subjectOfView } from '../../src/operations/capacity/subject';
import { RULES } from '../../src/rules/registry';
import { karpenterPool, viewOf } from '../support/input';
import { asking, nodeObject, workloadObject } from '../support/objects';
import { ruleExamples } from '../support/rule-examples';

const NAMES_CODE = /\w\(|Placement\.|NodePool\.|ClusterWideDaemonSet|GpuWorkload|evictAfter/;

const examples = ruleExamples().filter(({ id }) => RULES.some((rule) => rule.id === id));

test.each(examples)('$id: given what synth wrote, the fix names no method', ({ id, badApp }) => {
  const { chart, cluster } = badApp();
  // Unlike the chart's own `toJson`, this does not stop at the mistake.
  const objects = chart.node
    .findAll()
    .filter(ApiObject.isApiObject)
    .map((object) => object.toJson());
  const view = viewOf({
    'app.yaml': Yaml.stringify(...objects),
    'pools.json': cluster.renderFiles()['pools.json'],
  });
  const findings = checkView(view).findings.filter(({ rule }) => rule === id);
  expect(findings).not.toEqual([]);
  for (const { fix } of findings) expect(fix).not.toMatch(NAMES_CODE);
});

describe('a pool that was written by hand is changed by its own fields', () => {
  const fixFor = (pool, requests, replicas = 1) => {
    const api = workloadObject('Deployment', 'api', asking(requests), { replicas });
    const { findings } = checkView(viewOf({ 'in.json': [pool, api] }));
    return findings.find(({ severity }) => severity === 'error')!.fix;
  };
  const eksctl = {
    apiVersion: 'eksctl.io/v1alpha5',
    kind: 'ClusterConfig',
    metadata: { name: 'prod' },
    managedNodeGroups: [{ name: 'web', instanceType: 'm5.large', maxSize: 2, volumeSize: 20 }],
  };
  const requirements = [
    { key: 'node.kubernetes.io/instance-type', operator: 'In', values: ['m5.large'] },
  ];
  const karpenter: any = karpenterPool('web', { requirements });
  karpenter.spec.limits = { nodes: 2 };

  test.each([
    ['raise maxSize on NodeGroup/web to 3', eksctl, { cpu: '1500m' }, 3],
    ['raise volumeSize on NodeGroup/web', eksctl, { 'ephemeral-storage': '50Gi' }, 1],
    ['raise limits.nodes on NodePool/web to 3', karpenter, { cpu: '1500m' }, 3],
  ])('%s', (fix, pool, requests, replicas) => {
    expect(fixFor(pool, requests, replicas)).toContain(fix);
  });

  test('it is not told to declare an allocatable, which it has no field for', () => {
    expect(fixFor(eksctl, { 'example.com/fpga': '1' })).not.toContain('allocatable');
  });
});

test('whatever check or capacity leaves open says what would settle it', () => {
  const view = viewOf({
    'in.json': [
      nodeObject('n'),
      workloadObject('Deployment', 'plain'),
      workloadObject('Deployment', 'sandboxed', { runtimeClassName: 'gvisor' }),
      workloadObject('Deployment', 'batch', { schedulerName: 'volcano' }),
    ],
  });
  for (const { unjudged } of [checkView(view), capacity(subjectOfView(view), {})]) {
    const reasons = unjudged.flatMap((entry) => entry.reasons);
    expect(reasons.length).toBeGreaterThan(1);
    for (const reason of reasons) expect(reason).toContain('(to settle it, ');
  }
});
