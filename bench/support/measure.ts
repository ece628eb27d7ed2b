import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export const CLI = path.resolve(__dirname, '../../lib/cli/main.js');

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
  const turns = new Turns();
  // A quick command is repeated until the slowest is done, so that both span the same time.
  const repeat = async (args: readonly string[], lane: number): Promise<void> => {
    while (!turns.ended && runs.some(({ length }) => length < rounds)) {
      const child = start(args);
      turns.enter(lane, child);
      runs[lane].push(await costOf(child));
    }
    turns.leave(lane);
  };
  try {
    await Promise.all(commands.map(repeat));
  } finally {
    turns.end();
  }
  return runs.map(meanOf);
}

/** Lets the process of one lane run at a time, and keeps the others stopped. */
class Turns {
  public ended = false;
  private readonly processes = new Map<number, ChildProcess>();
  private readonly timer = setInterval(() => this.advance(), TURN_MS);
  private current = 0;

  public enter(lane: number, child: ChildProcess): void {
    if (lane !== this.current) child.kill('SIGSTOP');
    this.processes.set(lane, child);
  }

  public leave(lane: number): void {
    this.processes.delete(lane);
  }

  public end(): void {
    this.ended = true;
    clearInterval(this.timer);
    for (const child of this.processes.values()) child.kill('SIGKILL');
  }

  private advance(): void {
    const lanes = [...this.processes.keys()].sort((a, b) => a - b);
    const next = lanes.find((lane) => lane > this.current) ?? lanes[0];
    if (next === this.current) return;
    this.processes.get(this.current)?.kill('SIGSTOP');
    this.current = next;
    this.processes.get(next)?.kill('SIGCONT');
  }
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

/** Throws on a status other than 0 or 1 (findings), and on anything written to stderr. */
async function costOf(child: ChildProcess): Promise<Cost> {
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [status, signal] = await once(child, 'close');
  const [stdout, stderr, usage] = await outputs;
  if ((status !== 0 && status !== 1) || stderr !== '') {
    const command = child.spawnargs.slice(3).join(' ');
    throw new Error(`node ${command} ended with ${status ?? signal}: ${stderr}`);
  }
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024, stdout };
}

/** The arguments that only parse a dump: each item of JSON by `JSON.parse`, or YAML by js-yaml. */
export function bareParse(file: string): string[] {
  return [path.join(__dirname, 'bare-parse.js'), file];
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
