import fc from 'fast-check';
import {
  cloudOf,
  karpenterResources,
  MachineCatalog,
  nodeSize,
  offers,
  PLATFORM_NAMES,
} from '../../src/machines';
import { parseQuantity } from '../../src/model/quantity';

const catalog = MachineCatalog.BUILT_IN;
const memory = (amount) => new Map([['memory', parseQuantity(amount)]]);
const DISK = 'ephemeral-storage';
const GPU = 'nvidia.com/gpu';

test.each([
  ['r6i.xlarge', 'eks-karpenter', {}, 'memory', '28Gi', 'yes'],
  ['r6i.xlarge', 'eks-karpenter', {}, 'memory', '31Gi', 'unknown'],
  ['r6i.xlarge', 'eks-karpenter', {}, 'memory', '31.5Gi', 'no'],
  ['r6i.xlarge', 'eks-karpenter', { maxPods: 'default' }, 'memory', '31Gi', 'no'],
  ['r6i.xlarge', 'eks', { kubeReserved: memory('8Gi') }, 'memory', '24Gi', 'no'],
  ['r6i.xlarge', 'eks', { systemReserved: memory('8Gi') }, 'memory', '24Gi', 'no'],
  ['r6i.xlarge', 'eks', { evictionHard: { 'memory.available': '25%' } }, 'memory', '24Gi', 'no'],
  ['r6i.xlarge', 'eks', { evictionHard: { 'memory.available': '8Gi' } }, 'memory', '24Gi', 'no'],
  ['r6i.xlarge', 'eks', { evictionHard: { 'memory.available': '100%' } }, 'memory', '28Gi', 'yes'],
  ['r6i.xlarge', 'eks', { os: 'windows' }, 'memory', '28Gi', 'unknown'],
  ['t4g.small', 'eks', {}, 'memory', '1Gi', 'yes'],
  ['t4g.small', 'eks', { os: 'bottlerocket' }, 'memory', '1Gi', 'unknown'],
  ['Standard_D16s_v5', 'aks', {}, 'memory', '55Gi', 'yes'],
  ['Standard_D16s_v5', 'aks-karpenter', {}, 'memory', '55Gi', 'unknown'],

  ['m5.large', 'eks', {}, 'cpu', '1930m', 'yes'],
  ['m5.large', 'eks', {}, 'cpu', '1931m', 'no'],
  ['m5.large', 'self-managed', {}, 'cpu', '2', 'unknown'],
  ['e2-medium', 'gke', {}, 'cpu', '1', 'no'],
  ['n2-standard-8', 'gke', {}, 'cpu', '7', 'yes'],
  ['n2-standard-8', 'gke', { threadsPerCore: 1 }, 'cpu', '4', 'no'],

  ['m5.large', 'eks-karpenter', {}, 'pods', '29', 'yes'],
  ['m5.large', 'eks-karpenter', {}, 'pods', '9999', 'unknown'],
  ['m5.large', 'eks-karpenter', { maxPods: 'default' }, 'pods', '30', 'no'],
  ['m5.large', 'eks', { maxPods: 'default' }, 'pods', '30', 'unknown'],
  ['m5.large', 'eks', { maxPods: 3 }, 'pods', '4', 'no'],
  ['m5.large', 'eks', { maxPods: 110, podsPerCore: 2 }, 'pods', '5', 'no'],
  ['m5.8xlarge', 'eks-auto-mode', {}, 'pods', '111', 'unknown'],
  ['e2-standard-4', 'gke', { maxPods: 'default' }, 'pods', '110', 'yes'],

  ['m5.large', 'eks-karpenter', {}, DISK, '16Gi', 'yes'],
  ['m5.large', 'eks-karpenter', {}, DISK, '9Ti', 'unknown'],
  ['m5.large', 'eks-karpenter', { diskGiB: 20 }, DISK, '18Gi', 'no'],
  ['m5.large', 'eks-karpenter', { diskGiB: 20, usesLocalDisks: true }, DISK, '18Gi', 'no'],
  ['r5d.4xlarge', 'eks-karpenter', { diskGiB: 60 }, DISK, '200Gi', 'no'],
  ['r5d.4xlarge', 'eks-karpenter', { diskGiB: 60, usesLocalDisks: true }, DISK, '200Gi', 'yes'],
  ['r5d.4xlarge', 'eks-auto-mode', { diskGiB: 60 }, DISK, '200Gi', 'unknown'],
  ['e2-standard-4', 'gke', { diskGiB: 100 }, DISK, '43Gi', 'yes'],
  ['e2-standard-4', 'gke', { diskGiB: 100 }, DISK, '50Gi', 'no'],
  ['c3-standard-4-lssd', 'gke', { diskGiB: 100 }, DISK, '200Gi', 'unknown'],

  ['m5.large', 'eks', {}, GPU, '1', 'no'],
  ['m5.large', 'eks', {}, 'nvidia.com/mig-1g.5gb', '1', 'no'],
  ['m5.large', 'eks', {}, 'example.com/fuse', '1', 'unknown'],
  ['p4d.24xlarge', 'eks', {}, 'nvidia.com/mig-1g.5gb', '1', 'unknown'],
  ['g5.12xlarge', 'eks', {}, GPU, '4', 'yes'],
  ['g5.12xlarge', 'eks', {}, GPU, '5', 'no'],
  ['g5.12xlarge', 'eks', { sharesPerGpu: 2 }, GPU, '8', 'yes'],
  ['g4ad.xlarge', 'eks', {}, GPU, '1', 'no'],
  ['g6f.large', 'eks-karpenter', {}, GPU, '1', 'no'],
  ['g6f.large', 'eks', {}, GPU, '1', 'unknown'],
  ['n1-standard-8', 'gke', {}, GPU, '1', 'unknown'],
  ['n1-standard-8', 'gke', { attachedGpus: 2 }, GPU, '2', 'yes'],
  ['n1-standard-8', 'gke', { attachedGpus: 0 }, GPU, '1', 'no'],
  ['n2-standard-8', 'gke', { attachedGpus: 2 }, GPU, '1', 'no'],
  ['inf2.24xlarge', 'eks', {}, 'aws.amazon.com/neuroncore', '12', 'yes'],
  ['p4d.24xlarge', 'eks-karpenter', {}, 'vpc.amazonaws.com/efa', '4', 'yes'],
  ['p4d.24xlarge', 'eks', {}, 'vpc.amazonaws.com/efa', '4', 'unknown'],
] as const)(
  'a %s on %s with %p offers %s: %s? %s',
  (name, platform, settings, resource, amount, verdict) => {
    const size = nodeSize(catalog.find(name), platform, settings);
    expect(offers(size, resource, parseQuantity(amount))).toBe(verdict);
  },
);

