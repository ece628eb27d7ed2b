import { configOf } from './support/pools';

const woundDown = (target) =>
  JSON.stringify(configOf(target, { minNodes: undefined, maxNodes: 0 }));

test.each([
  ['karpenter', /"limits":{"nodes":0,"cpu":0}/],
  ['configConnector', /"nodeCount":0/],
  ['terraformGke', /"node_count":0/],
  ['azureServiceOperator', /"minCount":0,"maxCount":0/],
  ['terraformAks', /"min_count":0,"max_count":0/],
  ['alibabaAck', /"max_instances":0/],
  ['terraformAck', /"max_size":0/],
  ['clusterApi', /"replicas":0/],
])('%s writes a pool that is wound down', (target, written) => {
  expect(woundDown(target)).toMatch(written);
});

test.each(['configConnector', 'terraformGke'])('%s gives it no autoscaler', (target) => {
  expect(woundDown(target)).not.toContain('"autoscaling"');
});
