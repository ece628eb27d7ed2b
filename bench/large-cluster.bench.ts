import * as assert from 'node:assert';
import * as path from 'node:path';
import { stuckAnswers } from './support/answers';
import { clusterObjects, DumpSize, LARGEST, pendingCount, writeList } from './support/cluster-dump';
import { bareParse, CLI, Cost, inScratch, inTurns } from './support/measure';
import { figure, growthRow, memoryRow, ratioRow, Row } from './support/rows';

const TENTH: DumpSize = { nodes: LARGEST.nodes / 10, pods: LARGEST.pods / 10 };

interface Costs {
  readonly mb: number;
  readonly parse: Cost;
  readonly audit: Cost;
  readonly explain: Cost;
}

/** `audit` and `explain` on Kubernetes' largest supported cluster, and on a tenth of it. */
export default async function (): Promise<Row[]> {
  const tenth = await measure(TENTH);
  const whole = await measure(LARGEST);
  return (['audit', 'explain'] as const).flatMap((command) => {
    const name = `${command} of ${figure(LARGEST.nodes)} nodes and ${figure(LARGEST.pods)} pods`;
    const cost = whole[command];
    return [
      ratioRow(`${name}, against parsing the ${figure(whole.mb)} MB`, cost, whole.parse, 3),
      growthRow(name, cost, tenth[command]),
      memoryRow(name, cost),
    ];
  });
}

function measure(size: DumpSize): Promise<Costs> {
  return inScratch(async (folder) => {
    const file = path.join(folder, 'dump.json');
    const mb = writeList(file, clusterObjects(size));
    const [parse, audit, explain] = await inTurns(
      2,
      bareParse(file),
      [CLI, 'audit', '-f', file],
      [CLI, 'explain', '-f', file],
    );
    assert.ok(Number(parse.stdout) > size.nodes + size.pods);
    assert.match(audit.stdout, new RegExp(`^Audited ${size.nodes} nodes in 20 pools`, 'm'));
    const answers = stuckAnswers(explain.stdout, pendingCount(size));
    for (const answer of answers) assert.match(answer, /^ {2}fix: tolerate /m);
    return { mb, parse, audit, explain };
  });
}
