import * as fs from 'node:fs';
import { dump } from 'js-yaml';
import { agent, application, nodeObject, podObject, POOL_COUNT } from './dump-objects';

const AGENTS = ['kube-proxy', 'network', 'logs'];
/** The replicas of each application, in turn. */
const REPLICAS = [2, 3, 5, 10, 10, 20, 55];

export interface DumpSize {
  readonly nodes: number;
  readonly pods: number;
}

/** Kubernetes' largest supported cluster. */
export const LARGEST: DumpSize = { nodes: 5000, pods: 150_000 };

/** One pod in a thousand is Pending, each of another Deployment. */
export function pendingCount({ pods }: DumpSize): number {
  return Math.ceil(pods / 1000);
}

/** The nodes, controllers and pods of a busy cluster, the same on every run. */
export function* clusterObjects(size: DumpSize): Iterable<object> {
  const { nodes, pods } = size;
  for (let index = 0; index < nodes; index++) yield nodeObject(index);
  let made = 0;
  for (const name of AGENTS) {
    const daemonSet = agent(name);
    yield daemonSet;
    for (let index = 0; index < nodes && made < pods; index++) {
      yield podObject(daemonSet, made, index);
      made += 1;
    }
  }
  const placedInPool = new Array<number>(POOL_COUNT).fill(0);
  const nextNodeOf = (pool: number): number => {
    const position = placedInPool[pool] % Math.floor(nodes / POOL_COUNT);
    placedInPool[pool] += 1;
    return pool + POOL_COUNT * position;
  };
  for (let index = 0; made < pods; index++) {
    const stuck = index < pendingCount(size);
    const replicas = stuck ? 1 : Math.min(REPLICAS[index % REPLICAS.length], pods - made);
    const pool = index % POOL_COUNT;
    const { deployment, replicaSet } = application(index, pool, replicas, stuck);
    yield deployment;
    yield replicaSet;
    for (let replica = 0; replica < replicas; replica++) {
      yield podObject(replicaSet, made, stuck ? undefined : nextNodeOf(pool));
      made += 1;
    }
  }
}

interface ListFormat {
  readonly start: string;
  readonly item: (object: object) => string;
  readonly separator: string;
  readonly end: string;
}

const YAML_LIST: ListFormat = {
  start: 'apiVersion: v1\nitems:\n',
  item: (object) => dump([object], { noRefs: true, lineWidth: -1 }),
  separator: '',
  end: 'kind: List\n',
};

const JSON_LIST: ListFormat = {
  start: '{\n    "apiVersion": "v1",\n    "items": [',
  // Two arrays around an item indent it as deeply as it is in a List.
  item: (object) =>
    JSON.stringify([[object]], undefined, 4).slice('[\n    ['.length, -'\n    ]\n]'.length),
  separator: ',',
  end: '\n    ],\n    "kind": "List"\n}\n',
};

/**
 * Writes a List as `kubectl get` prints it, in YAML when the name ends so. Returns its size in MB.
 */
export function writeList(file: string, objects: Iterable<object>): number {
  const format = file.endsWith('.yaml') ? YAML_LIST : JSON_LIST;
  const descriptor = fs.openSync(file, 'w');
  fs.writeSync(descriptor, format.start);
  let separator = '';
  for (const object of objects) {
    fs.writeSync(descriptor, separator + format.item(object));
    separator = format.separator;
  }
  fs.writeSync(descriptor, format.end);
  fs.closeSync(descriptor);
  return Math.round(fs.statSync(file).size / 1e6);
}
