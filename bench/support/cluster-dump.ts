import * as fs from 'node:fs';
import { dump } from 'js-yaml';
import { agent, application, nodeObject, podObject, POOL_COUNT } from './dump-objects';

const AGENTS = ['kube-proxy', 'network', 'logs'];
/** Those of each application, in turn. */
const REPLICAS = [2, 3, 5, 10, 10, 20, 55];

export interface DumpSize {
  readonly nodes: number;
  readonly pods: number;
  /**
   * How many of the pods are Pending, each of another Deployment.
   * @default - one in a thousand
   */
  readonly pending?: number;
}

/** Kubernetes' largest supported cluster. */
export const LARGEST: DumpSize = { nodes: 5000, pods: 150_000 };

/** The nodes, controllers and pods of a busy cluster, the same on every run. */
export function* clusterObjects({
  nodes,
  pods,
  pending = Math.ceil(pods / 1000),
}: DumpSize): Iterable<object> {
  for (let index = 0; index < nodes; index++) yield nodeObject(index);
  let made = 0;
  for (const name of AGENTS) {
    const daemonSet = agent(name);
    yield daemonSet;
    for (let index = 0; index < nodes && made < pods; index++) {
      yield podObject(daemonSet, made++, index);
    }
  }
  const placed = new Array(POOL_COUNT).fill(0);
  for (let index = 0; made < pods; index++) {
    const stuck = index < pending;
    const replicas = stuck ? 1 : Math.min(REPLICAS[index % REPLICAS.length], pods - made);
    const pool = index % POOL_COUNT;
    const { deployment, replicaSet } = application(index, pool, replicas, stuck);
    yield* [deployment, replicaSet];
    for (let replica = 0; replica < replicas; replica++) {
      yield podObject(
        replicaSet,
        made++,
        stuck ? undefined : pool + POOL_COUNT * (placed[pool]++ % Math.floor(nodes / POOL_COUNT)),
      );
    }
  }
}

/**
 * Writes a List as `kubectl get` prints it, in YAML when the name ends so. Returns its size in MB.
 */
export function writeDump(file: string, size: DumpSize): number {
  const yaml = file.endsWith('.yaml');
  const descriptor = fs.openSync(file, 'w');
  fs.writeSync(
    descriptor,
    yaml ? 'apiVersion: v1\nitems:\n' : '{\n    "apiVersion": "v1",\n    "items": [',
  );
  let separator = '';
  for (const object of clusterObjects(size)) {
    const text = yaml
      ? dump([object], { noRefs: true, lineWidth: -1 })
      : `${separator}${JSON.stringify([[object]], undefined, 4).slice('[\n    ['.length, -'\n    ]\n]'.length)}`;
    fs.writeSync(descriptor, text);
    separator = ',';
  }
  fs.writeSync(descriptor, yaml ? 'kind: List\n' : '\n    ],\n    "kind": "List"\n}\n');
  fs.closeSync(descriptor);
  return fs.statSync(file).size / 1e6;
}