test('a size says what the machine is sold with', () => {
  const { advertised } = nodeSize(catalog.find('g5.xlarge'), 'eks');
  const expected = {
    cpu: parseQuantity(4),
    memory: parseQuantity('16Gi'),
    [GPU]: parseQuantity(1),
  };
  expect(Object.fromEntries(advertised)).toEqual(expected);
});

test('a range is never upside down, and has a ceiling on pods or disk only when one is given', () => {
  const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const anySettings = fc.record({
    os: optional(fc.constantFrom('linux', 'bottlerocket', 'windows')),
    diskGiB: optional(fc.integer({ min: 1, max: 4000 })),
    maxPods: optional(fc.integer({ min: 1, max: 800 })),
    threadsPerCore: optional(fc.constant(1)),
    attachedGpus: optional(fc.nat(8)),
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...PLATFORM_NAMES),
      fc.nat(),
      anySettings,
      (platform, n, settings: any) => {
        const types = catalog.all(cloudOf(platform) ?? 'aws');
        const { advertised, lower, upper } = nodeSize(types[n % types.length], platform, settings);
        expect([...upper].filter(([name, most]) => lower.get(name) > most)).toEqual([]);
        expect(upper.get('cpu')).toBeLessThanOrEqual(advertised.get('cpu'));
        expect(upper.get('memory')).toBeLessThan(advertised.get('memory'));
        expect(upper.has('pods')).toBe(settings.maxPods !== undefined);
        expect(upper.has(DISK) && settings.diskGiB === undefined).toBe(false);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test('each Karpenter knows the devices of its own cloud', () => {
  expect(karpenterResources('eks-auto-mode')).toContain('aws.amazon.com/neuron');
  expect(karpenterResources('aks-karpenter')).toEqual([GPU, 'amd.com/gpu']);
  expect(karpenterResources('gke')).toEqual([]);
});
