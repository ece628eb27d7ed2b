import { checkView } from '../../../src/cli/check-view';
import { capacityOf } from '../../support/capacity';
import { pools, workloads } from '../../support/gpu-trace';
import { poolsFile, viewOf } from '../../support/input';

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

test('its first 4,000 pods take no more than the 734 nodes of a greedy packing', () => {
  const { nodes, leastNodes, unplaced, fixes } = capacityOf(workloads.slice(0, 4000), pools).steady;
  expect(homeless).toEqual(expect.arrayContaining(unplaced.map(({ path }) => path)));
  expect(fixes).toEqual([]);
  expect(nodes).toBeLessThanOrEqual(734);
  expect(leastNodes).toBeLessThanOrEqual(nodes);
  console.log(`4,000 pods of the trace: ${nodes} nodes, and at least ${leastNodes}`);
});
