import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';

/* eslint-disable @typescript-eslint/no-require-imports -- the tests' support code has no types */
const { ControlPlane } = require('../../test/cluster/support/control-plane');
const { inParallel, until } = require('../../test/cluster/support/wait');

const BATCH = 100;

export interface SchedulerRun {
  readonly nodes: readonly any[];
  /** An unschedulable pod that is not timed. Its verdict shows that the nodes have been read. */
  readonly firstPod: object;
  /** All unschedulable. */
  readonly pods: readonly object[];
  /** Runs with the control plane paused, so that both sides of a ratio meet the same machine. */
  readonly afterBatch: () => Promise<void>;
}

/**
 * kube-scheduler's CPU time from the first pod to the last verdict, without its start and its
 * reading of the nodes. Needs Linux, and the programs of the cluster suite.
 */
export async function schedulerSeconds(run: SchedulerRun): Promise<number> {
  const plane = await ControlPlane.start({ controllers: false });
  try {
    await inParallel(run.nodes, (node: any) => plane.api.create(asSubmitted(node)));
    await plane.api.create(run.firstPod);
    await untilRefused(plane, 1);

    const { pid } = plane.processes.get('kube-scheduler');
    const before = cpuSecondsOf(pid);
    for (let done = 0; done < run.pods.length; done += BATCH) {
      const batch = run.pods.slice(done, done + BATCH);
      await inParallel(batch, (pod: object) => plane.api.create(pod));
      await untilRefused(plane, 1 + done + batch.length);
      await whilePaused(plane, run.afterBatch);
    }
    return cpuSecondsOf(pid) - before;
  } finally {
    await plane.stop();
  }
}

/** kube-scheduler's CPU time to bind or refuse each of some pods once, as above without its start. */
export async function bindingSeconds(nodes: readonly any[], pods: readonly any[]): Promise<number> {
  const plane = await ControlPlane.start({ controllers: false, scheduler: false });
  try {
    await inParallel(nodes, (node: any) => plane.api.create(asSubmitted(node)));
    // A refused pod would be tried again, which is more than once.
    plane.startScheduler({ podInitialBackoffSeconds: 3600, podMaxBackoffSeconds: 3600 });
    const isJudged = (pod: any): boolean => pod.status.conditions?.length > 0;
    const judge = async (some: readonly any[]): Promise<void> => {
      await inParallel(some, (pod: object) => plane.api.create(pod));
      const unbound = (): Promise<any[]> =>
        plane.api.list('/api/v1/pods?fieldSelector=spec.nodeName%3D');
      await until(
        'the scheduler to judge every pod',
        async () => (await unbound()).every(isJudged),
        1800,
        2000,
      );
    };
    await judge(pods.slice(0, 1));
    const { pid } = plane.processes.get('kube-scheduler');
    const before = cpuSecondsOf(pid);
    await judge(pods.slice(1));
    return cpuSecondsOf(pid) - before;
  } finally {
    await plane.stop();
  }
}

/** Without the metadata that only the API server may set. */
function asSubmitted(node: any): object {
  const { name, labels } = node.metadata;
  return { ...node, metadata: { name, labels } };
}

function untilRefused(plane: any, count: number): Promise<void> {
  const isRefused = (pod: any): boolean => pod.status.conditions?.[0]?.reason === 'Unschedulable';
  return until(`the scheduler to refuse ${count} pods`, async () => {
    const pods = await plane.api.list('/api/v1/pods');
    return pods.filter(isRefused).length === count;
  });
}

async function whilePaused(plane: any, work: () => Promise<void>): Promise<void> {
  for (const server of plane.processes.values()) server.kill('SIGSTOP');
  try {
    await work();
  } finally {
    for (const server of plane.processes.values()) server.kill('SIGCONT');
  }
}

function cpuSecondsOf(pid: number): number {
  const afterName = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1];
  const [userTicks, systemTicks] = afterName.split(' ').slice(11, 13).map(Number);
  const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));
  return (userTicks + systemTicks) / ticksPerSecond;
}
