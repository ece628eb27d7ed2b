import * as path from 'node:path';
import { ApiObject, App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { workloadObject } from './objects';
import { scratch } from './scratch';
import { Cluster } from '../../src';

/** An app with the chart `shop` and the cluster `prod`, which write to a scratch folder. */
export function newApp(clusterProps = {}, appProps = {}) {
  const folder = scratch();
  const poolsOutdir = path.join(folder, 'pools');
  const app = new App({ outdir: path.join(folder, 'dist'), ...appProps });
  const chart = new Chart(app, 'shop');
  const cluster = new Cluster(chart, 'prod', { poolsOutdir, ...clusterProps });
  return { app, chart, outdir: app.outdir, poolsOutdir, cluster };
}

export const CONTAINERS = [{ image: 'example.com/app:1' }];

export function deployment(scope, id = 'api', props = {}) {
  return new kplus.Deployment(scope, id, { containers: CONTAINERS, ...props });
}

/** A workload written by hand, with the given pod spec fields. */
export function raw(scope, kind, id, spec = {}, rest = {}) {
  return new ApiObject(scope, id, workloadObject(kind, id, spec, rest));
}

export function manifestOf(construct) {
  return ApiObject.of(construct).toJson();
}

export function specIn({ kind, spec }) {
  return kind === 'Pod' ? spec : (spec.jobTemplate?.spec ?? spec).template.spec;
}

export function specOf(construct) {
  return specIn(manifestOf(construct));
}

/** The expressions of each required node affinity term. */
export function termsIn(spec) {
  return spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms.map(
    (term) => term.matchExpressions,
  );
}

export function selecting(key, ...values) {
  return { key, operator: 'In', values };
}

export function tolerating(key, value, effect = 'NoSchedule') {
  return { key, operator: 'Equal', value, effect };
}

/** Each finding as `rule path`, with ` on pool` where it has one. */
export function findingsOf(cluster) {
  return cluster
    .check()
    .findings.map(({ rule, path: where, pool }) => `${rule} ${where}${pool ? ` on ${pool}` : ''}`);
}

/** What an action writes to standard error. */
export function stderrOf(action) {
  const write = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  try {
    action();
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}
