import fc from 'fast-check';
import { isMachineListing, readMachineListing, readStoredType } from '../../src/machines';
import { UserError } from '../../src/model/problem';
import { Field } from '../../src/model/read/field';

const awsItem = {
  InstanceType: 'g99.xlarge',
  VCpuInfo: { DefaultVCpus: 4 },
  MemoryInfo: { SizeInMiB: 16384 },
  ProcessorInfo: { SupportedArchitectures: ['arm64'], Manufacturer: 'AWS' },
  GpuInfo: { Gpus: [{ Name: 'RTX 1', Manufacturer: 'NVIDIA', Count: 2 }] },
  InstanceStorageSupported: false,
  NetworkInfo: {
    DefaultNetworkCardIndex: 0,
    MaximumNetworkInterfaces: 8,
    Ipv4AddressesPerInterface: 15,
    NetworkCards: [{ MaximumNetworkInterfaces: 4 }, { MaximumNetworkInterfaces: 4 }],
  },
};
const googleItem = {
  name: 'g9-standard-4',
  guestCpus: 4,
  memoryMb: 16384,
  accelerators: [{ guestAcceleratorType: 'nvidia-l9', guestAcceleratorCount: 1 }],
};
const sku = (name, capabilities, resourceType = 'virtualMachines') => ({
  name,
  resourceType,
  locations: ['westeurope'],
  capabilities: Object.entries(capabilities).map(([key, value]) => ({ name: key, value })),
});
const alibabaItem = {
  InstanceTypeId: 'ecs.gn9-c8g1.2xlarge',
  CpuCoreCount: 8,
  MemorySize: 30.0,
  CpuArchitecture: 'X86',
  GPUAmount: 1,
  GPUSpec: 'NVIDIA A10',
  EniQuantity: 4,
  EniPrivateIpAddressQuantity: 15,
};

const LISTINGS = [
  [
    'aws',
    { InstanceTypes: [awsItem] },
    {
      family: 'g99',
      cpu: 4,
      memoryMiB: 16384,
      architecture: 'arm64',
      gpu: { manufacturer: 'nvidia', name: 'rtx-1', count: 2 },
      localDiskGB: 0,
      network: { interfaces: 4, addressesPerInterface: 15 },
    },
  ],
  [
    'google',
    [
      { ...googleItem, zone: 'a' },
      { ...googleItem, zone: 'b' },
    ],
    { family: 'g9', cpu: 4, memoryMiB: 16384, gpu: { name: 'nvidia-l9', count: 1 } },
  ],
  [
    'azure',
    [
      sku('Premium_LRS', {}, 'disks'),
      sku('Standard_NC8-4s_B200_v9', {
        vCPUs: '8',
        vCPUsAvailable: '4',
        MemoryGB: '3.5',
        GPUs: '2',
      }),
    ],
    { cpu: 4, memoryMiB: 3584, gpu: { manufacturer: 'nvidia', name: 'B200', count: 2 } },
  ],
  [
    'azure',
    [{ name: 'Standard_E8-2ps_v9', numberOfCores: 8, memoryInMB: 65536 }],
    { family: 'Eps_v9', cpu: 2, memoryMiB: 65536, architecture: 'arm64' },
  ],
  [
    'alibaba',
    { InstanceTypes: { InstanceType: [alibabaItem] } },
    { family: 'ecs.gn9', cpu: 8, memoryMiB: 30720, gpu: { manufacturer: 'nvidia', count: 1 } },
  ],
] as const;

test.each(LISTINGS)('a listing of %s gives its types once, as plain JSON', (cloud, json, type) => {
  const types = readMachineListing(json, 'types.json');
  expect(isMachineListing(json)).toBe(true);
  expect(types).toMatchObject([{ cloud, ...type }]);
  expect(JSON.parse(JSON.stringify(types))).toStrictEqual(types);
});

test('a size of the N family has GPUs even where the listing counts none', () => {
  const listing = [{ name: 'Standard_NC8s_v9', numberOfCores: 8, memoryInMb: 65536 }];
  expect(readMachineListing(listing, 'types.json')[0].gpu).toEqual({});
});

test.each([[null], ['text'], [[]], [[{ kind: 'Pod' }]], [{ kind: 'List', items: [] }]])(
  '%j is no listing',
  (json) => {
    expect(isMachineListing(json)).toBe(false);
    expect(() => readMachineListing(json, 'types.json')).toThrow(
      /^types.json: this is not a list of machine types\n {2}fix: .*describe-instance-types/,
    );
  },
);

test.each([
  [
    { InstanceTypes: [awsItem, { ...awsItem, MemoryInfo: {} }] },
    'InstanceTypes[1].MemoryInfo.SizeInMiB is missing',
  ],
  [{ InstanceTypes: ['m5.large'] }, 'InstanceTypes[0] must be a mapping'],
  [{ InstanceTypes: [] }, 'has no machine type'],
  [[{ ...googleItem, guestCpus: -1 }], '[0].guestCpus must be a number of 0 or more, but is -1'],
  [[{ ...googleItem, guestCpus: 1.5 }], '[0].guestCpus must be a whole number'],
  [[{ ...googleItem, memoryMb: 0 }], '[0].memoryMb must be more than 0'],
  [[{ ...googleItem, name: 'a b' }], '"a b" is not the name of a machine type'],
  [[sku('Standard_D2_v9', { vCPUs: '2' })], '[0].capabilities lacks MemoryGB'],
])('a faulty listing is refused at its place: %#', (json, message) => {
  expect(() => readMachineListing(json, 'types.json')).toThrow(message);
});

test('a listing with any value replaced gives valid types, or a clear error', () => {
  const replaced = (json, steps, value) => {
    const keys = json && typeof json === 'object' ? Object.keys(json) : [];
    if (steps.length === 0 || keys.length === 0) return value;
    const key = keys[steps[0] % keys.length];
    const copy = Array.isArray(json) ? [...json] : { ...json };
    copy[key] = replaced(json[key], steps.slice(1), value);
    return copy;
  };
  const steps = fc.array(fc.nat(), { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(fc.constantFrom(...LISTINGS), steps, fc.jsonValue(), ([, json], path, value) => {
      const problems = [];
      try {
        const types = readMachineListing(replaced(json, path, value), 'types.json');
        Field.root(types, problems).list(readStoredType);
      } catch (error) {
        if (!UserError.is(error)) throw error;
      }
      expect(problems).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a stored type with wrong fields has a problem at each', () => {
  const problems = [];
  const stored = { name: 'x', family: 'x', cloud: 'ibm', cpu: 2, architecture: 'amd64' };
  readStoredType(Field.root(stored, problems));
  expect(problems.map(({ field }) => field)).toEqual([['cloud'], ['memoryMiB']]);
});
