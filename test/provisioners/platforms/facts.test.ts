import { formatSelector } from '../../../src/model/selector';
import { formatTaint } from '../../../src/model/taint';
import { Platform } from '../../../src/provisioners';
import {
  enablesExtendedResourceToleration,
  platformFacts,
} from '../../../src/provisioners/platforms/facts';
import { spec } from '../support/pools';

const OURS = { emitted: true, named: false };
const NAMED = { emitted: false, named: true };
const FOREIGN = { emitted: false, named: false };
const EVERYTHING = { spot: true, gpus: 1, architecture: 'arm64', os: 'windows' };
const TAINTS = {
  [Platform.GKE]: [
    'nvidia.com/gpu=present:NoSchedule',
    'kubernetes.io/arch=arm64:NoSchedule',
    'node.kubernetes.io/os=windows:NoSchedule',
  ],
  [Platform.AKS]: ['kubernetes.azure.com/scalesetpriority=spot:NoSchedule'],
};

describe.each(Object.values(Platform))('%s', (platform) => {
  test.each([OURS, FOREIGN])('adds its own taints, and none to an ordinary pool (%j)', (origin) => {
    expect(platformFacts(platform, spec(EVERYTHING), origin).taints.map(formatTaint)).toEqual(
      TAINTS[platform] ?? [],
    );
    expect(platformFacts(platform, spec(), origin).taints).toEqual([]);
  });

  test('claims nothing of an ordinary pool that was made elsewhere', () => {
    expect(platformFacts(platform, spec(), FOREIGN)).toEqual({
      labels: {},
      taints: [],
      requirements: [],
    });
  });

  test('leaves to the pool a label that it declares', () => {
    const { labels, requirements } = platformFacts(platform, spec(EVERYTHING), OURS);
    const keys = [...Object.keys(labels), ...requirements.map(({ key }) => key)];
    const declared = Object.fromEntries(keys.map((key) => [key, 'mine']));
    const facts = platformFacts(platform, spec({ ...EVERYTHING, labels: declared }), OURS);
    expect(facts.requirements).toEqual([]);
    expect(facts.labels).toEqual({});
  });
});

test.each([
  [Platform.EKS, {}, NAMED, ['eks.amazonaws.com/nodegroup=gpu']],
  [Platform.EKS, {}, OURS, ['eks.amazonaws.com/capacityType=ON_DEMAND', '!karpenter.sh/nodepool']],
  [Platform.EKS, { spot: true }, FOREIGN, ['eks.amazonaws.com/capacityType=SPOT']],
  [
    Platform.EKS_KARPENTER,
    { spot: true },
    OURS,
    [
      'karpenter.sh/nodepool=gpu',
      'karpenter.sh/capacity-type=spot',
      '!eks.amazonaws.com/nodegroup',
    ],
  ],
  [
    Platform.EKS_AUTO_MODE,
    {},
    OURS,
    ['eks.amazonaws.com/compute-type=auto', 'karpenter.sh/capacity-type=on-demand'],
  ],
  [
    Platform.GKE,
    {},
    OURS,
    [
      'cloud.google.com/gke-nodepool=gpu',
      '!cloud.google.com/gke-spot',
      '!cloud.google.com/gke-accelerator',
    ],
  ],
  [
    Platform.GKE,
    { spot: true, gpus: 1 },
    FOREIGN,
    ['cloud.google.com/gke-spot=true', 'cloud.google.com/gke-accelerator'],
  ],
  [
    Platform.GKE,
    { gpus: 1, gpuType: 'nvidia-l4' },
    OURS,
    ['cloud.google.com/gke-accelerator=nvidia-l4'],
  ],
  [
    Platform.AKS,
    {},
    OURS,
    [
      'kubernetes.azure.com/agentpool=gpu',
      'agentpool=gpu',
      'kubernetes.azure.com/scalesetpriority!=spot',
    ],
  ],
  [
    Platform.AKS,
    { spot: true, gpus: 1 },
    FOREIGN,
    ['kubernetes.azure.com/priority=spot', 'kubernetes.azure.com/accelerator=nvidia'],
  ],
  [
    Platform.ACK,
    { gpus: 1 },
    OURS,
    ['alibabacloud.com/nodepool-id', 'aliyun.accelerator/nvidia_name'],
  ],
])('on %s the pool %j (%j) has %j', (platform, fields, origin, expected) => {
  const { labels, requirements } = platformFacts(platform, spec(fields), origin);
  const known = [
    ...Object.entries(labels).map((entry) => entry.join('=')),
    ...formatSelector(requirements).split(','),
  ];
  expect(known).toEqual(expect.arrayContaining(expected));
});

test('a spot pool beside Karpenter may be a managed group, so it gets no capacity label', () => {
  expect(platformFacts(Platform.EKS_KARPENTER, spec({ spot: true }), FOREIGN).labels).toEqual({});
});

test('ExtendedResourceToleration is assumed only where the vendor says that it is on', () => {
  expect(
    Object.values(Platform).filter((platform) => !enablesExtendedResourceToleration(platform)),
  ).toEqual([Platform.SELF_MANAGED, Platform.ACK]);
});
