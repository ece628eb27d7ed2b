import * as assert from 'node:assert';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { barePods, localVolumes, statefulSetPods } from './support/alike-nodes';
import { lastLine, stuckAnswers } from './support/answers';
import { CLI, inScratch, inTurns } from './support/measure';
import { figure, growthRow, memoryRow, Row } from './support/rows';
import {
  POOL_COUNT,
  poolOf,
  selectsNoRack,
  unlikeCluster,
  unlikeClusterWithPending,
} from './support/unlike-nodes';

interface Shape {
  readonly command: string;
  /** Reads after the size. */
  readonly what: string;
  /** The number of nodes, and of workloads or Pending pods. */
  readonly size: number;
  readonly objects: (size: number) => Iterable<object>;
  readonly assertAnswer: (output: string, size: number) => void;
}

const SHAPES: readonly Shape[] = [
  {
    command: 'check',
    what: 'workloads that each have a local volume',
    size: 3500,
    objects: localVolumes,
    assertAnswer: assertOnlyLostVolumeFails,
  },
  {
    command: 'where',
    what: 'workloads on as many unlike nodes',
    size: 5000,
    objects: unlikeCluster,
    assertAnswer: assertEachOnItsPool,
  },
  {
    command: 'explain',
    what: 'unlike Pending pods on as many unlike nodes',
    size: 5000,
    objects: unlikeClusterWithPending,
    assertAnswer: assertEachHasItsFix,
  },
  {
    command: 'explain',
    what: 'bare Pending pods on as many nodes',
    size: 5000,
    objects: barePods,
    assertAnswer: assertAllTooLarge,
  },
  {
    command: 'explain',
    what: 'Pending pods of a StatefulSet on as many nodes',
    size: 5000,
    objects: statefulSetPods,
    assertAnswer: assertAllTooLarge,
  },
];

/** Inputs on which judging every workload against every node takes quadratic time or memory. */
export default async function (): Promise<Row[]> {
  const rows: Row[] = [];
  for (const shape of SHAPES) rows.push(...(await inScratch((folder) => measure(shape, folder))));
  return rows;
}

async function measure(shape: Shape, folder: string): Promise<Row[]> {
  const commandOn = (size: number): string[] => {
    const file = path.join(folder, `${size}.json`);
    const list = { apiVersion: 'v1', kind: 'List', items: [...shape.objects(size)] };
    fs.writeFileSync(file, JSON.stringify(list));
    return [CLI, shape.command, '-f', file];
  };
  const [tenth, whole] = await inTurns(2, commandOn(shape.size / 10), commandOn(shape.size));
  shape.assertAnswer(tenth.stdout, shape.size / 10);
  shape.assertAnswer(whole.stdout, shape.size);
  const name = `${shape.command} of ${figure(shape.size)} ${shape.what}`;
  return [growthRow(name, whole, tenth), memoryRow(name, whole)];
}

function assertOnlyLostVolumeFails(output: string, size: number): void {
  assert.match(output, /^error unschedulable: ReplicaSet\/prod\/lost /m);
  assert.equal(lastLine(output), `Checked ${size + 1} workloads on 1 pool: 1 error, 0 warnings.`);
}

function assertEachOnItsPool(output: string, size: number): void {
  const rows = [...output.matchAll(/ Deployment\/app-(\d+) +(\S+) +- +-$/gm)];
  assert.equal(rows.length, size);
  for (const [, index, required] of rows) assert.equal(required, poolOf(Number(index)));
  assert.match(lastLine(output), new RegExp(`^${size} workloads on ${POOL_COUNT} pools`));
}

function assertEachHasItsFix(output: string, size: number): void {
  for (const answer of stuckAnswers(output, size)) {
    const index = Number(/\/stuck-(\d+) /.exec(answer)![1]);
    const fix = selectsNoRack(index) ? /^ {2}fix: .*\brack=/m : /^ {2}(fix|or): ask for \S+ cpu/m;
    assert.match(answer, fix);
  }
}

function assertAllTooLarge(output: string, size: number): void {
  for (const answer of stuckAnswers(output, size)) {
    assert.match(answer, /^ {2}fix: ask for 16 cpu instead of 20/m);
  }
}
