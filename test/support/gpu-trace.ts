/** The trace of a production GPU cluster, from Weng et al., "Beware of Fragmentation" (2023). */
import * as fs from 'node:fs';
import { declared } from './input';
import { asking, requiring, workloadObject } from './objects';
import { outsideFile } from './tools';
import { groupBy } from '../../src/model/collections';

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

/** One for each kind of node, with as many nodes as the cluster had. */
export const pools = [...groupBy(rowsOf('nodes.csv'), (row) => row)].map(([row, nodes], index) => {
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

/** One for each pod. */
export const workloads = rowsOf('pods.csv').map((row, index) => {
  const fields = row.split(',');
  const models =
    fields[3] && requiring([{ key: 'model', operator: 'In', values: fields[3].split('|') }]);
  return workloadObject('StatefulSet', `pod-${index}`, { ...asking(amountsOf(fields)), ...models });
});
