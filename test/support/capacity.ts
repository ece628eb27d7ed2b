import * as path from 'node:path';
import { inventoryOf } from './engine';
import { declared } from './input';
import { asking, workloadObject } from './objects';
import { loadFileView } from '../../src/input/load-view';
import { withMachines } from '../../src/machines';
import { poolOf } from '../../src/model/pool';
import { DEFAULT_SETTINGS } from '../../src/model/settings';
import { capacity } from '../../src/operations/capacity/capacity';
import { subjectOfView } from '../../src/operations/capacity/subject';

export const ZONE = 'topology.kubernetes.io/zone';

/** The report on some objects and declared pools, with each scenario under its name too. */
export function capacityOf(objects, pools, request = {}): any {
  const inventory = inventoryOf(objects);
  const subject = {
    inventory,
    workloads: inventory.workloads,
    pools: pools.map((pool) => withMachines(poolOf(pool), inventory)),
    settings: DEFAULT_SETTINGS,
  };
  const report = capacity(subject, request);
  return { ...report, ...Object.fromEntries(report.scenarios.map((each) => [each.name, each])) };
}

/** For an app that was synthesized in a folder. Those that it acknowledges count too. */
export function capacityFindingsIn(folder) {
  const view = loadFileView({
    files: ['dist', 'dist-pools'].map((name) => path.join(folder, name)),
  });
  const { findings, acknowledged } = capacity(subjectOfView(view));
  return [...findings, ...acknowledged];
}

/** An untainted pool, whose nodes have the label `pool`. */
export function sharedPool(name, rest = {}) {
  return declared(name, { selector: { pool: name }, labels: { pool: name }, taints: [], ...rest });
}

export function oneOf(key, ...values) {
  return { key, operator: 'In', values };
}

/** A StatefulSet, which has no surge. */
export function replicated(name, replicas, requests, spec = {}) {
  return workloadObject('StatefulSet', name, { ...asking(requests), ...spec }, { replicas });
}

export function autoscaler({ kind, metadata }, minReplicas, maxReplicas) {
  const scaleTargetRef = { apiVersion: 'apps/v1', kind, name: metadata.name };
  return {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: { name: metadata.name, namespace: metadata.namespace },
    spec: { scaleTargetRef, minReplicas, maxReplicas },
  };
}
