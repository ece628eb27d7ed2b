import * as fc from 'fast-check';
import { configOf, DEDICATED, EVICTING, problems, render } from './support/pools';
import { TARGETS } from './support/targets';
import { merge } from '../../src/provisioners/overrides';

const STRUCTURED = Object.keys(TARGETS).filter((name) => name !== 'kubectl');
const requirements = (...entries) => ({
  overrides: { spec: { template: { spec: { requirements: entries } } } },
});
const kubeletArgs = (kubeletExtraArgs) => ({
  overrides: { nodeRegistration: { kubeletExtraArgs } },
});

/** For each field of a config, at any depth, the overrides that set it to `leaf`. */
function* patchesOf(config, leaf) {
  for (const [key, value] of Object.entries(config)) {
    yield { [key]: leaf };
    if (value.constructor.name !== 'Object') continue;
    for (const patch of patchesOf(value, leaf)) yield { [key]: patch };
  }
}

describe.each(STRUCTURED)('%s', (name) => {
  test("merges the provisioner's overrides, then the pool's", () => {
    const at = (extra) => ({
      overrides: name === 'clusterApi' ? { machineDeployment: { extra } } : { extra },
    });
    const config = configOf(
      name,
      at({ b: 'pool', list: [3], gone: null }),
      at({ a: 'all', b: 'all', list: [1, 2], gone: true }),
    );
    expect((config.machineDeployment ?? config).extra).toStrictEqual({
      a: 'all',
      b: 'pool',
      list: [3],
    });
  });

  const { zones, gpu, gpuType } = TARGETS[name].machines;
  const changes: [string, object][] = [
    ['taints', { taints: [DEDICATED, EVICTING] }],
    ['labels', { labels: { dedicated: 'other' } }],
  ];
  // kubeadm joins one machine, and Cluster API leaves the machine to a template.
  if (!name.startsWith('kubeadm')) {
    changes.push(['size', { maxNodes: 7 }], ['zones', { zones: [zones[1] ?? 'rack-2'] }]);
  }
  if (!name.startsWith('kubeadm') && name !== 'clusterApi') {
    changes.push(['machines', { instanceTypes: [gpu], gpus: 1, gpuType }]);
  }
  test.each(changes)(
    "refuses as overrides another pool's config, which differs in its %s",
    (_, change) => {
      const pool = { zones: zones.slice(0, 1) };
      const overrides = configOf(name, { ...pool, ...change });
      // These names carry a hash that is added after the overrides.
      delete overrides.kubeadmConfigTemplate?.metadata;
      delete overrides.machineDeployment?.spec.template.spec.bootstrap;
      const refusal = expect.stringMatching(/which the check relies on/);
      expect(problems(name, { ...pool, overrides })).toContainEqual(refusal);
      expect(problems(name, pool, { overrides })).toContainEqual(refusal);
      expect(problems(name, { ...pool, ...change, overrides })).toEqual([]);
    },
  );

  test('keeps the taints and labels, or refuses, whichever field is removed or replaced', () => {
    const original = configOf(name);
    const taken = [null, 'text', []]
      .flatMap((leaf) => [...patchesOf(original, leaf)])
      .filter((overrides) => problems(name, { overrides }).length === 0);
    expect(taken.length).toBeGreaterThan(0);
    for (const overrides of taken) {
      const config = configOf(name, { overrides });
      expect(TARGETS[name].taints(config)).toEqual(TARGETS[name].taints(original));
      expect(TARGETS[name].labels(config)).toEqual({ dedicated: 'gpu' });
    }
  });
});

test('the kubectl script has no fields to override, and says so', () => {
  expect(render('kubectl', { overrides: { a: 1 } }).unsupported).toContainEqual(
    expect.stringMatching(/^overrides .*, since /),
  );
});

test("overrides add to Karpenter's requirements, the pool's over the provisioner's", () => {
  const category = (value) => ({
    key: 'karpenter.k8s.aws/instance-category',
    operator: 'In',
    values: [value],
  });
  const before = configOf('karpenter').spec.template.spec.requirements;
  const config = configOf('karpenter', requirements(category('c')), requirements(category('m')));
  expect(config.spec.template.spec.requirements).toEqual([...before, category('c')]);
});

test('overrides add kubelet flags in either version of kubeadm', () => {
  const flags = (target, added) =>
    configOf(target, kubeletArgs(added)).nodeRegistration.kubeletExtraArgs;
  expect(flags('kubeadm', [{ name: 'max-pods', value: '50' }])).toEqual([
    { name: 'node-labels', value: 'dedicated=gpu' },
    { name: 'max-pods', value: '50' },
  ]);
  expect(flags('kubeadmV1beta3', { 'max-pods': '50' })).toEqual({
    'node-labels': 'dedicated=gpu',
    'max-pods': '50',
  });
});

