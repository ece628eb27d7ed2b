import * as assert from 'node:assert';
import { ChildProcess, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { nodeObject, POOL_COUNT } from './support/dump-objects';
import { CLI, Cost, inScratch, inTurns, meanOf, Row } from './support/measure';

/* eslint-disable @typescript-eslint/no-require-imports -- the tests' helpers have no types */
const { ControlPlane } = require('../test/cluster/support/control-plane');
const { inParallel, until } = require('../test/cluster/support/wait');

const COUNT = 1000;
const BATCH = 100;

/** No two are alike. Each misses by a taint, a label or its size. */
function unschedulablePod(index: number): object {
  const pool = `pool-${8 + (index % (POOL_COUNT - 8))}`;
  const toleration = { key: 'dedicated', value: pool, effect: 'NoSchedule' };
  const [spec, cpu] = [
    [
      {
        nodeSelector: { dedicated: pool },
        tolerations: [{ ...toleration, value: `team-${index}` }],
      },
      100,
    ],
    [{ nodeSelector: { dedicated: `team-${index}` }, tolerations: [toleration] }, 100],
    [{ nodeSelector: { dedicated: pool }, tolerations: [toleration] }, 16_000],
  ][index % 3] as [object, number];
  const containers = [
    {
      name: 'main',
      image: 'example.com/app:1',
      resources: { requests: { cpu: `${cpu + index}m`, memory: '256Mi' } },
    },
  ];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `pod-${index}`, namespace: 'default' },
    spec: { ...spec, containers },
  };
}

function cpuSecondsOf(pid: number): number {
  const [user, system] = fs
    .readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(11, 13)
    .map(Number);
  return (user + system) / Number(execFileSync('getconf', ['CLK_TCK']));
}

/**
 * The scheduler's CPU time from the first pod to the last verdict. Its start and its reading of the
 * nodes are left out.
 * @param ourTurn runs after each batch of pods, with the control plane paused, so that both sides
 * meet the same machine
 */
async function schedulerSeconds(
  nodes: readonly any[],
  pods: readonly object[],
  ourTurn: () => Promise<unknown>,
): Promise<number> {
  const plane = await ControlPlane.start({ controllers: false });
  const judged = async (count: number): Promise<boolean> =>
    (await plane.api.list('/api/v1/pods')).filter(
      (pod: any) => pod.status.conditions?.[0]?.reason === 'Unschedulable',
    ).length === count;
  try {
    await inParallel(nodes, (node: any) =>
      plane.api.create({
        ...node,
        metadata: { name: node.metadata.name, labels: node.metadata.labels },
      }),
    );
    await plane.api.create(unschedulablePod(COUNT));
    await until('the scheduler to start', () => judged(1));
    const { pid } = plane.processes.get('kube-scheduler');
    const signalAll = (signal: NodeJS.Signals): void =>
      plane.processes.forEach((each: ChildProcess) => each.kill(signal));
    const before = cpuSecondsOf(pid);
    for (let done = 0; done < COUNT; done += BATCH) {
      await inParallel(pods.slice(done, done + BATCH), (pod: object) => plane.api.create(pod));
      await until('the verdicts', () => judged(1 + done + BATCH), 120);
      signalAll('SIGSTOP');
      await ourTurn().finally(() => signalAll('SIGCONT'));
    }
    return cpuSecondsOf(pid) - before;
  } finally {
    await plane.stop();
  }
}

/** Needs Linux, and the programs of the cluster suite. */
export default async function (): Promise<Row[]> {
  // The images that a node has pulled bear on no verdict.
  const nodes = Array.from({ length: COUNT }, (_, index) => nodeObject(index)).map((node) => ({
    ...node,
    status: { ...node.status, images: undefined },
  }));
  const pods = Array.from({ length: COUNT }, (_, index) => unschedulablePod(index));
  return inScratch(async (folder) => {
    const file = path.join(folder, 'cluster.json');
    fs.writeFileSync(
      file,
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...nodes, ...pods] }),
    );
    const runs: Cost[] = [];
    const theirs = await schedulerSeconds(nodes, pods, async () =>
      runs.push(...(await inTurns(2, [CLI, 'check', '-f', file]))),
    );
    const { seconds, stdout } = meanOf(runs);
    assert.equal(stdout.match(/^error unschedulable/gm)?.length, COUNT);
    return [
      {
        name: 'check of 1,000 unschedulable pods on 1,000 nodes, against kube-scheduler with its API traffic',
        measured: `1/${(theirs / seconds).toFixed(1)} (${seconds.toFixed(2)} s against ${theirs.toFixed(2)} s)`,
        target: 'at most 1/15',
        met: theirs / seconds >= 15,
      },
    ];
  });
}
