import * as fs from 'node:fs';
import * as path from 'node:path';
import { Helm, Testing } from 'cdk8s';
import { dump } from 'js-yaml';
import { ClusterWideDaemonSet, DedicatedNodePool, NodePool } from '../../../src';
import { findingsOf, newApp, selecting, specIn, termsIn, tolerating } from '../../support/app';
import { workloadObject } from '../../support/objects';
import { scratch } from '../../support/scratch';
import { tool } from '../../support/tools';

test('a release from the real helm is checked, placed and covered', () => {
  const folder = scratch();
  const tolerations = [{ key: '{{ .Values.own }}', operator: 'Exists' }];
  fs.mkdirSync(path.join(folder, 'templates'));
  fs.writeFileSync(
    path.join(folder, 'Chart.yaml'),
    dump({ apiVersion: 'v2', name: 'store', version: '1.0.0' }),
  );
  fs.writeFileSync(
    path.join(folder, 'templates', 'operator.yaml'),
    dump(workloadObject('Deployment', 'operator', { tolerations })),
  );
  fs.writeFileSync(
    path.join(folder, 'templates', 'agent.yaml'),
    dump(workloadObject('DaemonSet', 'agent')),
  );

  const { chart, cluster } = newApp();
  new NodePool(chart, 'general', { cluster });
  const billing = new DedicatedNodePool(chart, 'billing', { cluster });
  const release = new Helm(chart, 'store', {
    chart: folder,
    helmExecutable: tool('tools', 'helm'),
    values: { own: 'from-values' },
  });
  expect(findingsOf(cluster)).toEqual([
    'daemonset-misses-pool shop/store/agent-daemonset-default on billing',
  ]);

  billing.place(release);
  ClusterWideDaemonSet.cover(release, { cluster });
  const operator = specIn(Testing.synth(chart).find(({ kind }) => kind === 'Deployment'));
  expect(operator.tolerations).toEqual([
    { key: 'from-values', operator: 'Exists' },
    tolerating('dedicated', 'billing'),
  ]);
  expect(termsIn(operator)).toEqual([[selecting('dedicated', 'billing')]]);
  expect(
    cluster
      .explain(release)
      .filter(({ verdict }) => verdict === 'yes')
      .map(({ pool }) => pool)
      .sort(),
  ).toEqual(['billing', 'billing', 'general']);
});
