import { configOf, poolFor, problems, render } from './support/pools';
import { TARGETS } from './support/targets';

const SETTINGS = {
  architectures: ['amd64', 'arm64'],
  capacityTypes: ['spot', 'on-demand'],
  instanceCategories: ['m'],
  instanceFamilies: ['m6i'],
  minInstanceGeneration: 6,
  requirements: [{ key: 'team', operator: 'Exists' }],
  limits: { cpu: '100' },
  weight: 10,
  disruption: { consolidateAfter: '5m' },
  expireAfter: '24h',
  terminationGracePeriod: '1h',
  nodeClass: 'fast',
  maxPods: 64,
  diskSizeGiB: 200,
};

test.each(Object.keys(TARGETS))('%s writes, refuses or reports each setting', (target) => {
  const written = ({ objects, files }) => JSON.stringify([objects, files]);
  const plain = render(target);
  for (const [name, value] of Object.entries(SETTINGS)) {
    if (problems(target, { [name]: value }).length > 0) continue;
    const output = TARGETS[target].make().render(poolFor(target, { [name]: value }));
    const isReported = output.unsupported.length > plain.unsupported.length;
    expect([name, written(output) !== written(plain)]).toEqual([name, !isReported]);
  }
});

test.each(['azureServiceOperator', 'terraformAks'])('%s writes a system pool', (target) => {
  const system = { labels: { 'kubernetes.azure.com/mode': 'system' }, taints: [] };
  const text = JSON.stringify(configOf(target, system));
  expect(text).toContain('"mode":"System"');
  expect(text).not.toContain('kubernetes.azure.com/mode');
  expect(problems(target, { labels: system.labels, minNodes: 0, spot: true })).toHaveLength(3);
});

test.each(['configConnector', 'terraformGke'])('%s counts nodes for each zone', (target) => {
  const fixed = { autoscaling: false };
  const text = JSON.stringify(configOf(target, { minNodes: 6, maxNodes: 6 }, fixed));
  expect(text).toMatch(/"node_?count":2/i);
  expect(text).not.toContain('autoscaling');
  expect(problems(target, { minNodes: 4, maxNodes: 4 }, fixed)).toEqual([
    expect.stringContaining('multiple of 3'),
  ]);
  expect(render(target, { maxNodes: 2 }).unsupported).toEqual([
    expect.stringContaining('starts with none'),
  ]);
});
