import { Ec2NodeClass, GpuNodePool, NodePool, Provisioner, Requirement } from '../../src';
import { newApp } from '../support/app';

function findings(props, { Kind = NodePool, amiAlias = 'al2023@latest' }: any = {}) {
  const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
  new Ec2NodeClass(chart, 'default', { cluster, role: 'nodes', amiAlias });
  new Kind(chart, 'p', { cluster, ...props });
  return cluster
    .check()
    .findings.filter(({ rule }) => rule === 'pool-launches-nothing')
    .map(({ severity, message, fix }) => `${severity}: ${message}; ${fix}`)
    .join('\n');
}

const requiring = (key, value) => ({ requirements: [Requirement.in(key, [value])] });

test.each([
  ['windows', 'al2023@latest', /^warning: .*"default" has a linux image/],
  ['windows', 'bottlerocket@latest', /^warning: .*has a linux image/],
  ['linux', 'windows2022@latest', /^warning: .*has a windows image/],
  ['windows', 'windows2022@latest', /^$/],
  ['linux', 'bottlerocket@latest', /^$/],
])('a %s pool on %s gets %s', (os, amiAlias, expected) => {
  expect(findings({ os }, { amiAlias })).toMatch(expected);
});

test.each([
  [{ instanceFamilies: ['m7g'] }, NodePool, /^error: .*; set architecture or architectures/],
  [{ instanceFamilies: ['g4ad'] }, GpuNodePool, /^error: .*; set gpuResource to "amd.com\/gpu"/],
  [requiring('kubernetes.io/arch', 'arm'), NodePool, /^error: .*; write "arm64"$/],
  [requiring('karpenter.sh/capacity-type', 'ondemand'), NodePool, /^error: .*write "on-demand"$/],
  [{ instanceFamilies: ['m7g'], architecture: 'arm64' }, NodePool, /^$/],
  [{ instanceFamilies: ['g4ad'], gpuResource: 'amd.com/gpu' }, GpuNodePool, /^$/],
])('beside a default, the fix for %j names what to write', (props, Kind, expected) => {
  expect(findings(props, { Kind })).toMatch(expected);
});
