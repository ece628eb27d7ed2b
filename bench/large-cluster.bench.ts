import * as assert from 'node:assert';
import * as path from 'node:path';
import { DumpSize, LARGEST, writeDump } from './support/cluster-dump';
import { bareParse, CLI, inScratch, inTurns, memoryRow, ratioRow, Row } from './support/measure';

const COMMANDS = ['audit', 'explain'];
const LOAD_ONLY = path.join(__dirname, 'support', 'load-only.js');
const TENTH: DumpSize = { nodes: LARGEST.nodes / 10, pods: LARGEST.pods / 10 };

/** `audit` and `explain` on Kubernetes' largest supported cluster, and on a tenth of it. */
export default async function (): Promise<Row[]> {
  return inScratch(async (folder) => {
    const file = path.join(folder, 'dump.json');
    const run = async (size: DumpSize) => {
      const mb = writeDump(file, size).toFixed(0);
      const commands = COMMANDS.map((command) => [CLI, command, '-f', file]);
      const [parsed, loaded, ...costs] = await inTurns(
        2,
        bareParse(file),
        [LOAD_ONLY, file],
        ...commands,
      );
      assert.equal(Number(loaded.stdout), size.pods);
      assert.match(costs[0].stdout, new RegExp(`^Audited ${size.nodes} nodes in 20 pools`, 'm'));
      assert.equal(costs[1].stdout.match(/^ {2}fix: tolerate /gm)?.length, size.pods / 1000);
      return { mb, parsed, loaded, costs };
    };
    const tenth = await run(TENTH);
    const { mb, parsed, loaded, costs } = await run(LARGEST);
    const rows = COMMANDS.flatMap((command, i) => [
      ratioRow(
        `${command} of 5,000 nodes and 150,000 pods (${mb} MB of JSON), against parsing the items`,
        costs[i],
        parsed,
        3,
      ),
      memoryRow(`${command} of that cluster, peak memory`, costs[i], 1000),
      // Starting Node and warming its compiler cost the same at any size.
      ratioRow(
        `${command} of a tenth of that cluster, against the whole`,
        tenth.costs[i],
        costs[i],
        0.2,
      ),
    ]);
    return [
      ...rows,
      ratioRow('loading that cluster, against parsing the items', loaded, parsed, 2),
    ];
  });
}
