import { IConstruct } from 'constructs';
import { checkCluster } from './check';
import { clusterFiles } from './cluster-files';
import { hookInto, Manifests, Verified } from './hooks';
import { stageFolder } from './output-folder';
import { UserError } from '../../model/problem';
import { Severity } from '../../model/settings';
import { formatCheckReport } from '../../report/check-text';
import { CheckReport } from '../../rules/finding';
import { applyDirectives } from '../placing/apply';
import { refuseMisplaced } from '../placing/misplaced';
import { CLUSTERS } from '../records';

/** Makes a scope's app apply placements when it renders, and check them when it synthesizes. */
export function installHooks(scope: IConstruct): void {
  hookInto(scope, { edit: applyDirectives, verify });
}

function verify(app: IConstruct, manifests: Manifests): Verified {
  refuseMisplaced(app, manifests);
  const clusters = CLUSTERS.get(app) ?? [];
  const reports = clusters.map((cluster) => ({
    cluster,
    report: checkCluster(cluster, manifests),
  }));
  const text = reports
    .filter(({ report }) => has(report, Severity.ERROR) || has(report, Severity.WARNING))
    .map(
      ({ cluster, report }) =>
        `${clusters.length > 1 ? `In the cluster ${cluster.name}:\n\n` : ''}${formatCheckReport(report)}`,
    )
    .join('\n\n');
  if (reports.some(({ report }) => has(report, Severity.ERROR))) {
    throw new UserError(`the placement check failed\n\n${text}\n`);
  }

  return {
    warnings: text,
    stageFiles: () => {
      const commits = clusters.map((cluster) =>
        stageFolder(cluster.poolsOutdir, clusterFiles(cluster)),
      );
      return () => commits.forEach((commit) => commit());
    },
  };
}

function has({ findings }: CheckReport, severity: Severity): boolean {
  return findings.some((finding) => finding.severity === severity);
}