test.each([
  ['eksctl', (amiFamily) => ({ amiFamily }), 'Bottlerocket', 'WindowsServer2022FullContainer'],
  ['cloudFormation', (AmiType) => ({ AmiType }), 'BOTTLEROCKET_x86_64', 'WINDOWS_FULL_2022_x86_64'],
  ['terraformEks', (ami_type) => ({ ami_type }), 'BOTTLEROCKET_x86_64', 'WINDOWS_FULL_2022_x86_64'],
  [
    'configConnector',
    (imageType) => ({ spec: { nodeConfig: { imageType } } }),
    'UBUNTU_CONTAINERD',
    'WINDOWS_LTSC_CONTAINERD',
  ],
  [
    'terraformGke',
    (image_type) => ({ node_config: { image_type } }),
    'UBUNTU_CONTAINERD',
    'WINDOWS_LTSC_CONTAINERD',
  ],
  ['alibabaAck', (image_type) => ({ scaling_group: { image_type } }), 'ContainerOS', 'WindowsCore'],
  ['terraformAck', (image_type) => ({ image_type }), 'ContainerOS', 'WindowsCore'],
])(
  "%s takes another image only for the pool's operating system",
  (target, image, linux, windows) => {
    const refused = (os) =>
      [linux, windows].map((name) => problems(target, { os, overrides: image(name) }).length);
    expect([refused('linux'), refused('windows')]).toEqual([
      [0, 1],
      [1, 0],
    ]);
  },
);

const cycle: any = {};
cycle.self = cycle;

test.each([
  [
    'karpenter',
    requirements({ key: 'dedicated', operator: 'Exists' }),
    /change "dedicated" in spec.template.spec.requirements/,
  ],
  ['karpenter', requirements('text'), /is not a list of entries with a key/],
  [
    'kubeadm',
    kubeletArgs([{ name: 'register-with-taints', value: 'a:NoSchedule' }]),
    /change "register-with-taints"/,
  ],
  ['kubeadm', kubeletArgs({ 'max-pods': '50' }), /is not a list of entries with a name/],
  [
    'kubeadmV1beta3',
    kubeletArgs({ 'register-with-taints': 'a:NoSchedule' }),
    /register-with-taints.*use taints/,
  ],
  ['terraformAks', { overrides: { priority: 'Spot' } }, /use spot/],
  ['terraformEks', { overrides: { dynamic: { taint: {} } } }, /change dynamic/],
  [
    'configConnector',
    {
      overrides: { spec: { nodeConfig: { guestAccelerator: [{ type: 'nvidia-l4', count: 1 }] } } },
    },
    /use allocatable.gpus/,
  ],
  [
    'clusterApi',
    { overrides: { spec: {} } },
    /put the fields under machineDeployment or kubeadmConfigTemplate/,
  ],
  [
    'eksctl',
    { overrides: JSON.parse('{"iam":{"__proto__":{"polluted":true}}}') },
    /overrides.iam has the key "__proto__"/,
  ],
  ['eksctl', { overrides: { volumeSize: NaN } }, /overrides.volumeSize is not JSON data/],
  ['eksctl', { overrides: { a: [new Date(0)] } }, /overrides.a\[0\] is not JSON data/],
  ['eksctl', { overrides: cycle }, /contains itself/],
])('%s refuses bad overrides (%#)', (target, fields, message) => {
  expect(problems(target, fields)).toEqual([expect.stringMatching(message)]);
});

test('a key named like an inherited property is only a key', () => {
  const config = configOf('eksctl', {
    overrides: { constructor: { prototype: { polluted: true } } },
  });
  expect(config.constructor).toEqual({ prototype: { polluted: true } });
  expect(({} as any).polluted).toBeUndefined();
});

test('merging changes neither argument, and merging twice changes nothing more', () => {
  const maps = fc.dictionary(
    fc.constantFrom('a', 'b', '__proto__', 'constructor'),
    fc.jsonValue({ maxDepth: 2 }),
  );
  fc.assert(
    fc.property(maps, maps, (base, patch) => {
      const before = JSON.stringify([base, patch]);
      const once = merge(base, patch);
      expect(JSON.stringify(merge(once, patch))).toBe(JSON.stringify(once));
      expect(JSON.stringify([base, patch])).toBe(before);
      expect(Object.getPrototypeOf(once)).toBe(Object.prototype);
    }),
    { seed: 4 },
  );
});
