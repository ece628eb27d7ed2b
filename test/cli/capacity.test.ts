import { ANNOTATION } from '../../src/model/annotations';
import { autoscaler, oneOf, replicated, sharedPool, ZONE } from '../support/capacity';
import { cli, folderWith } from '../support/cli';
import { poolsFile } from '../support/input';

const pool = sharedPool('general', {
  allocatable: { cpu: '4', memory: '16Gi' },
  requirements: [oneOf(ZONE, 'a', 'b')],
  maxNodes: 3,
});
const web = (replicas) => replicated('web', replicas, { cpu: '1' });
const accepted = web(2);
Object.assign(accepted.metadata, {
  annotations: { [ANNOTATION.acknowledged]: 'autoscaler-exceeds-pools' },
});
const listOf = (...items) => ({ apiVersion: 'v1', kind: 'List', items });
const cwd = folderWith({
  'pools.json': poolsFile([pool]),
  'small.json': web(4),
  'large.json': web(13),
  'scaling.json': listOf(web(2), autoscaler(web(2), 2, 50)),
  'accepted.json': listOf(accepted, autoscaler(accepted, 2, 50)),
  'prices.csv': 'type,price\ngeneral,0.5\n',
});
const run = (line) => cli(['capacity', '-f', 'pools.json', ...line.split(' ')], { cwd });

test.each([
  ['-f large.json', 1],
  ['-f scaling.json', 0],
  ['-f scaling.json --fail-on-warning', 1],
  ['-f accepted.json --fail-on-warning', 0],
  ['-f small.json --prices missing.csv', 2],
])('%s exits with %i', (line, status) => {
  expect(run(line).status).toBe(status);
});

test('a pull request comment has the change in nodes and cost, and what no longer fits', () => {
  const { stdout } = run('-f large.json --base small.json --prices prices.csv -o markdown');
  expect(stdout).toContain('**steady**: does not fit (the base fits), nodes 1 to 4 (+3)');
  expect(stdout).toContain('| general | 1 to 4 (+3) | 365.00 to 1,460.00 (+1,095.00) |');
  expect(stdout).toContain('- fix: raise maxNodes on shop/general to 4');
});
