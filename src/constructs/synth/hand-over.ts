// What follows when the AWS CDK takes a chart, in place of a synth of the cdk8s app.

import { ApiObject } from 'cdk8s';
import { Json } from '../../model/json';
import { POOLS_FILE_NAME } from '../../model/pools-file';
import { someOf } from '../../model/text';
import { fixAgent, fixChart } from '../placing/late';
import { targetsOf } from '../placing/targets';
import { ClusterRecord, CLUSTERS, pathOf, poolsOf, Slot } from '../records';

/** On a cluster whose files were written, or whose user has been told that they were not. */
export const FILES_SETTLED = new Slot<true>('files-settled');

export function handOver(object: ApiObject, json: Json): void {
  fixChart(object.chart);
  for (const { cover } of targetsOf(object, json)) {
    if (cover) fixAgent(cover, `addCdk8sChart took ${pathOf(object)}`);
  }
  for (const cluster of CLUSTERS.get(object.node.root) ?? []) warnOfUnwrittenFiles(cluster);
}

/** Writing them here would let a stack's unit test, or another stage, replace an app's files. */
function warnOfUnwrittenFiles(cluster: ClusterRecord): void {
  const { construct, emitPools, poolsOutdir } = cluster;
  if (!emitPools || FILES_SETTLED.get(construct)) return;
  FILES_SETTLED.set(construct, true);
  const configs = poolsOf(cluster).flatMap(({ files }) => Object.keys(files));
  const missing = someOf([...configs, POOLS_FILE_NAME]);
  process.stderr.write(
    `warning: ${pathOf(construct)}: addCdk8sChart writes no pool file, ` +
      `so ${poolsOutdir} does not get ${missing}\n` +
      '  fix: call synth() on the cdk8s App before addCdk8sChart\n',
  );
}
