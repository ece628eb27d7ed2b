import * as assert from 'node:assert';
import * as path from 'node:path';
import { clusterObjects, LARGEST, writeList } from './support/cluster-dump';
import { inScratch } from './support/measure';
import { figure, ratioRow, Row } from './support/rows';
import { loadFileView } from '../src/input/load-view';
import { Change, parseChange } from '../src/operations/plan/change';
import { planChange } from '../src/operations/plan/plan';
import { formatPlanText } from '../src/report/plan-text';

const ONE_NODE = 'ip-10-0-0-1.ec2.internal';
const ONE_ZONE = 'topology.kubernetes.io/zone=us-east-1a';

interface Case {
  readonly name: string;
  readonly change: Change;
  readonly nodeCount: number;
}

const CASES: Case[] = [
  {
    name: 'a drain of one node',
    change: parseChange('drain', [ONE_NODE], { ignoreDaemonsets: true }),
    nodeCount: 1,
  },
  {
    name: 'a drain of one zone in three',
    change: parseChange('drain', [], { selector: ONE_ZONE, ignoreDaemonsets: true }),
    nodeCount: Math.ceil(LARGEST.nodes / 3),
  },
  {
    name: 'NoExecute on every node',
    change: parseChange('taint', ['nodes', 'outage:NoExecute'], { all: true }),
    nodeCount: LARGEST.nodes,
  },
];

function timed<T>(work: () => T): { result: T; seconds: number } {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, seconds: (user + system) / 1e6 };
}

/** `plan` on Kubernetes' largest supported cluster, timed inside the process that read it. */
export default function (): Promise<Row[]> {
  return inScratch((folder) => {
    const file = path.join(folder, 'cluster.json');
    writeList(file, clusterObjects(LARGEST));
    const reading = timed(() => loadFileView({ files: [file] }));
    const cluster = `${figure(LARGEST.nodes)} nodes and ${figure(LARGEST.pods)} pods`;
    return CASES.map(({ name, change, nodeCount }) => {
      const planning = timed(() => formatPlanText(planChange(reading.result, change), false));
      const lines = planning.result;
      assert.match(lines.join('\n'), new RegExp(`^\\w+ ${nodeCount} nodes? .* \\d+ evicted`, 'm'));
      assert.ok(lines.includes('Leaving:'));
      assert.ok(lines.length < 100);
      const title = `plan of ${name}, on ${cluster}, against reading the dump`;
      return ratioRow(title, planning, reading, 1);
    });
  });
}
