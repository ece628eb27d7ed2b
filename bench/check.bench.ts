import * as fs from 'node:fs';
import * as path from 'node:path';
import { assertOnlyUnschedulable } from './support/answers';
import { dedicatedPool, nodeObject } from './support/dump-objects';
import { CLI, Cost, inScratch, inTurns, meanOf } from './support/measure';
import { figure, fractionRow, growthRow, Row } from './support/rows';
import { schedulerSeconds } from './support/scheduler';

const USUAL = 1000;

/** As many unschedulable pods as nodes, and the command that checks them. */
interface Input {
  readonly nodes: readonly object[];
  readonly pods: readonly object[];
  readonly command: readonly string[];
}

/** `check` against the real scheduler, and against itself on ten times the pods and nodes. */
export default function (): Promise<Row[]> {
  return inScratch(async (folder) => {
    const usual = writeInput(folder, USUAL);
    const runs: Cost[] = [];
    const seconds = await schedulerSeconds({
      nodes: usual.nodes,
      firstPod: unschedulablePod(USUAL),
      pods: usual.pods,
      afterBatch: async () => {
        runs.push(...(await inTurns(2, usual.command)));
      },
    });
    const ours = meanOf(runs);
    assertOnlyUnschedulable(ours.stdout, usual.pods.length);

    const large = writeInput(folder, USUAL * 10);
    const [tenth, whole] = await inTurns(3, usual.command, large.command);
    assertOnlyUnschedulable(whole.stdout, large.pods.length);
    return [
      fractionRow(`${nameOf(usual)}, against kube-scheduler`, ours, { seconds }, 8),
      growthRow(nameOf(large), whole, tenth),
    ];
  });
}

function nameOf({ nodes, pods }: Input): string {
  return `check of ${figure(pods.length)} unschedulable pods on ${figure(nodes.length)} nodes`;
}

function writeInput(folder: string, count: number): Input {
  const nodes = Array.from({ length: count }, (_, index) => nodeWithoutImages(index));
  const pods = Array.from({ length: count }, (_, index) => unschedulablePod(index));
  const file = path.join(folder, `${count}.json`);
  const list = { apiVersion: 'v1', kind: 'List', items: [...nodes, ...pods] };
  fs.writeFileSync(file, JSON.stringify(list));
  return { nodes, pods, command: [CLI, 'check', '-f', file] };
}

/** The images that a node has pulled bear on no verdict. */
function nodeWithoutImages(index: number): object {
  const node = nodeObject(index);
  return { ...node, status: { ...node.status, images: undefined } };
}

/** No two are alike. Each misses its pool by a taint, a label or its size. */
function unschedulablePod(index: number): object {
  const mistake = ['taint', 'label', 'size'][index % 3];
  const pool = dedicatedPool(index);
  const tolerated = mistake === 'taint' ? `team-${index}` : pool;
  const selected = mistake === 'label' ? `team-${index}` : pool;
  const millicores = (mistake === 'size' ? 16_000 : 100) + index;
  const requests = { cpu: `${millicores}m`, memory: '256Mi' };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `pod-${index}`, namespace: 'default' },
    spec: {
      nodeSelector: { dedicated: selected },
      tolerations: [{ key: 'dedicated', value: tolerated, effect: 'NoSchedule' }],
      containers: [{ name: 'main', image: 'example.com/app:1', resources: { requests } }],
    },
  };
}
