/** The trace of a production GPU cluster, from Weng et al., "Beware of Fragmentation" (2023). */
import * as fs from 'node:fs';
import { checkView } from '../../../src/cli/check-view';
import { groupBy } from '../../../src/model/collections';
import { declared, poolsFile, viewOf } from '../../support/input';
import { asking, requiring, workloadObject } from '../../support/objects';
import { outsideFile } from '../../support/tools';

const GPU = 'nvidia.com/gpu';

function rowsOf(name) {
  const [, ...lines] = fs
    .readFileSync(outsideFile('data', 'gpu-trace', name), 'utf8')
    .trim()
    .split(/\r?\n/);
  return lines;
}

function amountsOf([cpu, memory, gpus]: string[]) {
  return { cpu: `${cpu}m`, memory: `${memory}Mi`, ...(gpus !== '0' && { [GPU]: gpus }) };
}

const pools = [...groupBy(rowsOf('nodes.csv'), (row) => row)].map(([row, nodes], index) => {
  const fields = row.split(',');
  const selector = { pool: `p${index}` };
  return declared(selector.pool, {
    selector,
    labels: { ...selector, model: fields[3] || 'none' },
    taints: [],
    allocatable: amountsOf(fields),
    maxNodes: nodes.length,
  });
});

const workloads = rowsOf('pods.csv').map((row, index) => {
  const fields = row.split(',');
  const models =
    fields[3] && requiring([{ key: 'model', operator: 'In', values: fields[3].split('|') }]);
  return workloadObject('StatefulSet', `pod-${index}`, { ...asking(amountsOf(fields)), ...models });
});

function check(items) {
  const list = { apiVersion: 'v1', kind: 'List', items };
  return checkView(viewOf({ 'pools.json': poolsFile(pools), 'app.json': list }));
}

const whole = check(workloads);
const homeless = whole.findings
  .filter(({ rule }) => rule === 'unschedulable')
  .map(({ path }) => path);

test('the whole trace fails the check, which names the GPUs', () => {
  const [shortage] = whole.findings.filter(({ rule }) => rule === 'pool-too-small');
  expect(shortage.message).toMatch(
    /offers \d+ nvidia.com\/gpu at its largest, .*but .* ask for \d+ together/,
  );
  expect(homeless).toHaveLength(1);
});

test('its first 5,000 pods fit, without the one that fits no node', () => {
  const isHomeless = ({ metadata }) => homeless.includes(`StatefulSet/default/${metadata.name}`);
  const { findings, unjudged } = check(
    workloads.slice(0, 5000).filter((each) => !isHomeless(each)),
  );
  const aboutRoom = ['unschedulable', 'replicas-do-not-fit', 'pool-too-small', 'fit-unproved'];
  expect(
    findings.filter(({ rule, severity }) => severity === 'error' || aboutRoom.includes(rule)),
  ).toEqual([]);
  expect(unjudged).toEqual([]);
});
