import * as fs from 'node:fs';
import * as path from 'node:path';
import { App } from 'cdk8s';
import { IConstruct } from 'constructs';
import { checkCluster } from './check';
import { clusterFiles } from './cluster-files';
import { FILES_SETTLED, handOver } from './hand-over';
import { hookInto, Lifecycle, Manifests, Verified } from './hooks';
import { UserError } from '../../model/problem';
import { Severity } from '../../model/settings';
import { formatCheckReport } from '../../report/check-text';
import { CheckReport } from '../../rules/finding';
import { applyDirectives } from '../placing/apply';
import { refuseMisplaced } from '../placing/misplaced';
import { stageFolder } from '../pool-folder/output-folder';
import { ClusterRecord, CLUSTERS } from '../records';

// This folder is our part in a synth: it edits each object as it renders, checks the whole app
// before any file is written, and writes the pool files after the manifests.

const LIFECYCLE: Lifecycle = { revision: 3, edit: applyDirectives, verify, handOver };

/** Makes a scope's app apply placements when it renders, and check them when it synthesizes. */
export function installHooks(scope: IConstruct): void {
  hookInto(scope, LIFECYCLE);
}

function verify(app: IConstruct, manifests: Manifests): Verified {
  refuseMisplaced(app, manifests);
  const clusters = CLUSTERS.get(app) ?? [];
  const sections: string[] = [];
  let hasFailed = false;
  for (const cluster of clusters) {
    const report = checkCluster(cluster, manifests);
    const hasError = has(report, Severity.ERROR);
    if (hasError) hasFailed = true;
    if (hasError || has(report, Severity.WARNING) || restsOnToken(report, cluster)) {
      const heading = clusters.length > 1 ? `In the cluster ${cluster.name}:\n\n` : '';
      sections.push(heading + formatCheckReport(report));
    }
  }

  const text = sections.join('\n\n');
  if (hasFailed) throw new UserError(`the placement check failed\n\n${text}\n`);
  return { warnings: text, stageFiles: () => stageFiles(app as App, clusters, manifests) };
}

/** Every folder is checked before any is written. */
function stageFiles(
  { outdir }: App,
  clusters: readonly ClusterRecord[],
  manifests: Manifests,
): () => void {
  const commits = clusters
    .filter((cluster) => !holdsItsSource(cluster))
    .map((cluster) => {
      const { poolsOutdir, emitPools } = cluster;
      return stageFolder({
        poolsOutdir,
        outdir,
        emitPools,
        files: clusterFiles(cluster, manifests),
      });
    });
  return () => {
    for (const commit of commits) commit();
    for (const { construct } of clusters) FILES_SETTLED.set(construct, true);
  };
}

/** Whether its folder is that of the app whose pools it reads. */
function holdsItsSource({ imported, poolsOutdir }: ClusterRecord): boolean {
  if (!imported || !fs.existsSync(poolsOutdir)) return false;
  return fs.realpathSync(poolsOutdir) === path.dirname(fs.realpathSync(imported.file));
}

function has({ findings }: CheckReport, severity: Severity): boolean {
  return findings.some((finding) => finding.severity === severity);
}

/** No later check sees such a workload, as the command line cannot read a token. */
function restsOnToken({ unjudged }: CheckReport, { pools }: ClusterRecord): boolean {
  const isPool = (name: string): boolean => pools.some(({ declared }) => declared.path === name);
  return unjudged.some((entry) => entry.codes?.includes('token') && !isPool(entry.path));
}
