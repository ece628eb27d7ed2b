import * as path from 'node:path';
import { Command } from 'commander';
import { folderWith } from './cli';
import { podObject, workloadObject } from './objects';
import { addPlanArguments, changeOf } from '../../src/cli/commands/plan';
import { acceptKubectlSpelling } from '../../src/cli/spelling';
import { loadFileView } from '../../src/input/load-view';
import { View } from '../../src/model/view';
import { planChange } from '../../src/operations/plan/plan';
import { asAdmitted } from '../../src/scheduling/admission/admit';

/** The change that these words after `plan` ask about. What the command would refuse throws. */
export function changeFrom(args) {
  const command = addPlanArguments(
    new Command().exitOverride().configureOutput({ writeErr: () => undefined }),
  );
  return changeOf(
    acceptKubectlSpelling(command).parse(typeof args === 'string' ? args.split(' ') : args, {
      from: 'user',
    }),
  );
}

/** @param pools as `pools.json` lists them */
export function viewOf(objects, pools = undefined) {
  const files = {
    'all.json': { apiVersion: 'v1', kind: 'List', items: objects },
    ...(pools && {
      'pools.json': { kind: 'PlacementPools', formatVersion: 1, cluster: 'test', pools },
    }),
  };
  const folder = folderWith(files);
  return loadFileView({ files: Object.keys(files).map((name) => path.join(folder, name)) });
}

/** The workloads of a view, as pods that want a node. */
export function groupsOf({ inventory }: View) {
  return inventory.workloads.map(({ pod, name, replicas }) => ({
    ...asAdmitted(pod, inventory),
    name,
    count: replicas ?? 1,
  }));
}

/** Plans in this process. A budget that selects nothing is added, so that the view is whole. */
export function planOn(objects, args, pools = undefined) {
  return planChange(
    viewOf([budgetObject('unused', { minAvailable: 1 }), ...objects.flat()], pools),
    changeFrom(args),
  );
}

/** A ready pod, as a cluster shows it. `owner` is `Kind/name`. */
export function runningPod(
  name,
  node,
  spec = {},
  { owner = undefined, status = {}, ...metadata }: any = {},
) {
  const [kind, ownerName] = owner?.split('/') ?? [];
  const ownerReferences = owner && [
    { apiVersion: 'apps/v1', kind, name: ownerName, uid: ownerName, controller: true },
  ];
  return {
    ...podObject(name, { ...spec, nodeName: node }, { ownerReferences, ...metadata }),
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }], ...status },
  };
}

/** A controller, and one pod of it on each of these nodes. */
export function running(kind, name, nodes, spec = {}, namespace = 'default'): any[] {
  const controller = workloadObject(kind, name, spec, {
    namespace,
    ...(kind !== 'DaemonSet' && kind !== 'Job' && { replicas: nodes.length }),
  });
  const pods = nodes.map((node, index) =>
    runningPod(`${name}-${index}`, node, spec, {
      owner: `${kind}/${name}`,
      namespace,
      labels: { app: name },
    }),
  );
  return [kind === 'Job' ? { ...controller, apiVersion: 'batch/v1' } : controller, ...pods];
}

export function budgetObject(app, spec, namespace = 'default') {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: app, namespace },
    spec: { selector: { matchLabels: { app } }, ...spec },
  };
}

/** Spread into a pod spec: at most one pod of `app` for each value of the key. */
export function apart(app, topologyKey = 'kubernetes.io/hostname') {
  const term = { topologyKey, labelSelector: { matchLabels: { app } } };
  return {
    affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
  };
}

/** Spread into a pod spec: in a domain that holds a pod of `app`. */
export function near(app, topologyKey) {
  return { affinity: { podAffinity: apart(app, topologyKey).affinity.podAntiAffinity } };
}

/** Spread into a pod spec: the pods of `app` evenly over the values of the key. */
export function evenly(app, topologyKey) {
  return {
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey,
        whenUnsatisfiable: 'DoNotSchedule',
        labelSelector: { matchLabels: { app } },
      },
    ],
  };
}
