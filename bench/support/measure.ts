import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export const CLI = path.resolve(__dirname, '../../lib/cli/main.js');

/** What a benchmark returns a list of. */
export interface Row {
  readonly name: string;
  readonly measured: string;
  readonly target?: string;
  readonly met?: boolean;
}

/** What a whole process cost. */
export interface Cost {
  /**
   * CPU time of all its threads, which other work on the machine disturbs less than it does the
   * clock.
   */
  readonly seconds: number;
  readonly peakMb: number;
  readonly stdout: string;
}

const TURN_MS = 20;

/**
 * The mean cost of each Node command, run at least `rounds` times. A shared machine's speed can
 * change by a third from one second to the next, so the commands run at the same time and take
 * short turns: all meet the same machine, and each has it alone.
 */
export async function inTurns(rounds: number, ...commands: (readonly string[])[]): Promise<Cost[]> {
  const runs = commands.map((): Cost[] => []);
  const running = new Map<number, ChildProcess>();
  let turn = 0;
  const nextTurn = (): void => {
    const lanes = [...running.keys()].sort((a, b) => a - b);
    const next = lanes.find((lane) => lane > turn) ?? lanes[0];
    if (next === turn) return;
    running.get(turn)?.kill('SIGSTOP');
    turn = next;
    running.get(turn)?.kill('SIGCONT');
  };
  const timer = setInterval(nextTurn, TURN_MS);
  try {
    // A quick command goes on until the slowest is done, so that both span the same time.
    await Promise.all(
      commands.map(async (args, lane) => {
        while (timer.hasRef() && runs.some(({ length }) => length < rounds)) {
          const child = start(args);
          if (lane !== turn) child.kill('SIGSTOP');
          running.set(lane, child);
          runs[lane].push(await costOf(child));
        }
        running.delete(lane);
      }),
    );
  } finally {
    clearInterval(timer.unref());
    running.forEach((child) => child.kill('SIGKILL'));
  }
  return runs.map(meanOf);
}

/** The mean time, and the highest peak of memory. */
export function meanOf(costs: readonly Cost[]): Cost {
  return {
    seconds: costs.reduce((sum, { seconds }) => sum + seconds, 0) / costs.length,
    peakMb: Math.max(...costs.map(({ peakMb }) => peakMb)),
    stdout: costs[0].stdout,
  };
}

function start(args: readonly string[]): ChildProcess {
  return spawn(process.execPath, ['--require', path.join(__dirname, 'report-usage.js'), ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    // Node reads these certificates at every start, which would pad both sides of a ratio.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
  });
}

/** Any status but 0 and 1 (findings) throws. */
async function costOf(child: ChildProcess): Promise<Cost> {
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [[stdout, stderr, usage], [status]] = await Promise.all([outputs, once(child, 'close')]);
  if ((status !== 0 && status !== 1) || stderr !== '') {
    throw new Error(`node ${child.spawnargs.slice(3).join(' ')} ended with ${status}: ${stderr}`);
  }
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024, stdout };
}

/** The arguments that only parse a dump: each item of JSON by `JSON.parse`, or YAML by js-yaml. */
export function bareParse(file: string): string[] {
  return [path.join(__dirname, 'bare-parse.js'), file];
}

/** Without `most`, the figure is only reported. */
export function ratioRow(
  name: string,
  ours: Pick<Cost, 'seconds'>,
  theirs: Pick<Cost, 'seconds'>,
  most?: number,
): Row {
  const ratio = ours.seconds / theirs.seconds;
  const measured = `${ratio.toFixed(2)} times (${ours.seconds.toFixed(2)} s against ${theirs.seconds.toFixed(2)} s)`;
  return most === undefined
    ? { name, measured }
    : { name, measured, target: `at most ${most} times`, met: ratio <= most };
}

export function memoryRow(name: string, { peakMb }: Cost, mostMb: number): Row {
  return {
    name,
    measured: `${peakMb.toFixed(0)} MB`,
    target: `under ${mostMb} MB`,
    met: peakMb < mostMb,
  };
}

/** Lends a new folder, and removes it afterwards. */
export async function inScratch<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'placement-bench-'));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
