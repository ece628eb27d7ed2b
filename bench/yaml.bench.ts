import * as assert from 'node:assert';
import * as path from 'node:path';
import { assertOnlyUnschedulable } from './support/answers';
import { clusterObjects, DumpSize, pendingCount, writeList } from './support/cluster-dump';
import { bareParse, CLI, inScratch, inTurns } from './support/measure';
import { ratioRow, Row } from './support/rows';

const SIZE: DumpSize = { nodes: 540, pods: 16_000 };

/** What checking a YAML dump costs, against only parsing it. */
export default function (): Promise<Row[]> {
  return inScratch(async (folder) => {
    const file = path.join(folder, 'dump.yaml');
    const mb = writeList(file, clusterObjects(SIZE));
    const [checked, parsed] = await inTurns(2, [CLI, 'check', '-f', file], bareParse(file));
    assert.match(checked.stdout, /^Checked \d+ workloads on 20 pools/m);
    assertOnlyUnschedulable(checked.stdout, pendingCount(SIZE));
    return [ratioRow(`check of a ${mb} MB YAML dump, against js-yaml's parse`, checked, parsed)];
  });
}
