import * as assert from 'node:assert';
import * as path from 'node:path';
import { writeDump } from './support/cluster-dump';
import { bareParse, CLI, inScratch, inTurns, ratioRow, Row } from './support/measure';

/** What checking a YAML dump costs, against only parsing it. */
export default async function (): Promise<Row[]> {
  return inScratch(async (folder) => {
    const file = path.join(folder, 'dump.yaml');
    const mb = writeDump(file, { nodes: 540, pods: 16_000 }).toFixed(0);
    const [checked, parsed] = await inTurns(3, [CLI, 'check', '-f', file], bareParse(file));
    assert.match(checked.stdout, /^Checked \d+ workloads on 20 pools/m);
    return [
      ratioRow(`check of a ${mb} MB YAML dump, against js-yaml's parse`, checked, parsed, 1.5),
    ];
  });
}
