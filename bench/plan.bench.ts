import * as assert from 'node:assert';
import * as path from 'node:path';
import { LARGEST, writeDump } from './support/cluster-dump';
import { inScratch, ratioRow, Row } from './support/measure';
import { loadFileView } from '../src/input/load-view';
import { Change, parseChange } from '../src/operations/plan/change';
import { planChange } from '../src/operations/plan/plan';
import { formatPlanText } from '../src/report/plan-text';

const CHANGES: [name: string, change: Change][] = [
  [
    'a drain of one node',
    parseChange('drain', ['ip-10-0-0-1.ec2.internal'], { ignoreDaemonsets: true }),
  ],
  [
    'a drain of one zone in three',
    parseChange('drain', [], {
      selector: 'topology.kubernetes.io/zone=us-east-1a',
      ignoreDaemonsets: true,
    }),
  ],
  ['NoExecute on every node', parseChange('taint', ['nodes', 'outage:NoExecute'], { all: true })],
];

function timed<T>(work: () => T): { result: T; seconds: number } {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, seconds: (user + system) / 1e6 };
}

export default function (): Promise<Row[]> {
  return inScratch((folder) => {
    const file = path.join(folder, 'cluster.json');
    writeDump(file, LARGEST);
    const reading = timed(() => loadFileView({ files: [file] }));
    return CHANGES.map(([name, change]) => {
      const planning = timed(() => formatPlanText(planChange(reading.result, change), false));
      assert.ok(planning.result.includes('Leaving:') && planning.result.length < 100);
      return ratioRow(
        `plan of ${name}, on 5,000 nodes and 150,000 pods, against reading the dump`,
        planning,
        reading,
        1,
      );
    });
  });
}
